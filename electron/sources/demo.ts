import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { DEMO_SQL } from './demo-sql.ts';

/** The path of the demo database, which is made if it is not there. It is the same, byte for byte, each time. */
export function ensureDemo(home: string): string {
  const path = join(home, 'demo.sqlite');
  if (existsSync(path)) return path;

  const db = new Database(':memory:');
  const bytes = db.exec(DEMO_SQL).serialize();
  db.close();

  mkdirSync(home, { recursive: true, mode: 0o700 });
  // Several processes may start at once, and none may see half a file.
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, bytes, { flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
  return path;
}
