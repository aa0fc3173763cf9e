import type { Node, RangeVar, SelectStmt } from 'libpg-query';
import { bodyOf, partsOf } from '../walk.ts';
import type { Field } from './world.ts';

/** Says which column of one table in a FROM list an expression is, if it certainly is one. */
export type ColumnOf = (expression: Node | undefined) => string | undefined;

export const aliasOf = ({ alias, relname = '' }: RangeVar): string => alias?.aliasname ?? relname;

/** Whether a SELECT knows a table's columns by their own names, and whether USING or NATURAL merges any columns. */
export function placeIn({ fromClause = [] }: SelectStmt, table: RangeVar): { plain: boolean; merges: boolean } {
  const items = [...fromClause];
  let merges = false;
  for (const item of items) {
    const join = bodyOf(item, 'JoinExpr');
    if (join?.usingClause || join?.isNatural) merges = true;
    if (join?.larg && join.rarg && !join.alias) items.push(join.larg, join.rarg);
  }
  return { plain: !table.alias?.colnames && items.some((item) => bodyOf(item, 'RangeVar') === table), merges };
}

/** A bare name that this table has is this table's, or else ambiguous and an error, unless a join merged it. */
export const columnIn =
  (table: RangeVar, fields: Field[], bareToo: boolean): ColumnOf =>
  (expression) => {
    const [name, qualifier] = partsOf(bodyOf(expression, 'ColumnRef')?.fields).toReversed();
    const isOwn = qualifier === undefined ? bareToo : qualifier === aliasOf(table);
    return isOwn && fields.some((field) => field.name === name) ? name : undefined;
  };
