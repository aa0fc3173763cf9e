import { expect, test } from 'vitest';
import { namesNothing, repairHint } from '../../electron/agent/repair-hint.ts';

const table = (name, ...columns) => ({ name, columns: columns.map((name) => ({ name })) });
const tables = [table('sale', 'id', 'shop_id'), table('sale_line', 'qty'), table('shop (old)', 'id', 'City')];

test.each([
  'SQLite: no such column: s.city',
  'SQLite: no such column: "city" - should this be a string literal in single-quotes?',
  'PostgreSQL: column "city" does not exist',
  'PostgreSQL: column s.city does not exist',
  "MySQL: Unknown column 's.city' in 'field list'",
])('after %s the model learns what its table has, and where the column is', (error) => {
  expect(namesNothing(error)).toBe(true);
  expect(repairHint(error, 'SELECT s.city FROM Sale s', tables)).toEqual([
    '"sale" has the columns ["id","shop_id"].',
    'A column of that name is in ["shop (old)"].',
  ]);
});

test.each([
  'SQLite: no such table: sales',
  'PostgreSQL: relation "sales" does not exist',
  "MySQL: Table 'shop.sales' doesn't exist",
])('after %s it learns the tables', (error) => {
  expect(namesNothing(error)).toBe(true);
  expect(repairHint(error, 'SELECT * FROM sales', tables)).toEqual([
    'The tables are ["sale","sale_line","shop (old)"].',
  ]);
});

test('other errors get no hint', () => {
  expect(namesNothing('SQLite: near "FORM": syntax error')).toBe(false);
});
