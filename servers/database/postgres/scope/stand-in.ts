import pg from 'pg';
import { MASK } from '../../../kit/protocol/scope.ts';
import type { TableAccess } from '../../scope/access.ts';
import { PLAIN_TYPE } from './push-down.ts';
import type { Field } from './world.ts';

export type StandIn = {
  /** The table's name, or a view's definition as rewritten. */
  from: string;
  fields: Field[];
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

/** The subquery that takes a table's place. It holds only the tenant's rows, and `***` for a masked column. */
export function standIn({ from, fields, access, pushed, parameter }: StandIn): string {
  const select = `SELECT ${fields.map((field) => output(field, access)).join(', ')} FROM ${from}`;
  if (access.filters.length === 0) return `(${select})`;
  const filters = access.filters.flatMap(({ column, value }) => {
    const name = pg.escapeIdentifier(column);
    const equal = `${name} = ${parameter(`= ${column}`, String(value))}`;
    const loose = fields.find((field) => field.name === column)?.loose;
    return loose ? [equal, `${name}::text COLLATE "C" = ${parameter(`C ${column}`, String(value))}::text`] : [equal];
  });
  // OFFSET is the barrier: the planner moves none of the query's own terms past it, where they could fail on a hidden row.
  return `(${select} WHERE ${[...filters, ...pushed].join(' AND ')} OFFSET 0)`;
}
