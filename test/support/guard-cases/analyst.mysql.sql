SELECT DATE_FORMAT(used_on, '%Y-%m') month, COUNT(*) count, SUM(qty) sum, MAX(qty) max FROM spare_usage GROUP BY month HAVING count > 1 ORDER BY sum DESC
SELECT COUNT (*), SUM (qty), AVG (qty), TRIM (MAX (reason)) FROM spare_usage
SELECT level, COALESCE(SUM(price), 0) FROM spare_part GROUP BY level WITH ROLLUP
SELECT level, SUM(price) FROM spare_part GROUP BY level WITH ROLLUP HAVING (SUM(price) > 1) LIMIT 1, 2
SELECT p.code, GROUP_CONCAT(DISTINCT u.reason ORDER BY (u.reason) DESC SEPARATOR '; ') FROM spare_part p LEFT OUTER JOIN spare_usage u ON (u.part_id = p.id) GROUP BY (p.code)
WITH RECURSIVE days (d) AS (SELECT DATE('2025-01-01') UNION ALL SELECT d + INTERVAL 1 DAY FROM days WHERE d < '2025-01-31') SELECT d, IFNULL(SUM(qty), 0) FROM days LEFT JOIN spare_usage ON used_on = d GROUP BY d
WITH first AS (SELECT part_id, MIN(used_on) day FROM spare_usage GROUP BY 1), last AS (SELECT part_id, MAX(used_on) day FROM spare_usage GROUP BY 1) SELECT part_id, TIMESTAMPDIFF(MONTH, first.day, last.day) FROM first JOIN last USING (part_id)
SELECT used_on, AVG(qty) OVER (ORDER BY used_on ROWS BETWEEN 6 PRECEDING AND CURRENT ROW), qty / NULLIF(LAG(qty, 1) OVER (PARTITION BY part_id ORDER BY used_on), 0) - 1 FROM spare_usage
SELECT used_on, SUM(qty) OVER (ORDER BY used_on RANGE BETWEEN INTERVAL 7 DAY PRECEDING AND CURRENT ROW) FROM spare_usage
SELECT * FROM (SELECT p.*, ROW_NUMBER() OVER (PARTITION BY level ORDER BY price DESC) rn FROM spare_part p) ranked WHERE rn <= 2
SELECT code, NTILE(4) OVER w, PERCENT_RANK() OVER w, CUME_DIST() OVER (w) FROM spare_part WINDOW w AS (ORDER BY price) ORDER BY 2
SELECT DISTINCT level, PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY price) OVER (PARTITION BY level), MEDIAN(price) OVER () FROM spare_part
SELECT SUM(reason = 'repair') / COUNT(*) * 100 '% repaired', SUM(CASE WHEN (qty > 2) THEN (qty) ELSE (0) END) "big ones" FROM spare_usage
SELECT CASE (level) WHEN ('A') THEN 1 END, price BETWEEN (1) AND (50), NOT(price > 3), price DIV (10), price MOD (3), -(price) FROM spare_part
SELECT DATE_SUB(used_on, INTERVAL (WEEKDAY(used_on)) DAY) week, YEARWEEK(used_on, 3), LAST_DAY(used_on), EXTRACT(YEAR_MONTH FROM used_on), QUARTER(used_on) FROM spare_usage
SELECT CONVERT_TZ(updated_at, '+00:00', '+08:00'), FROM_UNIXTIME(FLOOR(UNIX_TIMESTAMP(updated_at) / 900) * 900), SEC_TO_TIME(TIME_TO_SEC(updated_at)) FROM spare_stock
SELECT STR_TO_DATE('31.01.2025', GET_FORMAT(DATE, 'EUR')), MAKEDATE(2025, 1) + INTERVAL 1 QUARTER, CURRENT_DATE - INTERVAL 30 DAY, NOW(3), CURRENT_TIMESTAMP(6)
SELECT CAST(price AS UNSIGNED), CAST(price AS SIGNED INTEGER), CAST(price AS CHAR(10) CHARACTER SET utf8mb4), CONVERT(price, DECIMAL(8, 1)), CONVERT(name USING utf8mb4), CAST('2025-01-01' AS DATETIME(3)) FROM spare_part
SELECT SUBSTRING_INDEX(code, '-', 1) family, LPAD(id, 5, '0'), POSITION('-' IN (code)), TRIM(BOTH '0' FROM (code)), CONCAT('$', FORMAT(price, 2)), REPLACE(name, ' ', '_') FROM spare_part
SELECT name FROM spare_part WHERE name REGEXP '^(Ball|Roller)\\s' OR name NOT LIKE ('%\_%') ESCAPE '\\' OR name SOUNDS LIKE ('seal') OR BINARY name = 'x' ORDER BY FIELD(level, 'B', 'A'), name COLLATE utf8mb4_bin
SELECT attrs->>'$.bin', attrs->'$.tags[0]' FROM spare_stock WHERE 'local' MEMBER OF (attrs->'$.tags')
SELECT JSON_UNQUOTE(JSON_EXTRACT(attrs, '$.bin')), JSON_VALUE(attrs, '$.min'), JSON_LENGTH(attrs, '$.tags') FROM spare_stock WHERE JSON_CONTAINS(attrs, '"local"', '$.tags')
SELECT JSON_VALUE(attrs, '$.min' RETURNING DECIMAL(6, 2) DEFAULT '0' ON EMPTY) FROM spare_stock
SELECT t.tag, COUNT(*) FROM spare_stock s, JSON_TABLE(s.attrs, '$.tags[*]' COLUMNS (n FOR ORDINALITY, tag VARCHAR(20) PATH '$')) AS t GROUP BY t.tag
SELECT j.* FROM spare_stock s CROSS JOIN JSON_TABLE(s.attrs, '$' COLUMNS (low DOUBLE PRECISION(8, 2) PATH '$.min', r REAL(8, 2) PATH '$.min', bin CHARACTER VARYING(5) PATH '$.bin', NESTED PATH '$.tags[*]' COLUMNS (tag TEXT PATH '$'))) j
SELECT JSON_ARRAYAGG(JSON_OBJECT('code', code, 'price', price)), JSON_OBJECTAGG(code, level) FROM spare_part
SELECT p.code, l.used_on FROM spare_part p LEFT JOIN LATERAL (SELECT used_on FROM spare_usage WHERE part_id = p.id ORDER BY 1 DESC LIMIT 1) AS l ON TRUE
SELECT * FROM (VALUES ROW(1, 'a'), ROW(2, 'b')) AS v (id, label) JOIN spare_part USING (id)
WITH v (id, label) AS (VALUES (1, 'a'), (2, 'b')) SELECT * FROM v JOIN spare_part USING (id)
(SELECT code FROM spare_part ORDER BY price DESC LIMIT 3) UNION ALL (SELECT code FROM spare_part ORDER BY price LIMIT 3) ORDER BY 1
SELECT id FROM spare_part EXCEPT (SELECT part_id FROM spare_usage) UNION DISTINCT (SELECT id FROM spare_part INTERSECT SELECT part_id FROM spare_stock)
SELECT code FROM spare_part p WHERE NOT EXISTS(SELECT 1 FROM spare_usage WHERE part_id = p.id) AND price >= ALL(SELECT 1) AND id <> SOME (SELECT 2) AND (id, level) NOT IN((1, 'A'), (2, 'A'))
SELECT DISTINCT(reason), qty <=> NULL, ISNULL(reason), INTERVAL(qty, 1, 3), ELT(qty, 'a', 'b') FROM spare_usage
select `p`.`code` AS `code` from ((`fixture`.`spare_part` `p` join `fixture`.`spare_usage` `u` on((`u`.`part_id` = `p`.`id`))) left join `low_stock` `l` on((`l`.`part_id` = `p`.`id`))) where (`p`.`level` = _utf8mb4'A')
SELECT a.part_id, b.part_id, COUNT(*) FROM spare_usage a INNER JOIN spare_usage b ON a.reason = b.reason AND a.part_id < b.part_id NATURAL LEFT JOIN (SELECT 1 one) x GROUP BY 1, 2 LIMIT 10 OFFSET 2
SELECT code FROM spare_part ORDER BY price IS NULL, price DESC OFFSET 1 ROWS FETCH FIRST 3 ROWS WITH TIES
SELECT SQL_NO_CACHE SQL_CALC_FOUND_ROWS (price) * 1.19e0, .5, 5., 1e3, 0x41, b'101', N'x', 'a' 'b' FROM spare_part USE INDEX (PRIMARY) LIMIT 2
SELECT level AS `价格 等级`, price AS 价格, id AS 30d, id AS 1st_id, id 12m_total, id AS 2024_q1, id AS 7e FROM spare_part
SELECT t.30d, t.2024_q1 FROM (SELECT 1 AS 30d, 2 AS 2024_q1) t
SELECT user.status, session.value, event.date FROM (SELECT 1 status) user, (SELECT 2 value) session, (SELECT 3 date) event
SELECT qty AS share, qty * 2 next, qty value FROM spare_usage ORDER BY share
SELECT IF(GROUPING(level), 'all', level), STDDEV_SAMP(price), ANY_VALUE(name) FROM spare_part GROUP BY level WITH ROLLUP
SELECT ST_Distance_Sphere(POINT(13.4, 52.5), ST_GeomFromText('POINT(2.35 48.85)')) / 1000, ST_AsText(ST_Centroid(ST_GeomFromText('POLYGON((0 0,0 1,1 1,0 0))')))
SELECT X(GeomFromText('POINT(1 2)')), AsText(POINT(1, 2))
SELECT table_name, table_rows, ROUND((data_length + index_length) / 1024 / 1024, 1) mb FROM information_schema.TABLES WHERE table_schema = DATABASE() ORDER BY mb DESC
SELECT c.table_name, c.column_name FROM INFORMATION_SCHEMA.COLUMNS c LEFT JOIN information_schema.key_column_usage k USING (table_schema, table_name, column_name) WHERE c.column_name LIKE '%part%'
SELECT COUNT(DISTINCT part_id, reason), COUNT(ALL qty), BIT_OR(1 << qty), EXP(AVG(LN(qty))), MD5(GROUP_CONCAT(id)) FROM spare_usage # checksum
SELECT seq FROM seq_1_to_12
SELECT REGEXP_REPLACE(code, '[^0-9]', ''), REGEXP_SUBSTR(code, '[A-Z]+'), CHAR(65 USING utf8mb4), LEFT(code, 3), RIGHT (code, 3), MID(code, 2, 2) FROM spare_part ORDER BY RAND(1) LIMIT 5;
SELECT CAST(TIMESTAMP '2025-01-01 00:00:00' AS DATE), DATE'2025-01-01', TIME('10:00'), @@global.time_zone, @@session.sql_mode
SELECT @@default_week_format, @@div_precision_increment, @@group_concat_max_len
TABLE low_stock ORDER BY qty LIMIT 2
SHOW FULL TABLES WHERE Table_type = 'VIEW'
SHOW CREATE TABLE `order`
SHOW COLUMNS IN spare_part FROM fixture
SHOW TABLE STATUS LIKE 'spare%'
DESCRIBE `order`
DESCRIBE spare_part 'c%'
EXPLAIN FORMAT=TREE WITH t AS (SELECT * FROM spare_part) SELECT * FROM t
EXPLAIN ANALYZE FORMAT=TREE SELECT * FROM spare_part
EXPLAIN (SELECT 1) UNION (SELECT 2)
WITH a AS (SELECT 1 x) (SELECT * FROM a) UNION (SELECT 2)
SELECT (WITH m AS (SELECT MAX(price) p FROM spare_part) SELECT p FROM m) - price FROM spare_part
SELECT part_id, SUM(qty) FROM spare_usage GROUP BY ROLLUP (part_id)
SELECT part_id, NTH_VALUE(qty, 2) FROM FIRST RESPECT NULLS OVER (ORDER BY id) FROM spare_usage
SELECT id FROM spare_usage WHERE qty IS NOT NULL AND(qty>1)OR(qty<0)XOR(id=1)ORDER BY(id)LIMIT 3
SELECT price*1.e2, price--1 FROM spare_part
SELECT TO_CHAR(used_on, 'YYYY-MM'), ADD_MONTHS(used_on, 1), NVL(reason, '-') FROM spare_usage
