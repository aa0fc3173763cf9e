import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const read = (name) => readFileSync(join(import.meta.dirname, 'guard-cases', name), 'utf8');

export const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** The model-labelled cases of one dialect that expect `allow`, `deny` or `bounded`. */
export const guardCases = (dialect, expected) =>
  jsonLines(read('cases.jsonl')).filter(({ engine, expect }) => engine === dialect && expect === expected);

/** The schema and rows that the cases run on, as one multi-statement text. */
export const guardFixture = (dialect) => read(`fixture.${dialect}.sql`);
