import Database from 'better-sqlite3';
import { type Naming, serverNaming } from '../naming.ts';

/** Without quotes `order` is an error and `current_date` is today. SQLite itself is asked which words it misreads. */
export function sqliteNaming(): Naming {
  let blank: Database.Database | undefined;
  const known = new Map<string, boolean>();

  function isName(word: string): boolean {
    blank ??= new Database(':memory:');
    try {
      return (
        blank.prepare(`WITH "${word}" ("${word}") AS (SELECT 'own') SELECT ${word} FROM ${word}`).pluck().get() ===
        'own'
      );
    } catch {
      return false;
    }
  }

  // Backticks need no escape in a call's JSON, where a bare double quote would end the SQL.
  const { column } = serverNaming('`', (word) => {
    if (!known.has(word)) known.set(word, isName(word));
    return !known.get(word);
  });
  // A dot in a table's name is no schema's.
  return { column, table: column };
}
