import type { Database } from 'better-sqlite3';
import type { TableScope } from '../kit/protocol/scope.ts';
import { type ColumnPlan, mainKind, planColumn } from './columns/plan.ts';
import { Profile } from './columns/profile.ts';
import type { Inquiry } from './inquiry.ts';
import { type Body, body } from './layout/body.ts';
import { findLayout, HEAD_ROWS, type Layout } from './layout/header.ts';
import { columnNames } from './layout/names.ts';
import { ownRows } from './own-rows.ts';
import { isFilled, type Row, type Sheet } from './sheet.ts';

export type Column = ColumnPlan & { name: string; index: number };

/** A sheet that has been read to its end. Its rows wait on disk, in batches. `only` has a tenant's lines. */
export type Survey = { columns: Column[]; rows: number; batches(): Generator<Row[]>; only?: ReadonlySet<number> };

/** Reads a whole sheet before any type is chosen, since its last row may change one. It yields its progress. */
export async function* survey(
  sheet: Sheet,
  spare: Database,
  inquiry: Inquiry,
  filters: TableScope['rows'],
): AsyncGenerator<number, Survey | undefined> {
  const { place, separator, from1904 } = sheet;
  spare.exec('DROP TABLE IF EXISTS batches; CREATE TABLE batches (json TEXT)');
  const store = spare.prepare('INSERT INTO batches VALUES (?)');
  const profiles: Profile[] = [];
  const head: Row[] = [];
  const kept: Row[] = [];
  let table: { layout: Layout; body: Body } | undefined;
  let rows = 0;

  function begin(): { layout: Layout; body: Body } {
    const layout = findLayout(head, place, inquiry);
    const top = layout.header ?? head[layout.start];
    if (top !== head[0]) inquiry.note(place, `Skipped what stands above row ${top?.line}.`);
    const sorter = body(sheet, layout.header, inquiry, ({ line, cells, values }) => {
      while (profiles.length < cells.length) profiles.push(new Profile());
      for (const [index, value] of values.entries()) profiles[index]?.add(line, cells[index] ?? null, value);
      kept.push({ line, cells });
    });
    for (const row of head.slice(layout.start)) sorter.add(row);
    return { layout, body: sorter };
  }

  function flush(): void {
    rows += kept.length;
    if (kept.length > 0) store.run(JSON.stringify(kept.splice(0)));
  }

  for await (const batch of sheet.batches) {
    for (const row of batch.rows) {
      if (table) table.body.add(row);
      else if (head.push(row) === HEAD_ROWS) table = begin();
    }
    flush();
    yield batch.fraction;
  }
  if (head.length === 0) return undefined;
  table ??= begin();
  table.body.end();
  flush();

  const { layout } = table;
  const columns = columnNames(layout, Math.max(profiles.length, layout.header?.cells.length ?? 0));
  const neighbours = Map.groupBy(profiles, mainKind);
  function* batches(): Generator<Row[]> {
    for (const json of spare.prepare<[], string>('SELECT json FROM batches ORDER BY rowid').pluck().iterate())
      yield JSON.parse(json);
  }
  const own = filters && ownRows(batches(), columns, filters, sheet.merges);
  return {
    rows,
    columns: columns.flatMap((name, index) => {
      const profile = (own?.profiles ?? profiles)[index] ?? new Profile();
      if (!profiles[index]?.kinds.size && !isFilled(layout.header?.cells[index])) return [];
      const around = {
        place: { ...place, column: name },
        inquiry,
        separator,
        from1904,
        neighbours: neighbours.get(mainKind(profile)) ?? [],
      };
      return { name, index, ...planColumn(profile, around) };
    }),
    batches,
    only: own?.lines,
  };
}
