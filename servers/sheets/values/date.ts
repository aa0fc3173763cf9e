const MAX_CHARS = 60;
const LANGUAGES = ['en', 'en-GB', 'de', 'fr', 'es', 'it', 'nl', 'pt'];
/** Two-digit years below this are in the 2000s. */
export const CENTURY_PIVOT = 50;
export const MIDNIGHT = '00:00:00';

const key = (name: string): string => name.toLowerCase().replace(/\.$/, '');

function calendarNames(part: 'month' | 'weekday', dates: number[]): Map<string, number> {
  return new Map(
    LANGUAGES.flatMap((language) =>
      (['long', 'short'] as const).flatMap((length) => {
        const format = new Intl.DateTimeFormat(language, { [part]: length, timeZone: 'UTC' });
        return dates.map((date, index) => [key(format.format(date)), index + 1] as const);
      }),
    ),
  );
}
const MONTHS = calendarNames(
  'month',
  Array.from({ length: 12 }, (_, month) => Date.UTC(2001, month)),
).set('mrz', 3);
const WEEKDAYS = calendarNames(
  'weekday',
  Array.from({ length: 7 }, (_, day) => Date.UTC(2001, 0, day + 1)),
);

const CLOCK =
  /(?:^|,? (?:at )?|T)(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,9}))?)? ?(?:([ap])\.?m\.?)? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)\.?|[年년] ?(\d\d?)[月월] ?(\d\d?)[日일])$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const NAMED = [
  /^(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?(?: de | of |[-/ ])?(?<month>\p{L}+)\.?(?: de |, |[-/ ])?(?<year>\d{4}|\d\d)$/iu,
  /^(?<month>\p{L}+)\.?[-/ ]+(?<day>\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(?<year>\d{4}|\d\d)$/iu,
  /^(?<year>\d{4})[-/ ](?<month>\p{L}+)\.?[-/ ](?<day>\d\d?)$/u,
];

export type DateValue = {
  kind: 'date';
  /** The ISO day, read day first, month first and year first. */
  readings: (string | undefined)[];
  /** With seconds, and with its offset where it has one. */
  time?: string;
  /** What stands between the numbers, where their order is not given. */
  mark?: string;
  shortYear?: boolean;
};

/** A time of day alone. It gains no seconds, since 3:45 may be minutes and seconds. */
export type TimeValue = { kind: 'time'; text: string };

const two = (part: string | number): string => String(part).padStart(2, '0');

function isoDay(year = '', month: string | number = '', day = ''): string | undefined {
  const y = year.length === 2 ? Number(year) + (Number(year) < CENTURY_PIVOT ? 2000 : 1900) : Number(year);
  const [m, d] = [Number(month), Number(day)];
  const exists = m >= 1 && m <= 12 && d >= 1 && (d <= 28 || new Date(Date.UTC(y, m - 1, d)).getUTCDate() === d);
  return exists ? `${String(y).padStart(4, '0')}-${two(m)}-${two(d)}` : undefined;
}

/** Such as 20250304. */
export function compactDay(digits = ''): string | undefined {
  const [, year, month, day] = /^((?:19|20)\d\d)(\d\d)(\d\d)$/.exec(digits) ?? [];
  return year && isoDay(year, month, day);
}

function readDay(text: string): DateValue | undefined {
  const certain = (day: string | undefined, shortYear = false): DateValue | undefined =>
    day === undefined ? undefined : { kind: 'date', readings: [day, day, day], shortYear };

  const iso = YEAR_FIRST.exec(text);
  if (iso) return certain(isoDay(iso[1], iso[3] ?? iso[5], iso[4] ?? iso[6]));

  const numeric = YEAR_LAST.exec(text);
  if (numeric) {
    const [, first = '', mark, second, last = ''] = numeric;
    const shortYear = last.length === 2;
    // 1.2.10 is a version.
    if (mark === '.' && shortYear && !/^\d\d\.\d\d\./.test(text)) return undefined;
    const yearFirst = shortYear && first.length === 2 ? isoDay(first, second, last) : undefined;
    const readings = [isoDay(last, second, first), isoDay(last, first, second), yearFirst];
    return readings.some(Boolean) ? { kind: 'date', readings, mark, shortYear } : undefined;
  }

  for (const form of NAMED) {
    const { day, month = '', year } = form.exec(text)?.groups ?? {};
    if (year) return certain(isoDay(year, MONTHS.get(key(month)), day), year.length === 2);
  }
  return undefined;
}

function readDayAfterWeekday(text: string): DateValue | undefined {
  const [, weekday = '', rest = ''] = /^([\p{L}-]+)\.?,? (.+)$/u.exec(text) ?? [];
  return readDay(text) ?? (WEEKDAYS.has(key(weekday)) ? readDay(rest) : undefined);
}

export function readDate(text: string): DateValue | TimeValue | undefined {
  if (text.length > MAX_CHARS) return undefined;
  const clock = text.includes(':') ? CLOCK.exec(text) : null;
  if (!clock) return readDayAfterWeekday(text);

  const [, written, minutes, seconds, fraction, half, zone] = clock;
  if (Number(written) > (half ? 12 : 23)) return undefined;
  const hours = two(half ? (Number(written) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(written));
  const rest = `${Number(fraction) ? `.${fraction}` : ''}${offset(zone)}`;
  if (clock.index === 0) {
    // 9:00-17 is a span of hours.
    if (zone) return undefined;
    return { kind: 'time', text: `${hours}:${minutes}${seconds || half ? `:${seconds ?? '00'}` : ''}${rest}` };
  }
  const day = readDayAfterWeekday(text.slice(0, clock.index));
  return day && { ...day, time: `${hours}:${minutes}:${seconds ?? '00'}${rest}` };
}

/** In the form that SQLite's date functions take. */
function offset(zone: string | undefined): string {
  if (zone === undefined) return '';
  return /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}` : 'Z';
}
