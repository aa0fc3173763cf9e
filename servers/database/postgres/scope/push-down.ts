import type { Node, RangeVar, SelectStmt } from 'libpg-query';
import pg from 'pg';
import { bodyOf, partsOf } from '../walk.ts';
import { type ColumnOf, columnIn, placeIn } from './from-item.ts';
import type { Field } from './world.ts';

/** No operator that gives a boolean fails on a value of these. */
export const PLAIN_TYPE = /^(int[248]|numeric|float[48]|bool|uuid|date|time|timestamp|timestamptz)$/;
/** Comparisons do not fail on these either, but LIKE and regular expressions can. */
export const TEXT_TYPE = /^(text|varchar|bpchar)$/;

const COMPARISON = /^(=|<|<=|>|>=)$/;
/** A cast to a float would have the column cast too, which can overflow. */
const LITERAL_TYPE = /^(pg_catalog\.)?(int[248]|uuid|date|timestamp|timestamptz|text)$/;

/** A constant, written anew from the tree. */
function constant(node: Node | undefined): string | undefined {
  const cast = bodyOf(node, 'TypeCast');
  if (cast) {
    const { names, typmods, arrayBounds } = cast.typeName ?? {};
    const type = partsOf(names).join('.');
    const value = bodyOf(cast.arg, 'A_Const')?.sval && constant(cast.arg);
    return value && LITERAL_TYPE.test(type) && !typmods && !arrayBounds ? `${value}::${type}` : undefined;
  }
  const { sval, ival, fval, boolval } = bodyOf(node, 'A_Const') ?? {};
  if (sval) return pg.escapeLiteral(sval.sval ?? '');
  if (boolval) return String(boolval.boolval ?? false);
  return ival ? String(ival.ival ?? 0) : fval?.fval;
}

function comparison(node: Node, columnOf: ColumnOf): string | undefined {
  const { kind, name, lexpr, rexpr } = bodyOf(node, 'A_Expr') ?? {};
  const operator = partsOf(name).join('.');
  const side = (node: Node | undefined): string | undefined => {
    const column = columnOf(node);
    return column && pg.escapeIdentifier(column);
  };
  if (kind === 'AEXPR_OP' && COMPARISON.test(operator)) {
    const [left, right] = side(lexpr) ? [side(lexpr), constant(rexpr)] : [constant(lexpr), side(rexpr)];
    return left && right && `${left} ${operator} ${right}`;
  }
  const values = bodyOf(rexpr, 'List')?.items?.map(constant);
  if (!side(lexpr) || !values?.every(Boolean)) return undefined;
  if (kind === 'AEXPR_IN' && operator === '=') return `${side(lexpr)} IN (${values.join(', ')})`;
  return kind === 'AEXPR_BETWEEN' ? `${side(lexpr)} BETWEEN ${values.join(' AND ')}` : undefined;
}

/**
 * Copies of the terms of a WHERE that compare a column with constants. They cannot fail on a hidden row, so they may
 * go inside the barrier, where the indexes are. They reject NULL, so they hold on either side of an outer join.
 */
export function pushDown(select: SelectStmt, table: RangeVar, unmasked: Field[]): string[] {
  const { plain, merges } = placeIn(select, table);
  const comparable = unmasked.filter(
    ({ type, computed }) => !computed && (PLAIN_TYPE.test(`${type}`) || TEXT_TYPE.test(`${type}`)),
  );
  const columnOf = columnIn(table, comparable, !merges);
  const terms = plain && select.whereClause ? [select.whereClause] : [];
  for (const term of terms) {
    const { boolop, args = [] } = bodyOf(term, 'BoolExpr') ?? {};
    if (boolop === 'AND_EXPR') terms.push(...args);
  }
  return terms.flatMap((term) => comparison(term, columnOf) ?? []);
}
