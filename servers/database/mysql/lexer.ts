export type Token = {
  /** A `word` may be a keyword; a `name` cannot be. A `fault` is text that servers read in differing ways, or not at all. */
  kind: 'word' | 'name' | 'string' | 'number' | 'symbol' | 'comment' | 'fault';
  /** As written, but for the quotes of a name. */
  text: string;
  start: number;
  end: number;
};

const LETTER = String.raw`[\w$\u0080-\uffff]`;
const EXPONENT = String.raw`(?:[eE][+-]?\d+)`;
const FRACTION = String.raw`(?:(?:\d+\.\d*|\.\d+)${EXPONENT}?|\d+${EXPONENT})`;

/**
 * The token boundaries of MySQL and MariaDB, under the `sql_mode` and character set that each call pins. `--` starts a
 * comment only before a blank or a control, and only a line feed ends one. A word that touches a dot is a name even if it
 * is spelt like a keyword. A name may start with digits, but `1e1into` is a number and then a keyword, so that is a fault.
 */
const TOKENS = new RegExp(
  [
    String.raw`(?<blank>[ \t\n\v\f\r]+)`,
    String.raw`(?<comment>(?:#|--(?=[\x00-\x20\x7f]|$))[^\n]*|/\*(?![Mm]?!)[^]*?\*/)`,
    String.raw`(?<string>'(?:[^'\\]|\\[^]|'')*'|"(?:[^"\\]|\\[^]|"")*")`,
    '(?<quoted>`(?:[^`]|``)*`)',
    String.raw`(?<number>${FRACTION}|\d+(?!${LETTER}))`,
    `(?<word>${LETTER}+)`,
    String.raw`(?<fault>/\*[^]*|['"\`][^]*|[\x00-\x1f\x7f\\])`,
    '[^]',
  ].join('|'),
  'y',
);
const AFTER_DOT = new RegExp(`(?<word>${LETTER}+)`, 'y');
const STARTS_WORD = new RegExp(`^${LETTER}`);

/** The tokens and comments of a text. */
export function lex(sql: string): Token[] {
  const tokens: Token[] = [];
  const letterAt = (at: number): boolean => STARTS_WORD.test(sql.charAt(at));
  const push = (kind: Token['kind'], start: number, end: number, text = sql.slice(start, end)): number =>
    tokens.push({ kind, text, start, end });
  const [anywhere, afterDot] = [new RegExp(TOKENS), new RegExp(AFTER_DOT)];

  for (let at = 0; at < sql.length; ) {
    const dotted = tokens.at(-1)?.kind === 'symbol' && sql[at - 1] === '.' && letterAt(at);
    const pattern = dotted ? afterDot : anywhere;
    pattern.lastIndex = at;
    const { blank, comment, string, quoted, number, word, fault } = pattern.exec(sql)?.groups ?? {};
    const [start, end] = [at, pattern.lastIndex];
    at = end;
    if (word && sql[end] === '.' && letterAt(end + 1)) {
      push('name', start, end);
      at += 1;
      push('symbol', end, at);
    } else if (word) push(dotted ? 'name' : 'word', start, end);
    else if (quoted) push('name', start, end, quoted.slice(1, -1).replaceAll('``', '`'));
    else if (number) push(letterAt(end) ? 'fault' : 'number', start, end);
    else if (!blank) push(comment ? 'comment' : string ? 'string' : fault ? 'fault' : 'symbol', start, end);
  }
  return tokens;
}

/** Keywords and built-in functions match in ASCII only. */
export const lowerAscii = (text: string): string => text.replace(/[A-Z]+/g, (upper) => upper.toLowerCase());

/** Equal for all names that a server could take for the same, and for a few more. */
export const loosely = (name: string): string =>
  name.normalize('NFKD').replace(/\p{M}/gu, '').toUpperCase().toLowerCase();

export const quoteName = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

/** No character of the text can end this literal. */
export const literal = (text: string): string => `_utf8mb4 x'${Buffer.from(text).toString('hex')}'`;
