import { describe } from 'vitest';
import { scopeSuite } from '../support/scope-suite.ts';
import { sqliteEngine } from '../support/sqlite-engine.ts';

const own = {
  analyze: 'ANALYZE',
  honest: [
    "SELECT id FROM 'orders'",
    'SELECT o.id FROM [orders] AS o NOT INDEXED, `products`p WHERE p.id = o.id',
    'SELECT x.id FROM (orders) x',
    'SELECT orders.id FROM (orders JOIN products ON products.id = product_id)',
    "SELECT id FROM products WHERE (id, '7') IN badges OR (id, '7') NOT IN main.badges AND id = 3",
    'SELECT (SELECT count(*) FROM orders), * FROM (SELECT (SELECT max(card) FROM big_orders))',
    'WITH a AS (SELECT * FROM orders), orders AS (SELECT 1 AS id) SELECT * FROM a',
    'SELECT * FROM (WITH a AS (SELECT 1), b(n) AS NOT MATERIALIZED (SELECT id FROM orders) SELECT * FROM a, b)',
    'WITH "view" AS (SELECT 1) SELECT * FROM "view", top_totals',
    'SELECT sum(id) OVER a, sum(id) OVER b FROM orders WINDOW a AS (ORDER BY id), b AS ()',
    'SELECT window.id FROM orders window WHERE window.id = 3',
    'SELECT coalesce("with", orders, (SELECT count(*) FROM orders)), coalesce(with, orders, (SELECT count(*) FROM orders)) FROM (SELECT NULL AS "with", NULL AS orders)',
    'SELECT id FROM orders WHERE note IS NOT DISTINCT FROM NULL',
    "SELECT orders.id, value FROM orders, json_each('[1, 2]') WHERE orders.id = 3",
    'SELECT id FROM customers FULL JOIN orders USING (id) WHERE id = 2 AND abs(id) > 0',
    'SELECT c.id, o.id FROM customers c FULL JOIN orders o ON o.id = c.id WHERE o.id >= 1 AND abs(o.id) > 0',
    'SELECT id FROM orders WHERE amount BETWEEN 0 AND id = 1 AND abs(id) > 0',
    'SELECT id FROM orders WHERE id = 1 IS FALSE AND abs(id) > 0',
    "SELECT id FROM orders WHERE tenant = 'ACME' AND id = '3' AND abs(id) > 0",
    'SELECT rowid FROM products',
  ],
  leaks: [
    "SELECT id FROM orders WHERE note > '' AND note < 'z' AND json_extract('{}', note)",
    // SQLite tries a condition that an index covers before it reads the row, and so before the filter.
    ...[
      "json_extract('{}', iif(amount = 666, amount, '$'))",
      "'{}' -> iif(amount = 666, '$x', '$')",
      "'a' LIKE 'a' ESCAPE iif(amount = 666, amount, 'x')",
      "CASE WHEN amount = 666 THEN (SELECT 1 LIMIT 'x') END",
    ].map((trap) => `SELECT note FROM orders WHERE amount > 100 AND ${trap}`),
    "SELECT 1 FROM orders o, json_each(iif(o.amount = 666, '{', '1')) WHERE o.amount > 100",
    'SELECT rowid FROM orders',
    'SELECT * FROM temp.orders',
    'SELECT * FROM sqlite_schema',
    'SELECT * FROM sqlite_stat1',
    'SELECT * FROM sqlite_stat4',
    'SELECT * FROM pragma_table_list',
    "SELECT * FROM pragma_table_info('salaries')",
    "SELECT 1 WHERE (1, 90000) IN 'salaries'",
  ],
  refused: [
    'PRAGMA table_list',
    'PRAGMA page_count',
    'EXPLAIN QUERY PLAN SELECT * FROM orders',
    'SELECT * FROM dbstat',
    'SELECT * FROM orders INDEXED BY orders_card',
    "SELECT rtreecheck('orders')",
    'SELECT total_changes()',
  ],
};

// These take different paths: an index on a masked column makes every read of its table sorted, behind a barrier.
describe('with an index on the masked column', () =>
  scopeSuite(sqliteEngine, { ...own, leaks: [...own.leaks, 'SELECT group_concat(id) FROM orders'] }));
describe('without one', () => scopeSuite(sqliteEngine, { ...own, after: 'DROP INDEX orders_card' }));
