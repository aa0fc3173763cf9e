import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type Database from 'better-sqlite3';
import { openMigrated } from '../../store/migrate.ts';

const MIGRATIONS = [
  `CREATE TABLE progress (first INTEGER NOT NULL, seq INTEGER NOT NULL, hash TEXT NOT NULL) STRICT;
   INSERT INTO progress VALUES (1, 0, '');

   CREATE TABLE shapes (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE) STRICT;
   CREATE TABLE lines (
     seq INTEGER PRIMARY KEY, shape INTEGER NOT NULL, time INTEGER NOT NULL,
     rows INTEGER NOT NULL, ms REAL NOT NULL, statement INTEGER
   ) STRICT;
   CREATE VIRTUAL TABLE words USING fts5 (
     text, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1'
   );
   CREATE TABLE tallies (
     grain INTEGER NOT NULL, start INTEGER NOT NULL, shape INTEGER NOT NULL,
     count INTEGER NOT NULL, rows INTEGER NOT NULL, ms REAL NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL,
     PRIMARY KEY (grain, start, shape)
   ) STRICT, WITHOUT ROWID;

   CREATE TABLE running (seq INTEGER PRIMARY KEY) STRICT;
   CREATE TABLE alerts (seq INTEGER PRIMARY KEY) STRICT;

   CREATE TABLE statements (
     id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, count INTEGER NOT NULL, ms REAL NOT NULL, newest INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX statements_by_time ON statements (ms);
   CREATE INDEX statements_by_count ON statements (count);
   CREATE INDEX statements_by_mean ON statements (ms / count);`,
] as const;

/** What makes a long record quick to search. It is made from the record alone, and may be deleted. */
export type IndexFile = Database.Database;

export function openIndexFile(home: string): IndexFile {
  const path = join(home, 'audit-index.db');
  try {
    return openMigrated(path, MIGRATIONS);
  } catch {
    for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
    return openMigrated(path, MIGRATIONS);
  }
}

export function emptyIndex(db: IndexFile): void {
  db.exec(`INSERT INTO words (words) VALUES ('delete-all');
    DELETE FROM lines; DELETE FROM tallies; DELETE FROM shapes; DELETE FROM running; DELETE FROM alerts;
    DELETE FROM statements; UPDATE progress SET first = 1, seq = 0, hash = ''`);
}
