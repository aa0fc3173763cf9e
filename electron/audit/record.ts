import { join } from 'node:path';
import type Database from 'better-sqlite3';
import { openMigrated } from '../store/migrate.ts';

/** In order. A released migration never changes, and none may rewrite an entry. */
const MIGRATIONS = [
  // AUTOINCREMENT remembers the highest number given, so that entries deleted from the end leave a gap.
  `CREATE TABLE entries (
     seq INTEGER PRIMARY KEY AUTOINCREMENT,
     time TEXT NOT NULL, kind TEXT NOT NULL, call INTEGER, body TEXT NOT NULL, hash TEXT NOT NULL
   ) STRICT;
   CREATE INDEX entries_of_call ON entries (call) WHERE call IS NOT NULL;
   CREATE INDEX entries_of_upkeep ON entries (kind, seq) WHERE kind = 'checkpoint' OR kind = 'prune' OR kind = 'retention';

   CREATE TRIGGER no_edit BEFORE UPDATE ON entries BEGIN SELECT raise(ABORT, 'The record is append-only.'); END;
   CREATE TRIGGER no_removal BEFORE DELETE ON entries
   WHEN old.seq > coalesce((SELECT body ->> 'through' FROM entries WHERE kind = 'prune' ORDER BY seq DESC LIMIT 1), 0)
   BEGIN SELECT raise(ABORT, 'The record is append-only.'); END;`,
] as const;

/** An entry as it is stored. `call` is the `seq` of the attempt that an approval or an outcome belongs to. */
export type Row = { seq: number; time: string; kind: string; call: number | null; body: string; hash: string };

export type RecordFile = Database.Database;

export const openRecord = (home: string): RecordFile => openMigrated(join(home, 'audit.db'), MIGRATIONS);

export const newestRow = (db: RecordFile, kind: 'checkpoint' | 'prune' | 'retention'): Row | undefined =>
  db.prepare<[], Row>(`SELECT * FROM entries WHERE kind = '${kind}' ORDER BY seq DESC LIMIT 1`).get();

export const HIGHEST_SEQ = `SELECT max(
  coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'entries'), 0), coalesce((SELECT max(seq) FROM entries), 0))`;
