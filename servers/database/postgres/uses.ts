import type { FuncCall, RangeFunction } from 'libpg-query';
import { bodyOf, namesCte, partsOf, type Visit } from './walk.ts';

export type Name = { name: string; schema?: string };

/** A name through which a statement can reach code or data. */
export type Use = Name &
  (
    | { kind: 'function'; args: number; call?: FuncCall }
    /** `x.name` is a column if there is one, and otherwise `name(x)`. `of` says what `x` can be. */
    | { kind: 'attribute'; of: 'row' | 'value' }
    | { kind: 'type'; location?: number }
    | { kind: 'operator' | 'relation' | 'collation' }
  );

/** Syntax to this parser, which a server before version 17 reads as a call of whatever has that name. */
const NEWER_SYNTAX: Record<string, string[]> = {
  JsonFuncExpr: ['json_value', 'json_query', 'json_exists'],
  JsonObjectConstructor: ['json_object'],
  JsonArrayConstructor: ['json_array'],
  JsonArrayAgg: ['json_arrayagg'],
  JsonParseExpr: ['json'],
  JsonScalarExpr: ['json_scalar'],
  JsonSerializeExpr: ['json_serialize'],
};
export const ANY_COUNT = -1;

const named = (parts: string[]): Name => ({ name: parts.at(-1) ?? '', schema: parts.at(-2) });

export function usesOf(visits: Visit[]): Use[] {
  const functions = visits.flatMap((visit) => (visit.kind === 'RangeFunction' ? [visit.node] : []));
  const aliased = Map.groupBy(functions, ({ alias }) => alias?.aliasname);
  const declares = ({ alias }: RangeFunction, name: string): boolean => partsOf(alias?.colnames).includes(name);
  /** A function in FROM can give a plain value rather than a row. One with no alias goes by a name of its own. */
  const mayBeValue = (table: string, name: string): boolean =>
    aliased.has(undefined) || (aliased.get(table) ?? []).some((item) => !declares(item, name));

  return visits.flatMap((visit): Use[] => {
    const using = (kind: 'operator' | 'collation', parts: string[]): Use[] =>
      parts.length > 0 ? [{ kind, ...named(parts) }] : [];
    switch (visit.kind) {
      case 'FuncCall': {
        const { funcname, args = [], agg_order = [], agg_within_group } = visit.node;
        const count = args.length + (agg_within_group ? agg_order.length : 0);
        return [{ kind: 'function', ...named(partsOf(funcname)), args: count, call: visit.node }];
      }
      case 'ColumnRef': {
        const { name, schema: table } = named(partsOf(visit.node.fields));
        if (!name || table === undefined) return [];
        return [{ kind: 'attribute', name, of: mayBeValue(table, name) ? 'value' : 'row' }];
      }
      case 'A_Indirection':
        return (visit.node.indirection ?? []).flatMap((part) => {
          const name = bodyOf(part, 'String')?.sval;
          return name === undefined ? [] : [{ kind: 'attribute', name, of: 'value' }];
        });
      case 'A_Expr':
        return using('operator', partsOf(visit.node.name));
      case 'SubLink':
        return using('operator', partsOf(visit.node.operName));
      case 'SortBy':
        return using('operator', partsOf(visit.node.useOp));
      case 'TypeName':
        return [{ kind: 'type', ...named(partsOf(visit.node.names)), location: visit.node.location }];
      case 'CollateClause':
        return using('collation', partsOf(visit.node.collname));
      case 'RangeVar':
        return namesCte(visit)
          ? []
          : [{ kind: 'relation', name: visit.node.relname ?? '', schema: visit.node.schemaname }];
      default:
        return (NEWER_SYNTAX[visit.kind] ?? []).map((name) => ({ kind: 'function', name, args: ANY_COUNT }));
    }
  });
}
