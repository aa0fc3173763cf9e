const PERIODS = [
  ['Today', 0],
  ['Yesterday', 1],
  ['Past week', 7],
  ['Past month', 30],
] as const;

/** The heading under which a time is listed. Days are the calendar's, whatever their length. */
export function periodOf(time: number, now: Date): string {
  const midnight = (daysAgo: number) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
  return PERIODS.find(([, daysAgo]) => time >= midnight(daysAgo))?.[0] ?? 'Earlier';
}
