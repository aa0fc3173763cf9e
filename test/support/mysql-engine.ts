import { serverSource } from '../../electron/sources/server/server-source.ts';
import { startMariadb } from './mariadb.ts';

/** MariaDB, or the MySQL that is first on PATH, for `databaseSuite` and `scopeSuite`. */
export const mysqlEngine = {
  dialect: 'mysql',
  firstWall: 'account',
  values: [
    ['18446744073709551615', '18446744073709551615'],
    ['12345678901234567890.123456789012345678', '12345678901234567890.123456789012345678'],
    ['CAST(1.5 AS DECIMAL(5, 2))', '1.50'],
    ['sum(qty) FROM spare_usage', 50],
    ['0.1e0 + 0.2e0', 0.30000000000000004],
    ["TIMESTAMP '2025-03-09 02:30:00.000001'", '2025-03-09 02:30:00.000001'],
    ["DATE '2025-01-01'", '2025-01-01'],
    ["TIME '-838:59:59'", '-838:59:59'],
    ["JSON_EXTRACT('[9007199254740993]', '$')", '[9007199254740993]'],
    ["'a\\0b'", 'a\0b'],
    ["'\ufeff😀'", '\ufeff😀'],
    ["x'00ff'", "<BLOB 2 bytes x'00ff'>"],
  ],
  async create(_folder, sql) {
    const server = await startMariadb();
    const { spec, exec } = await server.database('fixture', sql).catch(async (error) => {
      await server.remove();
      throw error;
    });
    return {
      schema: 'fixture',
      lacks: server.isMariadb ? undefined : /MariaDB form/,
      open: (context) => serverSource(spec, context),
      exec,
      async fingerprint() {
        const tables = (await exec('SHOW TABLES')).map(([name]) => `\`${name}\``);
        return [await exec(`CHECKSUM TABLE ${tables}`), await exec("SELECT IS_USED_LOCK('guard_probe')")];
      },
      stop: server.remove,
    };
  },
};

/** For running the engine in the test's own process, on the server's socket. */
export const directConfig = (server, { spec: { connection } }) => ({
  ...connection,
  engine: 'mysql',
  task: 'tools',
  socket: server.socket,
  tls: { mode: 'off', host: server.socket },
  mark: 'gatehouse_0',
});
