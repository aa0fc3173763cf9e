import { type Cell, isFilled } from '../sheet.ts';
import { type DateValue, readDate, type TimeValue } from './date.ts';
import { type NumberValue, readNumber } from './number.ts';

const MISSING =
  /^(?:n\/?a|n\.a\.?|null|nil|none|nan|nat|\\N|\(blank\)|[-–—?.]{1,3}|0000-00-00(?: 00:00:00)?|#(?:N\/A|NV|DIV\/0!|NAME\?|(?:VALUE|WERT|REF|NUM|NULL|SPILL|CALC|ERROR)!))$/i;

/** All that one cell could mean. Its column decides which reading holds. */
export type Value =
  | NumberValue
  | DateValue
  | TimeValue
  | { kind: 'boolean'; truth: boolean }
  /** `missing` is a marker such as N/A: nothing among numbers or dates, but a word among words. */
  | { kind: 'empty' | 'missing' | 'text' };

export function readValue(cell: Cell | undefined): Value {
  if (!isFilled(cell)) return { kind: 'empty' };
  if (typeof cell === 'number') return { kind: 'number', readings: [String(cell), String(cell)] };
  const typed = /[\d０-９\p{Sc}]/u.test(cell) ? (readNumber(cell) ?? readDate(cell)) : undefined;
  if (typed) return typed;
  if (/^(?:true|false)$/i.test(cell)) return { kind: 'boolean', truth: cell.length === 4 };
  return { kind: MISSING.test(cell) ? 'missing' : 'text' };
}
