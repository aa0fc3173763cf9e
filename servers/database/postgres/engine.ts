import type pg from 'pg';
import { Failure } from '../../kit/problem.ts';
import type { ServerConfig } from '../../kit/protocol/connection.ts';
import type { Engine } from '../engine.ts';
import { accountWall } from '../server/account-wall.ts';
import { columnFinder } from './columns.ts';
import { cursor } from './cursor.ts';
import { guard } from './guard.ts';
import { session } from './session.ts';
import { fullSight } from './sight.ts';

export function open(config: ServerConfig): Engine {
  if (config.scope || config.schema !== undefined)
    throw new Failure('This PostgreSQL source cannot apply a tenant’s tables, so it stays closed.');
  const sight = fullSight;
  const { begin, powers } = session(config);
  const columnsOf = columnFinder();

  async function within<T>(use: (client: pg.Client) => Promise<T>): Promise<T> {
    const { client, fail, end } = await begin();
    return use(client).catch(fail).finally(end);
  }

  return {
    async query(sql, { timeoutMs }) {
      const read = await guard(sql);
      const transaction = await begin(timeoutMs);
      try {
        const runnable = await sight.admit(transaction.client, read);
        return cursor(transaction, runnable, await columnsOf(transaction.client, runnable.text));
      } catch (error) {
        await transaction.end();
        return transaction.fail(error);
      }
    },
    async prepare(sql) {
      const read = await guard(sql);
      return within(async (client) => columnsOf(client, (await sight.admit(client, read)).text));
    },
    tables: () => within(sight.tables),
    describe: (names) => within((client) => sight.describe(client, names)),
    walls: async () => [accountWall(config.user, await powers())],
  };
}
