import type { TableShape } from '../../kit/protocol/catalog.ts';
import { guard } from './guard.ts';
import { tableKinds, tableShapes } from './schema.ts';
import type { Connected } from './session.ts';

/** What calls can reach: all that the account can, or what a scope leaves of that. */
export type Reach = {
  /** Refuses what it can with no server. What it gives makes the text to send. */
  statement(sql: string): (connected: Connected) => Promise<string>;
  tables(connected: Connected): Promise<string[]>;
  describe(connected: Connected, names: string[]): Promise<TableShape[]>;
};

export const wholeReach = (database: string): Reach => ({
  statement(sql) {
    const text = guard(sql, database);
    return async () => text;
  },
  tables: async ({ link }) => [...(await tableKinds(link, database)).keys()],
  describe: ({ link }, names) => tableShapes(link, database, names),
});
