import { type Node, parse, type ScanToken, SqlError, scan } from 'libpg-query';
import { Failure } from '../../kit/problem.ts';
import { cutChars } from '../fit.ts';
import { checkNesting, refuse } from '../guard.ts';

export const ONLY_READS = 'Only one SELECT, WITH, VALUES, TABLE or EXPLAIN of those can run. Send one SELECT.';

const STARTS_A_READ = /^(select|with|values|table|explain|show|\()$/i;
const DEPTH: Record<string, number> = { ASCII_40: 1, ASCII_91: 1, ASCII_41: -1, ASCII_93: -1 };

/** One statement as PostgreSQL's own parser reads it. Positions count bytes, and `tokens` has no comments. */
export type Statement = { sql: string; tree: Node; tokens: ScanToken[] };

function complaint(error: unknown): string {
  if (!(error instanceof SqlError)) throw error;
  return `PostgreSQL: ${cutChars(error.message, 300)}`;
}

/** Text that does not parse never reaches the server. */
export async function parseStatement(text: string): Promise<Statement> {
  // The parser and the driver must turn half a character into the same bytes.
  const sql = text.toWellFormed();
  if (sql === '') refuse(ONLY_READS);
  const scanned = await scan(sql).catch((error) => refuse(complaint(error)));
  const tokens = scanned.tokens.filter(({ tokenName }) => !tokenName.endsWith('_COMMENT'));
  if (!STARTS_A_READ.test(tokens.find(({ text }) => text !== ';')?.text ?? '')) refuse(ONLY_READS);
  let depth = 0;
  for (const { tokenName } of tokens) {
    depth += DEPTH[tokenName] ?? 0;
    checkNesting(depth);
  }

  const { stmts = [] } = await parse(sql).catch((error) => Promise.reject(new Failure(complaint(error))));
  const [first, second] = stmts;
  if (second || !first?.stmt) refuse('Only one statement can run at a time. Send one SELECT.');
  return { sql, tree: first.stmt, tokens };
}
