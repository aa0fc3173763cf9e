import type { Node, RangeVar, SelectStmt } from 'libpg-query';
import { bodyOf, partsOf } from '../walk.ts';

/** Says which column of one table in a FROM list an expression is, if it certainly is one. */
export type ColumnOf = (expression: Node | undefined) => string | undefined;

export const aliasOf = ({ alias, relname = '' }: RangeVar): string => alias?.aliasname ?? relname;

/** The tables whose columns a SELECT knows by their own names, and whether USING or NATURAL merges any columns. */
export function fromList({ fromClause = [] }: SelectStmt): { plain: Set<RangeVar>; merges: boolean } {
  const plain = new Set<RangeVar>();
  let merges = false;
  const items = [...fromClause];
  for (const item of items) {
    const [table, join] = [bodyOf(item, 'RangeVar'), bodyOf(item, 'JoinExpr')];
    if (table && !table.alias?.colnames) plain.add(table);
    if (join?.usingClause || join?.isNatural) merges = true;
    if (join?.larg && join.rarg && !join.alias) items.push(join.larg, join.rarg);
  }
  return { plain, merges };
}

/** A bare name that this table has is this table's, or else ambiguous and an error, unless a join merged it. */
export const columnOf =
  (table: RangeVar, columns: string[], merges: boolean): ColumnOf =>
  (expression) => {
    const parts = partsOf(bodyOf(expression, 'ColumnRef')?.fields);
    const [name = '', qualifier] = parts.toReversed();
    const isOwn = qualifier === undefined ? !merges : qualifier === aliasOf(table);
    return isOwn && columns.includes(name) ? name : undefined;
  };
