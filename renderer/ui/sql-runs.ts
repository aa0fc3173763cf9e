const KEYWORDS = new Set(
  `all and as asc between by case cross delete desc distinct drop else end except exists explain filter from full group
   having ilike in inner insert intersect into is join left like limit natural not null offset on or order outer over
   partition pragma recursive right select set table then union update using values when where window with`.split(
    /\s+/,
  ),
);
const JOIN_WORDS = new Set('cross full inner join left natural outer right'.split(' '));
const CLAUSES = new Set('except from group having intersect order select union where'.split(' '));
const LONG_LINE = 80;

/** Strings, quoted names, comments and dotted names are one piece each, so that no word inside is taken for a keyword. */
const PIECE = /'[^']*'|"[^"]*"|`[^`]*`|--.*|\/\*[\s\S]*?(?:\*\/|$)|[\p{L}\p{N}_$.]+|[\s\S]/gu;

/** A `clause` is a keyword that is better read on a new line. */
export type SqlRun = { kind: 'plain' | 'keyword' | 'clause'; text: string };

/** Cuts SQL up for the eye alone. Together the runs are the text, exactly. */
export function sqlRuns(sql: string): SqlRun[] {
  const oneLongLine = sql.length > LONG_LINE && !sql.trim().includes('\n');
  const runs: SqlRun[] = [];
  let depth = 0;
  let before = '';
  for (const { 0: text, index } of sql.matchAll(PIECE)) {
    const word = text.toLowerCase();
    const last = runs.at(-1);
    if (KEYWORDS.has(word)) {
      const joins = JOIN_WORDS.has(word) && !JOIN_WORDS.has(before) && sql[index + text.length] !== '(';
      const starts = oneLongLine && depth === 0 && before !== '' && (joins || CLAUSES.has(word));
      runs.push({ kind: starts ? 'clause' : 'keyword', text });
    } else if (last?.kind === 'plain') last.text += text;
    else runs.push({ kind: 'plain', text });
    depth += Number(text === '(') - Number(text === ')');
    if (text.trim()) before = word;
  }
  return runs;
}
