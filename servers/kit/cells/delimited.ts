import type { Cell } from '../protocol/rows.ts';

/** What a spreadsheet would run. It skips leading spaces, and some take the full-width signs too. */
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const NEEDS_QUOTES = /[",;\t\r\n]|^$/;
/** Most text needs nothing, which one test settles. */
const NEEDS_CARE = /[",;\t\r\n]|^(?:$|[\s=+\-@＝＋－＠])/;

function field(cell: Cell): string {
  if (typeof cell !== 'string') return cell === null ? '' : `${cell}`;
  if (!NEEDS_CARE.test(cell)) return cell;
  const inert = FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;
  return NEEDS_QUOTES.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Rows as lines of CSV or TSV, in which a formula stays text. NULL is an empty field, and empty text is `""`. */
export function delimited(rows: Cell[][], separator: ',' | '\t'): string {
  let text = '';
  for (const row of rows) {
    for (let at = 0; at < row.length; at++)
      text += at === 0 ? field(row[0] ?? null) : separator + field(row[at] ?? null);
    text += '\r\n';
  }
  return text;
}
