import type { Cell } from '../protocol/rows.ts';
import { delimited } from './delimited.ts';

/** One cell is copied exactly as it is. Several are a table, as a spreadsheet would take it. */
export function clipboardText(rows: Cell[][]): string {
  const [first = []] = rows;
  return rows.length === 1 && first.length === 1 ? String(first[0] ?? '') : delimited(rows, '\t');
}
