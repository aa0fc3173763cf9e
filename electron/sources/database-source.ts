import { z } from 'zod';
import { Failure } from '../../servers/kit/problem.ts';
import { Catalog, type Dialect, Wall } from '../../servers/kit/protocol/catalog.ts';
import { Column, RowBatch } from '../../servers/kit/protocol/rows.ts';
import type { Plan } from '../supervisor/child.ts';
import { serverEntry } from '../supervisor/installation.ts';
import type { Server } from '../supervisor/server.ts';
import type { DatabaseContext, DatabaseSource } from './source.ts';

const Columns = z.array(Column);
const Walls = z.array(Wall);

export type Patience = { signal?: AbortSignal; timeoutMs?: number };

/** What the host does for one engine. */
export type DatabaseHost = {
  name: string;
  dialect: Dialect;
  /** The plan for one child of the database server. Its `config` is a `DatabaseConfig`, with the context's scope. */
  plan(scratch: string): Omit<Plan, 'entry'> | Promise<Omit<Plan, 'entry'>>;
  /** Surrounds each request, and may make it again. */
  request?<T>(run: () => Promise<T>, patience: Patience): Promise<T>;
  /** Surrounds each whole result. */
  stream?<T>(run: () => AsyncGenerator<T>, patience: Patience): AsyncGenerator<T>;
  /** Called once the children are gone. */
  close?(): Promise<void>;
};

/** All of a database source that is the same for every engine. */
export function databaseSource(
  host: DatabaseHost,
  { supervisor, tenant }: DatabaseContext,
): Omit<DatabaseSource, 'files' | 'remote'> {
  const { name, dialect, request = (run) => run(), stream = (run) => run() } = host;
  const newServer = (): Server =>
    supervisor.server({ server: 'database', source: name, tenant }, async (scratch) => ({
      entry: serverEntry('database'),
      ...(await host.plan(scratch)),
    }));
  const main = newServer();
  const servers = new Set([main]);

  const ask = <T>(method: string, params: unknown, reply: z.ZodType<T>, signal?: AbortSignal): Promise<T> =>
    request(() => main.ask(method, params, reply, { signal }), { signal });

  return {
    name,
    dialect,
    tools: ['list_tables', 'describe_table', 'run_query'],
    call: ({ tool, args }, options) =>
      request(() => main.call(tool, args, options), { signal: options.signal, timeoutMs: options.bounds.timeoutMs }),
    catalog: (signal) => ask('catalog', {}, Catalog, signal),
    prepare: (sql, signal) => ask('prepare', { sql }, Columns, signal),
    walls: () => ask('walls', {}, Walls),
    async *stream(sql, signal) {
      if (!servers.has(main)) throw new Failure('The source was closed.');
      const own = newServer();
      servers.add(own);
      try {
        yield* stream(() => own.stream('rows', { sql }, RowBatch, { signal }), { signal });
      } finally {
        await own.close();
        servers.delete(own);
      }
    },
    async close() {
      servers.delete(main);
      await Promise.all([main, ...servers].map((server) => server.close()));
      await host.close?.();
    },
  };
}
