import pg from 'pg';
import { MASK } from '../../../kit/protocol/scope.ts';
import type { TableAccess } from '../../scope/access.ts';
import { PLAIN_TYPE, TEXT_TYPE } from './push-down.ts';
import type { Field, Layout } from './world.ts';

export type StandIn = {
  /** The table's name, or a view's definition as rewritten. */
  from: string;
  layout: Layout;
  access: TableAccess;
  pushed: string[];
  /** Gives the placeholder for a value of the policy's. Equal keys share one. */
  parameter(key: string, value: string): string;
};

function output({ name, type }: Field, { masked, filters }: TableAccess): string {
  const column = pg.escapeIdentifier(name);
  if (masked.has(name)) return `${pg.escapeLiteral(MASK)}::text AS ${column}`;
  // A string that is compared with one of these is looked up in the catalogs.
  if (/^_?(reg|aclitem)/.test(type ?? '')) return `${column}::text AS ${column}`;
  // The planner tries a query's operators on a column's statistics, which hold other tenants' values, and
  // `LIKE 'secret\'` fails only where one matches. An expression has no statistics.
  return filters.length > 0 && !PLAIN_TYPE.test(type ?? '') ? `COALESCE(${column}, ${column}) AS ${column}` : column;
}

/** An index or a view can hand out rows in the order of a masked column, which would rank them by it. */
function neutralOrder({ fields, primaryKey, indexes, definition }: Layout, { masked }: TableAccess): string {
  const isMasked = (name: string): boolean => masked.has(name);
  const mixed = indexes.some((columns) => columns.some(isMasked) && !columns.every(isMasked));
  if (masked.size === 0 || (definition === null && !mixed)) return '';
  const sortable = fields.flatMap(({ name, type }) =>
    !isMasked(name) && (PLAIN_TYPE.test(`${type}`) || TEXT_TYPE.test(`${type}`)) ? [name] : [],
  );
  const keys = primaryKey.length > 0 && !primaryKey.some(isMasked) ? primaryKey : sortable;
  return keys.length > 0 ? ` ORDER BY ${keys.map(pg.escapeIdentifier).join(', ')}` : '';
}

/** The subquery that takes a table's place. It holds only the tenant's rows, and `***` for a masked column. */
export function standIn({ from, layout, access, pushed, parameter }: StandIn): string {
  const { fields } = layout;
  const order = neutralOrder(layout, access);
  const select = `SELECT ${fields.map((field) => output(field, access)).join(', ')} FROM ${from}`;
  if (access.filters.length === 0) return `(${select}${order})`;
  const filters = access.filters.flatMap(({ column, value }) => {
    const name = pg.escapeIdentifier(column);
    const equal = `${name} = ${parameter(`= ${column}`, String(value))}`;
    const loose = fields.find((field) => field.name === column)?.loose;
    return loose ? [equal, `${name}::text COLLATE "C" = ${parameter(`C ${column}`, String(value))}::text`] : [equal];
  });
  // OFFSET is the barrier: the planner moves none of the query's own terms past it, where they could fail on a hidden row.
  return `(${select} WHERE ${[...filters, ...pushed].join(' AND ')}${order} OFFSET 0)`;
}
