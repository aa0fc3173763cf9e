import { accessSync, constants } from 'node:fs';
import type Database from 'better-sqlite3';
import type { Wall } from '../../kit/protocol/catalog.ts';

/** Asks SQLite and the operating system. It never tries a write. */
export function readOnlyWall(db: Database.Database, path: string): Wall {
  const name = 'read-only';
  db.prepare('SELECT count(*) FROM sqlite_schema').get();
  if (!db.readonly || db.pragma('query_only', { simple: true }) !== 1) {
    return { name, state: 'down', detail: 'The connection can write.' };
  }
  try {
    accessSync(path, constants.W_OK);
    return { name, state: 'weak', detail: 'SQLite has the file open read-only, but no sandbox backs that up.' };
  } catch {
    return {
      name,
      state: 'up',
      detail: 'SQLite has the file open read-only, and the server has no right to write it.',
    };
  }
}
