import { Refusal } from '../kit/problem.ts';

const MAX_SQL_BYTES = 100 * 1024;
const MAX_NESTING = 200;

export const GUARD_RULE = 'sql-guard';

/** The message says what to change. */
export function refuse(message: string): never {
  throw new Refusal(GUARD_RULE, message);
}

/** What holds in every dialect, before any lexer sees the text. */
export function checkText(sql: string): string {
  if (Buffer.byteLength(sql) > MAX_SQL_BYTES) refuse(`SQL may be at most ${MAX_SQL_BYTES / 1024} KB. Shorten it.`);
  // C code stops reading at a NUL, so the guard and the database would see different statements.
  if (sql.includes('\0')) refuse('The SQL holds a NUL character. Remove it.');
  return sql;
}

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) refuse(`SQL may be nested at most ${MAX_NESTING} levels deep. Flatten it.`);
}
