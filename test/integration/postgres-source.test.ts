import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createAccount, planAccount } from '../../electron/sources/server/account.ts';
import { serverSource } from '../../electron/sources/server/server-source.ts';
import { specOfUrl, urlOf } from '../../electron/sources/server/url.ts';
import { query, rowsOf } from '../support/database-calls.ts';
import { freePort } from '../support/free-port.ts';
import { gatehouse } from '../support/gatehouse.ts';
import { startPostgres } from '../support/postgres.ts';
import { descendants } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { sourceContext } from '../support/source-context.ts';

const ENDLESS = 'SELECT count(*) AS endless FROM item a, item b, item c, item d';
const LONG = { timeoutMs: 600_000 };

let server: Awaited<ReturnType<typeof startPostgres>>;
let shop: Awaited<ReturnType<typeof server.database>>;
beforeAll(async () => {
  server = await startPostgres({ tls: true });
  shop = await server.database('shop', 'CREATE TABLE item AS SELECT generate_series(1, 1000) AS id');
});
afterAll(() => server?.remove());

function open(changes, context = sourceContext(scratch())) {
  const source = serverSource(shop.specFor(changes), context);
  onTestFinished(source.close);
  return source;
}
const works = async (source) => expect(await rowsOf(source, 'SELECT max(id) FROM item')).toEqual([[1000]]);
const running = async () =>
  (await shop.exec("SELECT FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'SELECT count(*) AS endless%'"))
    .length;

describe('connecting', () => {
  test('works by a Unix socket', () => works(open({ host: server.folder })));

  test('verifies TLS against the real host name, through the relay', async () => {
    const source = open({ host: 'localhost', caFile: server.caFile });
    expect(await source.walls()).toContainEqual(expect.objectContaining({ name: 'TLS', state: 'up' }));
    const encrypted = "SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE usename = 'reader'";
    expect(await shop.exec(encrypted)).toContainEqual([true]);
  });

  test.each([
    ['not for 127.0.0.1', () => ({ caFile: server.caFile })],
    ['not signed by a trusted authority', () => ({ host: 'localhost', tls: 'verify' })],
    ['refused the user "reader" with this password', () => ({ password: 'wrong' })],
    ['wants a password', () => ({ password: '' })],
    ['no database "nowhere"', () => ({ database: 'nowhere' })],
    ['Nothing listens there', async () => ({ port: await freePort() })],
    ['cannot be read', () => ({ caFile: join(server.folder, 'none.pem') })],
  ])('says: %s', async (message, changes) => {
    await expect(query(open(await changes()), 'SELECT 1')).rejects.toThrow(message);
  });

  test('a restart gives a plain message, and the next call connects again', async () => {
    const source = open();
    const cut = query(source, ENDLESS, LONG).catch(({ message }) => message);
    await expect.poll(running).toBe(1);
    await server.stop();
    expect(await cut).toMatch(/^The connection .* was lost/);
    await expect(query(source, 'SELECT 1')).rejects.toThrow('cannot be reached');
    await server.start();
    await works(source);
    await shop.exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'reader'");
    await expect.poll(() => shop.exec("SELECT FROM pg_stat_activity WHERE usename = 'reader'")).toEqual([]);
    await works(source);
  });
});

describe('a query ends on the server', () => {
  test('at the deadline', async () => {
    const source = open();
    await works(source);
    await expect(query(source, ENDLESS, { timeoutMs: 500 })).rejects.toThrow('time limit');
    await expect.poll(running).toBe(0);
  });

  test('at Stop, also in a whole result', async () => {
    const [source, stop] = [open(), new AbortController()];
    const calls = [
      query(source, ENDLESS, { ...LONG, signal: stop.signal }),
      source.stream(ENDLESS, stop.signal).next(),
    ];
    const outcomes = Promise.all(calls.map((call) => call.catch(({ message }) => message)));
    await expect.poll(running).toBe(2);
    stop.abort();
    expect(await outcomes).toEqual(['Stopped.', 'Stopped.']);
    await expect.poll(running).toBe(0);
  });

  test('when the child dies, whose arguments and environment hold no password', async () => {
    const context = sourceContext(scratch());
    const call = query(open({}, context), ENDLESS, LONG).catch((error) => error);
    await expect.poll(running).toBe(1);
    const [{ pid }] = context.children;
    if (process.platform === 'linux')
      for (const own of [pid, ...descendants(pid)])
        for (const part of ['cmdline', 'environ'])
          expect(readFileSync(`/proc/${own}/${part}`, 'utf8')).not.toContain('w#rd');
    process.kill(pid, 'SIGKILL');
    expect(await call).toBeInstanceOf(Error);
    await expect.poll(running).toBe(0);
  });
});

describe('the command line', () => {
  test('refuses an admin URL, makes an account that passes, and keeps neither password', async () => {
    const home = scratch();
    await shop.exec(
      `CREATE ROLE app LOGIN PASSWORD 'x'; GRANT CREATE ON DATABASE shop TO app; CREATE SCHEMA "odd""; name"`,
    );
    const refused = await gatehouse(['check', '--db', shop.adminUrl], { home });
    expect(refused).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/account +down .*gatehouse account create/),
    });

    const env = { PGPASSWORD: shop.adminSpec.connection.password };
    const made = await gatehouse(['account', 'create', urlOf(shop.specFor({ user: 'postgres', password: '' }))], {
      home,
      env,
    });
    const checked = await gatehouse(['check', '--db', made.stdout], { home });
    expect(checked).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/account +up.*guard +up.*limits +up.*sandbox/s),
    });

    const { user, password } = specOfUrl(made.stdout).connection;
    await shop.exec('CREATE SCHEMA later; CREATE TABLE later.news AS SELECT 7', { user: 'app', password: 'x' });
    expect(await shop.exec('TABLE later.news', { user, password })).toEqual([[7]]);
    await expect(shop.exec('DELETE FROM item', { user, password })).rejects.toThrow('permission denied');

    const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const kept = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
    const everything = JSON.stringify([refused, checked, made.stderr, kept]);
    expect([password, env.PGPASSWORD].filter((secret) => everything.includes(secret))).toEqual([]);
  });

  test('makes no account where everyone may write', async () => {
    const { adminSpec, exec } = await server.database('lax', 'CREATE TABLE t (); GRANT DELETE ON t TO PUBLIC');
    const context = sourceContext(scratch());
    const plan = await planAccount(adminSpec, context);
    expect(plan.sql).not.toContain(plan.spec.connection.password);
    await expect(createAccount(adminSpec, plan, context)).rejects.toThrow('write to public.t');
    expect(await exec(`SELECT FROM pg_roles WHERE rolname = '${plan.spec.connection.user}'`)).toEqual([]);
  });
});
