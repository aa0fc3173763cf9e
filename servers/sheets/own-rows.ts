import type { Constant, TableScope } from '../kit/protocol/scope.ts';
import { Profile } from './columns/profile.ts';
import { type Cell, isFilled, type Merge, type Row } from './sheet.ts';
import { readValue } from './values/value.ts';

/** A number must be written as the filter has it: among the tenant's rows alone, 007 could be read as 7. */
function matches(cell: Cell, wanted: Constant): boolean {
  const text = String(typeof wanted === 'boolean' ? Number(wanted) : wanted);
  if (isFilled(cell) && String(cell) === text) return true;
  const value = readValue(cell);
  if (value.kind === 'boolean') return String(Number(value.truth)) === text;
  return value.kind === 'date' && value.readings.includes(text);
}

/** The lines of a tenant's rows, and what their values have shown. */
export type OwnRows = { lines: ReadonlySet<number>; profiles: Profile[] };

/** Keeps other tenants' rows from deciding a column's type, which would tell of them. */
export function ownRows(
  batches: Iterable<Row[]>,
  names: string[],
  filters: NonNullable<TableScope['rows']>,
  merges: Merge[],
): OwnRows {
  const tests = Object.entries(filters).map(([name, wanted]) => {
    const column = names.findIndex((other) => other.toLowerCase() === name.toLowerCase());
    const ends = new Map(merges.flatMap((merge) => (merge.column === column ? [[merge.first, merge.last]] : [])));
    // A merged label holds for each of its rows.
    let label: { cell: Cell; last: number } | undefined;
    return ({ line, cells }: Row): boolean => {
      const last = ends.get(line);
      if (last !== undefined) label = { cell: cells[column] ?? null, last };
      return matches(cells[column] ?? (label && line <= label.last ? label.cell : null), wanted);
    };
  });

  const own = { lines: new Set<number>(), profiles: names.map(() => new Profile()) };
  for (const rows of batches) {
    // Each test has to see every row.
    for (const { line, cells } of rows.filter((row) => !tests.map((test) => test(row)).includes(false))) {
      own.lines.add(line);
      for (const [index, cell] of cells.entries()) own.profiles[index]?.add(line, cell, readValue(cell));
    }
  }
  return own;
}
