import type Database from 'better-sqlite3';
import { Failure } from '../../kit/problem.ts';
import type { SqliteConfig } from '../../kit/protocol/database.ts';
import type { Engine } from '../engine.ts';
import { refuse } from '../guard.ts';
import { connection } from './connection.ts';
import { cursor, declaredColumns } from './cursor.ts';
import { toFailure } from './failure.ts';
import { guard } from './guard.ts';
import { readOnlyWall } from './read-only-wall.ts';
import { hasTable, tableNames, tableShapes } from './schema.ts';

function guarded(db: Database.Database, sql: string): Database.Statement {
  const statement = db.prepare(guard(sql, (name) => hasTable(db, name)));
  // SQLite's own opinion, in case it reads the text otherwise than the guard did.
  if (!statement.reader || !statement.readonly) refuse('This statement does more than read. Send one SELECT.');
  return statement;
}

export function open(config: SqliteConfig): Engine {
  if (config.scope) throw new Failure('This SQLite source cannot apply a tenant’s tables, so it stays closed.');
  const { take, release } = connection(config);

  async function withDatabase<T>(use: (db: Database.Database) => T): Promise<T> {
    try {
      return use(take());
    } catch (error) {
      throw toFailure(error);
    } finally {
      release();
    }
  }

  return {
    async query(sql) {
      try {
        return cursor(guarded(take(), sql), release);
      } catch (error) {
        release();
        throw toFailure(error);
      }
    },
    prepare: (sql) => withDatabase((db) => declaredColumns(guarded(db, sql))),
    tables: () => withDatabase(tableNames),
    describe: (names) => withDatabase((db) => tableShapes(db, names)),
    walls: () => withDatabase((db) => [readOnlyWall(db, config.path)]),
  };
}
