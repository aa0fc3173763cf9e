import type { Node, RangeVar, SelectStmt } from 'libpg-query';
import pg from 'pg';
import { bodyOf, only, partsOf, type Visit, walk } from '../walk.ts';
import type { Edit, TokenReader } from './edits.ts';
import { aliasOf, type ColumnOf, columnIn, placeIn } from './from-item.ts';
import type { Field } from './world.ts';

const NO_EQUALITY = /^_?(json|jsonpath|xml|point|line|lseg|box|path|polygon|circle)$/;

export type Grouping = { select: SelectStmt; table: RangeVar; fields: Field[]; primaryKey: string[] };

/** `GROUP BY 1` and `GROUP BY alias` stand for an output column. */
function meant(item: Node, select: SelectStmt, columnOf: ColumnOf): string | undefined {
  const targets = (select.targetList ?? []).map((target) => bodyOf(target, 'ResTarget'));
  const ordinal = bodyOf(item, 'A_Const')?.ival?.ival;
  const name = partsOf(bodyOf(item, 'ColumnRef')?.fields).join('.');
  if (ordinal === undefined) return columnOf(item) ?? columnOf(targets.find((target) => target?.name === name)?.val);
  const afterStar = targets
    .slice(0, ordinal)
    .some((target) => partsOf(bodyOf(target?.val, 'ColumnRef')?.fields).includes(''));
  return afterStar ? undefined : columnOf(targets[ordinal - 1]?.val);
}

/**
 * Grouping by a table's primary key lets a query use its other columns, but a subquery has no key. So those columns
 * are added to the GROUP BY, which leaves the groups as they are.
 */
export function regroup(grouping: Grouping, visits: Visit[], tokens: TokenReader): Edit[] {
  const { select, table, fields, primaryKey } = grouping;
  // A merged column equals this table's key wherever the table has a row, so it fixes that row just as well.
  const columnOf = columnIn(table, fields, true);
  const grouped = (select.groupClause ?? []).map((item) => ({ item, column: meant(item, select, columnOf) }));
  const keys = primaryKey.map((key) => grouped.find(({ column }) => column === key)?.item);
  if (keys.length === 0 || !keys.every(Boolean) || !placeIn(select, table).plain) return [];

  const alias = aliasOf(table);
  const mentioned = new Set(
    only(visits, 'ColumnRef').flatMap(({ node }) => {
      const [name = '', qualifier = alias] = partsOf(node.fields).toReversed();
      return qualifier === alias ? [name] : [];
    }),
  );
  // A column under ROLLUP or CUBE has to stay NULL in the rows that sum over it.
  const inSets = grouped
    .flatMap(({ item }) => ('GroupingSet' in item ? walk(item) : []))
    .map(({ kind, node }) => meant({ [kind]: node } as Node, select, columnOf));
  const added = fields
    .filter(({ name }) => !inSets.includes(name))
    .filter(({ name, type }) => (mentioned.has(name) || mentioned.has('')) && !NO_EQUALITY.test(type ?? ''))
    .map(({ name }) => `${pg.escapeIdentifier(alias)}.${pg.escapeIdentifier(name)},`);
  let place = tokens.placeOf((bodyOf(keys[0], 'ColumnRef') ?? bodyOf(keys[0], 'A_Const'))?.location);
  while (tokens.is(place - 1, '(')) place -= 1;
  const { start } = tokens.replace(place, place + 1, '');
  return [{ start, end: start, text: added.join(' ') }];
}
