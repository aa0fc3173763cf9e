import type { TableShape } from '../../servers/kit/protocol/catalog.ts';

const MAX_TABLES = 4;
const MAX_NAMES = 60;

/** As SQLite, PostgreSQL and MySQL say it. */
const NO_COLUMN = /no such column: "?([^"\n]+)|column "?([^"\n]+?)"? does not exist|Unknown column '([^']+)'/;
const NO_TABLE = /no such table|relation .* does not exist|Table .* doesn't exist|There is no table/;

const listed = (names: string[]): string =>
  JSON.stringify(names.slice(0, MAX_NAMES)) + (names.length > MAX_NAMES ? ' and more' : '');
const columnsOf = ({ columns }: TableShape): string[] => columns.map(({ name }) => name);

export const namesNothing = (error: string): boolean => NO_COLUMN.test(error) || NO_TABLE.test(error);

/** What there is in place of a name that does not exist, a line a fact. Told only of the error, a small model repeats it. */
export function repairHint(error: string, sql: string, tables: TableShape[]): string[] {
  const asked = NO_COLUMN.exec(error)?.slice(1).find(Boolean);
  if (asked === undefined) return [`The tables are ${listed(tables.map(({ name }) => name))}.`];
  const column = asked.split('.').at(-1)?.toLowerCase();
  const isUsed = ({ name }: TableShape): boolean => new RegExp(`(?<!\\w)${RegExp.escape(name)}(?!\\w)`, 'i').test(sql);
  const holders = tables.filter((table) => columnsOf(table).some((name) => name.toLowerCase() === column));
  return [
    ...tables
      .filter(isUsed)
      .slice(0, MAX_TABLES)
      .map((table) => `${JSON.stringify(table.name)} has the columns ${listed(columnsOf(table))}.`),
    ...(holders.length > 0 ? [`A column of that name is in ${listed(holders.map(({ name }) => name))}.`] : []),
  ];
}
