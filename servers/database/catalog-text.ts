import type { TableShape } from '../kit/protocol/catalog.ts';
import { cutChars } from './fit.ts';
import { quoted } from './rows-text.ts';

const MAX_COMMENT_CHARS = 300;

type ForeignKey = TableShape['foreignKeys'][number];

/** Whoever made the database chose its names and types, so none may pass for a line or a column of its own. */
const name = (text: string): string => (/^[\p{L}_][\p{L}\p{N}_$]*$/u.test(text) ? text : quoted(text));
const type = (text: string): string =>
  /^[\w .[\]]*(\([\w ,']*\))?[\w [\]]*$/.test(cutChars(text, 200)) ? text : quoted(text);
const names = (list: string[]): string => `(${list.map(name).join(', ')})`;
const words = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
const remark = (text: string | undefined): string | undefined =>
  text && `-- ${quoted(cutChars(text, MAX_COMMENT_CHARS))}`;

export const tableName = (text: string): string => (/^[\p{L}_][\p{L}\p{N}_$.]*$/u.test(text) ? text : quoted(text));

const target = ({ table, references }: ForeignKey): string =>
  `-> ${tableName(table)}${references.length === 1 ? `.${references.map(name)}` : names(references)}`;

/** The keys that are on this column alone. */
const keysOn = ({ primaryKey, foreignKeys }: TableShape, column: string): string =>
  words(
    primaryKey.length === 1 && primaryKey[0] === column && 'PK',
    ...foreignKeys.filter(({ columns }) => columns.length === 1 && columns[0] === column).map(target),
  );

const compoundKeys = ({ primaryKey, foreignKeys }: TableShape): string[] => [
  ...(primaryKey.length > 1 ? [`PK${names(primaryKey)}`] : []),
  ...foreignKeys.filter(({ columns }) => columns.length > 1).map((key) => `${names(key.columns)} ${target(key)}`),
];

/** `stock(id INTEGER PK, part_id INTEGER -> part.id)` */
export function tableLine(table: TableShape): string {
  const columns = table.columns.map((column) =>
    words(name(column.name), type(column.type), keysOn(table, column.name)),
  );
  const body = `${tableName(table.name)}(${[...columns, ...compoundKeys(table)].join(', ')})`;
  return words(table.kind === 'view' && 'view', body, remark(table.comment));
}

/** All that is known of a table: a line for it, then one for each column, compound key and index. */
export const tableLines = (table: TableShape): string[] => [
  words(table.kind, tableName(table.name), remark(table.comment)),
  ...table.columns.map((column) =>
    words(
      name(column.name),
      type(column.type),
      !column.nullable && 'NOT NULL',
      keysOn(table, column.name),
      remark(column.comment),
    ),
  ),
  ...compoundKeys(table),
  ...table.indexes.map((index) => words(index.unique && 'UNIQUE', 'INDEX', name(index.name) + names(index.columns))),
];
