import { parse } from 'node:path';
import type { Place } from '../../kit/protocol/sheets.ts';
import { type Cell, isFilled } from '../sheet.ts';
import type { Layout } from './header.ts';

const MAX_NAME_CHARS = 200;
const DEFAULT_SHEET = /^(?:sheet|tabelle|feuil|feuille|hoja|foglio|blad|planilha|лист) ?1?$/i;

const nameOf = (cell: Cell | undefined): string =>
  String(cell ?? '')
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .slice(0, MAX_NAME_CHARS)
    .toWellFormed()
    .trim();

/** The name, or the first of name_2, name_3 and so on that is free. SQL does not tell letter cases apart. */
function claim(name: string, taken: Set<string>, reserved = taken): string {
  let free = name;
  for (let n = 2; taken.has(free.toLowerCase()) || (free !== name && reserved.has(free.toLowerCase())); n++)
    free = `${name}_${n}`;
  taken.add(free.toLowerCase());
  return free;
}

/** Names stay as they are written. A repeated one takes its group's name, or else a number. */
export function columnNames({ header, groups }: Layout, width: number): string[] {
  const written = Array.from({ length: width }, (_, column) => nameOf(header?.cells[column] ?? groups?.cells[column]));
  const same = Map.groupBy(written, (name) => name.toLowerCase());
  const wanted = written.map((name, column) => {
    if (name === '') return `column_${column + 1}`;
    const group = groups?.cells.slice(0, column + 1).findLast(isFilled);
    return group !== undefined && same.get(name.toLowerCase())?.length !== 1 ? nameOf(`${group} ${name}`) : name;
  });
  const [taken, reserved] = [new Set<string>(), new Set(same.keys())];
  return wanted.map((name) => claim(name, taken, reserved));
}

/** A table is named after its file or sheet. The file's name stands in for Sheet1, and tells same-named sheets apart. */
export function tableName({ file, sheet }: Place, taken: Set<string>): string {
  const stem = nameOf(parse(file).name) || 'table';
  const own = nameOf(sheet);
  const name = own === '' || DEFAULT_SHEET.test(own) ? stem : taken.has(own.toLowerCase()) ? `${stem}_${own}` : own;
  // SQLite keeps these names for itself.
  return claim(name.replace(/^(?=sqlite_|pragma_)/i, '_'), taken);
}
