export type Token = {
  /** A `name` is a quoted identifier. Numbers count as words. */
  kind: 'word' | 'name' | 'string' | 'parameter' | 'symbol';
  /** Unquoted, with ASCII letters in lower case, which is how SQLite compares names. */
  value: string;
  start: number;
  end: number;
};

const WORD = String.raw`[\w$\u0080-\uffff]`;

/**
 * SQLite's token boundaries: no backslash escapes, comments do not nest and may run to the end, only a line feed
 * ends a `--` comment, and a byte-order mark is white space where a token would start.
 */
const TOKEN = [
  String.raw`([ \t\n\v\f\r\ufeff]+|--[^\n]*|/\*[^]*?(?:\*/|$))`,
  "('[^']*(?:''[^']*)*'?)",
  '("[^"]*(?:""[^"]*)*"?|`[^`]*(?:``[^`]*)*`?|\\[[^\\]]*\\]?)',
  String.raw`(\?\d*|[:@#$]${WORD}+)`,
  `(${WORD}+)`,
  '[^]',
].join('|');
const TOKENS = new RegExp(TOKEN, 'g');

export const fold = (text: string): string => text.replace(/[A-Z]+/g, (upper) => upper.toLowerCase());

function unquote(text: string): string {
  const quote = text.charAt(0);
  return quote === '[' ? text.slice(1, -1) : text.slice(1, -1).replaceAll(quote + quote, quote);
}

/** The tokens of a text, without its white space and comments. */
export function lex(sql: string): Token[] {
  const tokens: Token[] = [];
  for (const { 0: text, 1: blank, 2: string, 3: name, 4: parameter, 5: word, index } of sql.matchAll(TOKENS)) {
    if (blank) continue;
    const kind = word ? 'word' : string ? 'string' : name ? 'name' : parameter ? 'parameter' : 'symbol';
    tokens.push({ kind, value: fold(string || name ? unquote(text) : text), start: index, end: index + text.length });
  }
  return tokens;
}

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** A token's value where it can be syntax. A string or a quoted name never is. */
export const syntax = (token: Token | undefined): string =>
  token?.kind === 'word' || token?.kind === 'symbol' ? token.value : '';
