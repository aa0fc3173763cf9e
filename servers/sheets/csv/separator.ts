import { type Options, parse } from 'csv-parse/sync';
import { readNumber } from '../values/number.ts';

/** In a tie the comma loses, since it also stands inside numbers and names. */
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 200;

export const csvOptions = (delimiter: string): Options => ({
  delimiter,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
});

/** Stands for the separator of a file with one column. */
export const NO_SEPARATOR = '\x1f';

/** The separator that gives the most rows of one width. */
export function findSeparator(start: string): string {
  const [best] = SEPARATORS.map((separator) => ({ separator, score: score(start, separator) })).toSorted(
    (a, b) => b.score - a.score,
  );
  return best?.score ? best.separator : NO_SEPARATOR;
}

function score(start: string, separator: string): number {
  const options = { ...csvOptions(separator), skip_records_with_error: true, skip_empty_lines: true, to: SAMPLE_ROWS };
  const rows: string[][] = parse(start, options);
  const split = rows.filter((row) => row.length > 1);
  if (rows[0]?.length === 1 && isOneColumn(start, rows, separator)) return 0;
  return Math.max(0, ...Map.groupBy(split, (row) => row.length).values().map((same) => same.length));
}

/** Under a first line with no separator: is this a table with a title, or one column whose values hold the character? */
function isOneColumn(start: string, rows: string[][], separator: string): boolean {
  const below = rows.slice(rows.findIndex((row) => row.length > 1));
  const split = below.filter((row) => row.length > 1);
  if (split.length * 2 <= below.length) return true;
  if (separator === ',' && split.every((row) => readNumber(row.join(',')))) return true;
  const [, ...lines] = start.trim().split(/\r\n|\r|\n/, SAMPLE_ROWS);
  const prose = lines.every((line) => line !== '' && !/,(?! [^\d"])/.test(line));
  return separator === ',' && prose;
}
