import type Database from 'better-sqlite3';
import { isRestricted } from '../../scope/access.ts';
import { refuseInScope } from '../../scope/replies.ts';
import { quoteName } from '../lexer.ts';
import type { Select } from './references.ts';

type Step = [address: number, opcode: string, p1: number, rootPage: number, database: number, p4: string];

const program = (db: Database.Database, sql: string): Step[] => db.prepare<[], Step>(`EXPLAIN ${sql}`).raw().all();

/** A step names a virtual table by its address in memory. */
const virtualTables = (steps: Step[]): string[] => steps.flatMap((step) => (step[1] === 'VOpen' ? step[5] : []));

const withViews = (select: Select): Select[] => [
  select,
  ...select.references.flatMap(({ body }) => (body ? withViews(body) : [])),
];

/**
 * SQLite's own opinion, in case it finds a table where the rewriting did not. The program for `hollow`, the SELECT
 * with its filtered and masked tables cut out, may open only the other tables that were found.
 */
export function checkProgram(db: Database.Database, select: Select, hollow: string): void {
  const selects = withViews(select);
  const open = selects.flatMap(({ references }) =>
    references.flatMap(({ table }) => (isRestricted(table) ? [] : table)),
  );
  const pages = new Set(open.flatMap(({ rootPages }) => rootPages));
  const virtual = new Set([
    ...selects.flatMap(({ tableFunctions }) => tableFunctions),
    ...open.flatMap(({ kind, name }) => (kind === 'virtual' ? name : [])),
  ]);
  const addresses = [...virtual].flatMap((name) => virtualTables(program(db, `SELECT * FROM ${quoteName(name)}`)));

  const steps = program(db, hollow);
  const strays = ([, opcode, , page, database]: Step): boolean =>
    (opcode === 'OpenRead' || opcode === 'ReopenIdx') && !(database === 0 && pages.has(page));
  if (steps.some(strays) || virtualTables(steps).some((address) => !addresses.includes(address))) {
    refuseInScope('This statement cannot be held to the tenant’s tables. Write it more plainly.');
  }
}
