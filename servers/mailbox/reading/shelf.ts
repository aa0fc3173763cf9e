import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import { PLACES_A_SECOND, placeAt, storeFault, storeFile, versionOf } from '../store.ts';
import { unaccented } from '../words.ts';
import type { Query } from './query.ts';

const BUSY_MS = 4000;

export type StoredMessage = {
  id: string;
  time: number | null;
  sender: string;
  subject: string;
  to: string;
  cc: string;
  attachments: string;
  body: string;
};

/** One owner's mail, to read. */
export type Shelf = {
  /** Ids, newest first. */
  find(query: Query, limit: number): string[];
  get(id: string): StoredMessage | undefined;
  count(): number;
};

/** A whole address must be the sender's own: a display name that imitates it does not count. */
function senderTest(sender: string): { test: string; value: string } {
  if (/^\S+@\S+\.\S+$/.test(sender)) return { test: 'sender_address = ?', value: sender };
  return /^@\S+\.\S+$/.test(sender)
    ? { test: "substr(sender_address, instr(sender_address, '@')) = ?", value: sender }
    : { test: 'instr(sender_folded, ?)', value: unaccented(sender) };
}

/** The folder holds no other owner's mail. Each statement names the owner all the same, as a second wall. */
export function openShelf(folder: string, owner: string): Shelf {
  let db: Database.Database | undefined;

  /** The first import may come while this child runs. */
  function read<T>(work: (db: Database.Database) => T): T | undefined {
    if (!existsSync(storeFile(folder))) return undefined;
    try {
      db ??= new Database(storeFile(folder), { readonly: true, timeout: BUSY_MS });
      return versionOf(db) === 0 ? undefined : work(db);
    } catch (error) {
      throw storeFault(error);
    }
  }

  return {
    find({ match, senders, after, before }, limit) {
      const place = match === undefined ? 'place' : 'words.rowid';
      const tests: [string, ...unknown[]][] = [['owner = ?', owner]];
      if (match !== undefined) tests.push(['words MATCH ?', match]);
      const from = senders.map(senderTest);
      if (from.length > 0)
        tests.push([`(${from.map(({ test }) => test).join(' OR ')})`, ...from.map(({ value }) => value)]);
      // FTS5 narrows its walk only by an integer, and a JavaScript number is bound as a real.
      if (after !== undefined) tests.push([`time >= ? AND ${place} >= ?`, after, BigInt(placeAt(after))]);
      if (before !== undefined)
        tests.push([`time < ? AND ${place} < ?`, before, BigInt(placeAt(before) + PLACES_A_SECOND)]);
      const sql = `SELECT id FROM ${match === undefined ? 'messages' : 'words CROSS JOIN messages ON place = words.rowid'}
        WHERE ${tests.map(([test]) => test).join(' AND ')} ORDER BY ${place} DESC LIMIT ?`;
      const values = [...tests.flatMap(([, ...values]) => values), limit];
      return read((db) => db.prepare<unknown[], string>(sql).pluck().all(values)) ?? [];
    },
    get: (id) =>
      read((db) =>
        db
          .prepare<[string, string], StoredMessage>(
            `SELECT id, time, sender, subject, "to", cc, attachments, body
             FROM messages JOIN contents USING (id) WHERE id = ? AND owner = ?`,
          )
          .get(id, owner),
      ),
    count: () =>
      read((db) => db.prepare<[string], number>('SELECT count(*) FROM messages WHERE owner = ?').pluck().get(owner)) ??
      0,
  };
}
