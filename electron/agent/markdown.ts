import type { CallPart, Cell, Conversation, Part, QueryResult, Turn } from '../contract/chat.ts';

const MAX_NAME_CHARS = 80;

/** Text that stays text, on one line. An escaped colon or @ also keeps a bare address from becoming a link. */
const plain = (text: string): string =>
  text.replace(/[\\`*_[\]<>|&~#!$@]|:(?=\/\/)/g, '\\$&').replace(/\s*[\r\n]\s*/g, ' ');

function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/**
 * The model's Markdown, without what a viewer would fetch or run: images, links and HTML. Code gets the same
 * treatment where it could pass for one, since viewers disagree on where code ends.
 */
const disarmed = (markdown: string): string =>
  markdown
    .replace(/<(?=[a-z/!?])/gi, '&lt;')
    .replace(/\](?=[(:])/g, ']\u200b')
    .concat((markdown.match(/^ {0,3}```/gm)?.length ?? 0) % 2 ? '\n```' : '');

function table({ columns, rows, truncated }: QueryResult): string {
  const line = (cells: Cell[]): string =>
    `| ${cells.map((cell) => (cell === null ? '*NULL*' : plain(String(cell)))).join(' | ')} |`;
  const lines = [line(columns.map(({ name }) => name)), line(columns.map(() => '---')), ...rows.map(line)];
  return lines.join('\n') + (truncated ? '\n\n*The result was cut.*' : '');
}

function call({ tool, args, outcome }: CallPart): string {
  const facts = [outcome?.source, outcome?.verdict, outcome?.rule, outcome?.undone && 'undone'].filter(Boolean);
  const sql = (args as { sql?: unknown } | null)?.sql;
  return [
    `**Call:** ${plain(`${tool} (${facts.join(', ')})`)}`,
    typeof sql === 'string' ? fenced(sql, 'sql') : fenced(JSON.stringify(args, null, 2), 'json'),
    outcome && (outcome.result ? table(outcome.result) : fenced(outcome.text)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function part(each: Part): string {
  if (each.type === 'text') return disarmed(each.text);
  if (each.type === 'call') return call(each);
  const { kind, x, y, title } = each.spec;
  return `**Chart:** ${plain(`${title ? `${title}: ` : ''}${y.join(', ')} by ${x} (${kind})`)}`;
}

const turn = ({ message, parts, recipient, status, trouble }: Turn): string[] => [
  '## You',
  message.text
    .split(/\r?\n/)
    .map(plain)
    .map((line) => `> ${line}`)
    .join('  \n'),
  `## ${plain(recipient?.model ?? 'Gatehouse')}`,
  ...parts.map(part),
  ...(status === 'done' || status === 'running' ? [] : [`*${plain(trouble?.message ?? 'Stopped.')}*`]),
];

export function toMarkdown({ title, turns }: Conversation): { name: string; markdown: string } {
  const stem = title
    .replace(/[^\p{L}\p{M}\p{N}_-]+/gu, ' ')
    .slice(0, MAX_NAME_CHARS)
    .toWellFormed()
    .trim();
  return {
    name: `${stem || 'Conversation'}.md`,
    markdown: `${[`# ${plain(title)}`, ...turns.flatMap(turn)].join('\n\n')}\n`,
  };
}
