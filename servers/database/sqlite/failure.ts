import Database from 'better-sqlite3';
import { Failure } from '../../kit/problem.ts';
import { fileFault } from '../../kit/protocol/database-file.ts';
import { cutChars } from '../fit.ts';

const MAX_MESSAGE_CHARS = 500;

/** SQLite's own words let a model repair its SQL. They can quote a value of any size. */
export function toFailure(error: unknown): unknown {
  if (!(error instanceof Database.SqliteError)) return error;
  return new Failure(fileFault(error.code) ?? `SQLite: ${cutChars(error.message, MAX_MESSAGE_CHARS)}`);
}
