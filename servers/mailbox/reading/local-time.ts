const two = (number: number): string => String(Math.trunc(number)).padStart(2, '0');

/** ISO 8601 in the user's time zone, so that a message shows the day that `after:` and `before:` take it for. */
export function localTime(time: number): string {
  const east = -Math.round(new Date(time).getTimezoneOffset());
  const offset = east === 0 ? 'Z' : `${east < 0 ? '-' : '+'}${two(Math.abs(east) / 60)}:${two(Math.abs(east) % 60)}`;
  return new Date(time + east * 60_000).toISOString().slice(0, 19) + offset;
}
