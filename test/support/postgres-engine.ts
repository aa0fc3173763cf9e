import { join } from 'node:path';
import { serverSource } from '../../electron/sources/server/server-source.ts';
import { startPostgres } from './postgres.ts';

const FINGERPRINT = `
  SELECT ARRAY(SELECT relname || md5(query_to_xml('TABLE ' || oid::regclass, false, true, '')::text) || coalesce(relacl::text, '')
      FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'S') AND relname <> 'event_log' ORDER BY 1),
    (SELECT count(*) FROM pg_class), (SELECT count(*) FROM pg_largeobject_metadata),
    (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory')`;

/** PostgreSQL, for `databaseSuite` and `scopeSuite`. */
export const postgresEngine = {
  dialect: 'postgres',
  firstWall: 'account',
  values: [
    ['123456789012345678901234567890.1234567890', '123456789012345678901234567890.1234567890'],
    ['1.50::numeric(5,2)', '1.50'],
    ['0.1::float8 + 0.2', 0.30000000000000004],
    ['0.1::real', 0.1],
    ["'-Infinity'::float8", '-Infinity'],
    ["'NaN'::float8", 'NaN'],
    ['false', false],
    ["timestamp '2025-03-30 02:30:00.123456'", '2025-03-30 02:30:00.123456'],
    ["date '2025-01-01'", '2025-01-01'],
    ["date 'infinity'", 'infinity'],
    ["interval '1 month -2 days 03:00:00.5'", '1 mon -2 days +03:00:00.5'],
    ["'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid", 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'],
    [`'{"n":9007199254740993}'::jsonb`, '{"n": 9007199254740993}'],
    ['ARRAY[9007199254740993, NULL]', '{9007199254740993,NULL}'],
    ["B'00101'", '00101'],
    ["'\\x00ff'::bytea", "<BLOB 2 bytes x'00ff'>"],
    ["repeat('a', 100000)::bytea", '<BLOB 100000 bytes>'],
  ],
  async create(_folder, sql) {
    const server = await startPostgres();
    const { spec, exec } = await server.database('fixture', sql);
    // Defaults under which values would come out otherwise, and strings would end elsewhere than the guard thinks.
    await exec(`
      ALTER ROLE reader SET standard_conforming_strings = off; ALTER ROLE reader SET DateStyle = German;
      ALTER ROLE reader SET IntervalStyle = sql_standard; ALTER ROLE reader SET extra_float_digits = -3;
      ALTER ROLE reader SET bytea_output = escape; ALTER ROLE reader SET TimeZone = 'Europe/Berlin'`);
    return {
      open: (context) => serverSource(spec, context),
      exec,
      fingerprint: () => exec(FINGERPRINT),
      stop: server.remove,
    };
  },
};

/** What a child is told of a database of `server`, for running the engine in the test's own process. */
export const configFor = (server, { connection: { user, password, database } }, changes = {}) => ({
  engine: 'postgres',
  task: 'tools',
  socket: join(server.folder, `.s.PGSQL.${server.port}`),
  user,
  password,
  database,
  tls: { mode: 'off', host: 'localhost' },
  mark: 'gatehouse_0',
  ...changes,
});
