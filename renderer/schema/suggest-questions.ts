import { isNumeric } from '../../electron/contract/results.ts';
import type { TableShape } from '../../electron/contract/schema.ts';

const MOST = 4;
/** A question is sent as the user's own words, so it takes no name that could carry a sentence or a path. */
const PLAIN = /^(?=.{1,40}$)[\p{L}\p{N}]+(?:[_ ][\p{L}\p{N}]+){0,2}$/u;
const KEY = /(?:^|[_ ])(?:id|key|code|no|number|year|month|zip)$/i;
const AMOUNT = /amount|total|revenue|sales|cost|qty|quantity|units/i;
const GROUP = /category|type|kind|status|region|country|city|department|segment|channel|reason|product/i;
const WHEN = /date|timestamp/i;

function traits({ name, columns, primaryKey, foreignKeys, indexes }: TableShape) {
  const unique = indexes.filter((index) => index.unique && index.columns.length === 1);
  const keys = [...primaryKey, ...[...foreignKeys, ...unique].flatMap((key) => key.columns)];
  const plain = columns.filter((column) => PLAIN.test(column.name) && !keys.includes(column.name));
  const numbers = plain.filter((column) => isNumeric(column) && !KEY.test(column.name));
  const words = plain.filter((column) => !isNumeric(column));
  return {
    name,
    amount: numbers.find((column) => AMOUNT.test(column.name))?.name,
    number: numbers[0]?.name,
    group: words.find((column) => GROUP.test(column.name))?.name,
    when: words.find((column) => WHEN.test(column.type + column.name) || /_(?:at|on)$/.test(column.name))?.name,
  };
}

/** First questions for a database, from its names and types alone. */
export function suggestQuestions(shapes: TableShape[]): string[] {
  const richness = (table: object): number => Object.values(table).filter(Boolean).length;
  const tables = shapes
    .filter(({ name }) => PLAIN.test(name))
    .map(traits)
    .sort((one, other) => richness(other) - richness(one));
  const asked = new Set<string>();
  /** Each takes a table that no earlier one has, if it can. */
  function pick(word: (table: (typeof tables)[number]) => string | undefined): string[] {
    const fitting = tables.filter(word);
    const table = fitting.find(({ name }) => !asked.has(name)) ?? fitting[0];
    if (table) asked.add(table.name);
    return table ? [word(table) as string] : [];
  }
  return [
    ...pick(
      ({ name, when, amount }) =>
        when && `Chart ${amount ? `total ${amount}` : 'the number of rows'} in ${name} by month.`,
    ),
    ...pick(
      ({ name, group, amount }) =>
        group && `Which ${group} has the ${amount ? `highest total ${amount}` : 'most rows'} in ${name}?`,
    ),
    ...pick(
      ({ name, amount, number }) => number && `Show the 10 rows of ${name} with the highest ${amount ?? number}.`,
    ),
    ...(shapes.length > 1 ? ['What is in this database, and how are its tables related?'] : []),
    ...pick(({ name }) => `Summarise ${name}. Are any values missing?`),
  ].slice(0, MOST);
}
