import { join } from 'node:path';
import Database from 'better-sqlite3';

/** The record's entries of one kind, straight from the file. */
export function recorded(home, kind) {
  const db = new Database(join(home, 'audit.db'), { readonly: true });
  const rows = db.prepare('SELECT seq, call, body FROM entries WHERE kind = ? ORDER BY seq').all(kind);
  db.close();
  return rows.map(({ body, ...entry }) => ({ ...entry, ...JSON.parse(body) }));
}
