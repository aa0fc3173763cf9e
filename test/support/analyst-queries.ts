import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

/** Whatever of the everyday queries the server itself runs for this account, `run` must run too. */
export async function expectNoFalseRefusal({ spec: { engine, connection }, exec }, run) {
  const text = readFileSync(join(import.meta.dirname, 'guard-cases', `analyst.${engine}.sql`), 'utf8');
  const queries = text.trim().split('\n');
  const { user, password } = connection;
  const [failed, refused] = [[], []];
  for (const sql of queries) await run(sql).catch(({ message }) => failed.push([sql, message]));
  for (const failure of failed)
    await exec(failure[0], { user, password }).then(
      () => refused.push(failure),
      () => {},
    );
  expect(refused).toEqual([]);
  // Each server lacks some of the syntax.
  expect(failed.length).toBeLessThan(queries.length / 4);
}
