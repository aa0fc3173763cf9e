import { join } from 'node:path';
import Database from 'better-sqlite3';

/** A database of `rows` sales, made by formula, with a few shops that they refer to. Gives its path. */
export function salesDatabase(folder, rows) {
  const path = join(folder, 'sales.sqlite');
  const db = new Database(path);
  db.exec(`
    CREATE TABLE shop (id INTEGER PRIMARY KEY, city TEXT NOT NULL UNIQUE);
    INSERT INTO shop VALUES (1, 'Oslo'), (2, 'Köln'), (3, 'Rome');
    CREATE TABLE sale (
      id INTEGER PRIMARY KEY, shop_id INTEGER NOT NULL REFERENCES shop (id),
      sold_on TEXT NOT NULL, category TEXT NOT NULL, amount REAL NOT NULL, remark TEXT
    );
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${rows})
    INSERT INTO sale SELECT i, 1 + i % 3, date('2025-01-01', (i % 365) || ' days'), 'Group ' || char(65 + i % 7),
      (i * 7919 % 100003) / 100.0, iif(i % 4 = 0, NULL, 'Order ' || i || iif(i % 10 = 1, ', by phone', ' online'))
    FROM n;
  `);
  db.close();
  return path;
}
