import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { Failure } from '../../../servers/kit/problem.ts';
import type { AuditFilter, AuditLine } from '../../contract/audit-lines.ts';
import { fits, type Shape } from '../filter.ts';
import { openReader, type Reader } from '../reader.ts';
import { type IndexFile, openIndexFile } from './index-file.ts';
import { type Indexer, indexerOf } from './indexer.ts';
import { type Tallies, talliesOf } from './tallies.ts';

const BUSY_PAUSE_MS = 50;

/** The record with its index. The index only says where to look: every line that is shown is read from the record. */
export type RecordIndex = Disposable &
  Pick<Indexer, 'behind'> & {
    reader: Reader;
    db: IndexFile;
    tallies: Tallies;
    /** Brings the index up to date, a few milliseconds at a time. */
    catchUp(): Promise<void>;
    /** The calls that had no verdict when the index last looked, as they stand now. */
    running(): AuditLine[];
    /** The shapes that fit a filter, by their ids. */
    shapes(filter: AuditFilter): Map<number, Shape>;
    close(): void;
  };

export function openRecordIndex(home: string): RecordIndex {
  const reader = openReader(home);
  const db = openIndexFile(home);
  // Another process may be indexing, and SQLite's own wait would block this one.
  db.pragma('busy_timeout = 0');
  const tallies = talliesOf(db);
  const indexer = indexerOf(db, reader, tallies);
  const shapes = db.prepare<[], { id: number; json: string }>('SELECT * FROM shapes');
  let catchingUp: Promise<void> | undefined;

  async function catchUp(): Promise<void> {
    while (db.open) {
      try {
        if (indexer.step()) return;
        await breathe();
      } catch (error) {
        if (!(error instanceof Database.SqliteError)) throw error;
        if (!error.code.startsWith('SQLITE_BUSY')) {
          throw new Failure(`The record cannot be indexed: ${error.message}. If ${db.name} is damaged, delete it.`);
        }
        await sleep(BUSY_PAUSE_MS);
      }
    }
  }

  function close(): void {
    reader.close();
    db.close();
  }

  return {
    reader,
    db,
    tallies,
    close,
    [Symbol.dispose]: close,
    behind: indexer.behind,
    running: () => indexer.running().flatMap((seq) => reader.line(seq) ?? []),
    catchUp() {
      catchingUp ??= catchUp().finally(() => {
        catchingUp = undefined;
      });
      return catchingUp;
    },
    shapes(filter) {
      const all = shapes.all().map(({ id, json }): [number, Shape] => [id, JSON.parse(json)]);
      return new Map(all.filter(([, shape]) => fits(shape, filter)));
    },
  };
}
