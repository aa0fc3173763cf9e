import { checkNesting } from '../guard.ts';
import { syntax, type Token } from './lexer.ts';

/** A name in the place of a table or of a function. SQLite takes even a string for a table's name. */
export type Use = { as: 'table' | 'function'; name: string; schema?: string };

/** All reserved, so none can be an alias. */
const ENDS_FROM = new Set('where group having order limit union intersect except select values'.split(' '));

/** One pair of brackets. `call` is the name before it. */
type Level = { inFrom: boolean; call?: string };

/** The tables and functions that a SELECT names, told from columns and aliases by their place. */
export function uses(tokens: Token[]): Use[] {
  const found: Use[] = [];
  const outer: Level[] = [];
  let level: Level = { inFrom: false };
  let tableNext = false;

  for (const [at, token] of tokens.entries()) {
    const word = syntax(token);
    const before = tokens[at - 1];
    const isTable: boolean = tableNext;
    tableNext = false;
    if (word === '(') {
      checkNesting(outer.push(level));
      // `FROM (a, b)` holds tables, and `IN (a, b)` does not.
      tableNext = isTable && syntax(before) !== 'in';
      level = { inFrom: tableNext, call: before?.kind === 'symbol' ? undefined : before?.value };
    } else if (word === ')') {
      if (level.call && !startsCteBody(tokens, at + 1)) found.push({ as: 'function', name: level.call });
      level = outer.pop() ?? level;
    } else if (word === 'join' || (word === 'from' && syntax(before) !== 'distinct')) {
      level.inFrom = true;
      tableNext = true;
    } else if (word === 'in' || word === ',') {
      tableNext = word === 'in' || level.inFrom;
    } else if (ENDS_FROM.has(word)) {
      level.inFrom = false;
    } else if (isTable) {
      const table = syntax(tokens[at + 1]) === '.' && tokens[at + 2];
      found.push(table ? { as: 'table', name: table.value, schema: token.value } : { as: 'table', name: token.value });
    }
  }
  return found;
}

/** `name(a, b) AS (` declares a CTE. After a call, AS is followed by an alias, which could be `materialized`. */
function startsCteBody(tokens: Token[], at: number): boolean {
  return /^as (not )?(materialized )?\(/.test(
    tokens
      .slice(at, at + 4)
      .map(syntax)
      .join(' '),
  );
}
