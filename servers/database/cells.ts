import type { Cell } from '../kit/protocol/rows.ts';

const BLOB_BYTES_SHOWN = 16;

/** A JSON number would round it past 2^53. */
export function integerCell(value: bigint): Cell {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : String(value);
}

/** JSON would turn Infinity and NaN into null. */
export const floatCell = (value: number): Cell => (Number.isFinite(value) ? value : String(value));

/** A short one, such as a UUID that serves as a key, shows its bytes. */
export function blobCell(value: Buffer): Cell {
  const hex = value.length > 0 && value.length <= BLOB_BYTES_SHOWN ? ` x'${value.toString('hex')}'` : '';
  return `<BLOB ${value.length} ${value.length === 1 ? 'byte' : 'bytes'}${hex}>`;
}

/** About how many characters a row holds. */
export const rowWeight = (row: Cell[]): number =>
  row.reduce<number>((sum, cell) => sum + (typeof cell === 'string' ? cell.length : 0) + 8, 0);
