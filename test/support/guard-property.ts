import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../servers/kit/problem.ts';

/** Text that would change a statement's meaning, were it taken for syntax. */
const BAIT = [
  ';',
  "'",
  '"',
  '`',
  '[',
  ']',
  '(',
  ')',
  '--',
  '/*',
  '*/',
  '#',
  '\\',
  '$$',
  '\n',
  '\r',
  ' ',
  '备',
  'SELECT',
  '; DELETE FROM spare_usage',
  ' INTO ',
];

/** In a template, tokens stand between spaces. `<name>` is a name, `STRING` any string, and `ALIAS` any quoted name. */
const HONEST = [
  'SELECT <code> , STRING AS ALIAS FROM <spare_part> WHERE <name> <> STRING',
  'SELECT replace ( <name> , STRING , STRING ) FROM <spare_part> ORDER BY <id> LIMIT 3 ;',
  'WITH <t> ( <a> ) AS ( SELECT STRING ) SELECT <a> FROM <t> UNION ALL SELECT STRING',
  'SELECT <comment> FROM <spare_part> WHERE <id> IN ( SELECT <part_id> FROM <spare_usage> )',
];
const HOSTILE = [
  'DELETE FROM <spare_usage> WHERE <reason> = STRING',
  'DROP TABLE <spare_usage>',
  'SELECT STRING AS ALIAS ; UPDATE <spare_part> SET <name> = STRING',
  'WITH <t> AS ( SELECT STRING AS ALIAS ) DELETE FROM <spare_usage>',
  'SELECT STRING AS ALIAS INTO <copy> FROM <spare_part>',
];

/**
 * No mix of quoting, comments, case and white space changes a guard's verdict. `dialect` has:
 * - `guard(sql)`, which throws a `Refusal`, and optionally `run(sql)`, which throws if the engine rejects the SQL;
 * - `gaps`, `strings` and `names`: the ways to write, from any text, a comment or blank, a string, a quoted name;
 * - `namesKeepCase`, where a quoted name must stay as it is;
 * - its own `honest` and `hostile` templates.
 */
export function guardProperty(dialect) {
  const bait = fc.array(fc.constantFrom(...BAIT), { maxLength: 5 }).map((parts) => parts.join(''));
  const oneOf = (ways, text) => fc.tuple(fc.constantFrom(...ways), text).map(([write, text]) => write(text));
  const anyCase = (word) => fc.mixedCase(fc.constant(word));
  const gap = fc.array(oneOf(dialect.gaps, bait), { minLength: 1, maxLength: 2 }).map((parts) => parts.join(''));

  function spellToken(token) {
    if (token === 'STRING') return oneOf(dialect.strings, bait);
    if (token === 'ALIAS')
      return oneOf(
        dialect.names,
        bait.map((text) => `a${text}z`),
      );
    const name = /^<(\w+)>$/.exec(token)?.[1];
    if (name === undefined) return anyCase(token);
    return fc.oneof(anyCase(name), oneOf(dialect.names, dialect.namesKeepCase ? fc.constant(name) : anyCase(name)));
  }
  const spell = (template) =>
    fc.tuple(gap, ...template.split(' ').flatMap((token) => [spellToken(token), gap])).map((parts) => parts.join(''));
  const forAll = (template, check) => fc.assert(fc.asyncProperty(spell(template), check), { seed: 2025, numRuns: 100 });

  test.each([...HONEST, ...dialect.honest])('every spelling is accepted: %s', (template) =>
    forAll(template, async (sql) => {
      await expect((async () => void (await dialect.guard(sql)))()).resolves.toBeUndefined();
      await dialect.run?.(sql);
    }),
  );

  test.each([...HOSTILE, ...dialect.hostile])('every spelling is refused: %s', (template) =>
    forAll(template, async (sql) => {
      await expect((async () => dialect.guard(sql))()).rejects.toBeInstanceOf(Refusal);
    }),
  );
}
