import type { Cell } from '../sheet.ts';
import { serialDate } from '../values/serial-date.ts';
import type { Archive } from './archive.ts';
import type { Workbook } from './workbook.ts';

/** Turns a stored number into what its format makes of it. */
export type Format = (value: number) => Cell;

/** The formats that a workbook names by number alone. Only their kind matters. */
function builtIn(id: number): string {
  if (id === 46) return '[h]';
  if ([18, 19, 20, 21, 32, 33, 45, 47].includes(id)) return 'h';
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'd' : '';
}

/** The format of each cell style. */
export async function readFormats(archive: Archive, { stylesPart, from1904 }: Workbook): Promise<Format[]> {
  const codes = new Map<number, string>();
  const ids: number[] = [];
  let section = '';
  if (stylesPart === undefined) return [];
  await archive.read(stylesPart, {
    open(name, { numFmtId, formatCode = '' }) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) section = name;
      if (name === 'numFmt' && section === 'numFmts') codes.set(Number(numFmtId), formatCode.slice(0, 255));
      if (name === 'xf' && section === 'cellXfs') ids.push(Number(numFmtId));
    },
  });
  return ids.map((id) => formatOf(codes.get(id) ?? builtIn(id), from1904));
}

function formatOf(code: string, from1904: boolean): Format {
  const bare = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, '');
  if (/\[[hms]+\]/i.test(bare)) return duration;
  if (/[dy]|mmm/i.test(bare)) return (days) => serialDate(days, from1904);
  if (/[hs]/i.test(bare)) return (days) => (days < 1 ? duration(days) : serialDate(days, from1904));
  const mask = code.replace(/;.*|["\\]/g, '');
  return /^0[0 -]*0$/.test(mask) ? (value) => padded(value, mask) : (value) => value;
}

function duration(days: number): Cell {
  const seconds = Math.round(Math.abs(days) * 86_400);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return (days < 0 ? '-' : '') + parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':');
}

/** A postcode or an id that is stored as a number and shown with its zeros. */
function padded(value: number, mask: string): Cell {
  if (!Number.isSafeInteger(value) || value < 0) return value;
  const places = mask.replace(/[ -]/g, '').length;
  const digits = [...String(value).padStart(places, '0')];
  const lead = digits.splice(0, digits.length - places).join('');
  return lead + mask.replaceAll('0', () => digits.shift() ?? '');
}
