SELECT date_trunc('month', used_on)::date AS month, count(*) FILTER (WHERE reason = 'repair'), sum(qty) FROM spare_usage GROUP BY 1 ORDER BY 1 NULLS LAST
SELECT d::date, coalesce(sum(u.qty), 0) FROM generate_series(date '2025-01-01', '2025-01-31', interval '1 day') d LEFT JOIN spare_usage u ON u.used_on = d GROUP BY d
SELECT DISTINCT ON (part_id) part_id, used_on FROM spare_usage ORDER BY part_id, used_on DESC
SELECT percentile_cont(ARRAY[0.5, 0.9]) WITHIN GROUP (ORDER BY price), mode() WITHIN GROUP (ORDER BY level), rank(10) WITHIN GROUP (ORDER BY price) FROM spare_part
SELECT corr(qty, id), regr_slope(qty, id), stddev_samp(qty), bool_or(qty > 3), every(qty > 0) FROM spare_usage
SELECT reason, part_id, grouping(reason, part_id), sum(qty) FROM spare_usage GROUP BY DISTINCT GROUPING SETS (ROLLUP (reason), CUBE (reason, part_id), ())
SELECT sum(qty) OVER (w RANGE BETWEEN '7 days' PRECEDING AND CURRENT ROW EXCLUDE TIES), lag(qty, 1, 0) OVER w, ntile(4) OVER w FROM spare_usage WINDOW w AS (ORDER BY used_on)
SELECT p.code, l.* FROM spare_part p LEFT JOIN LATERAL (SELECT used_on FROM spare_usage WHERE part_id = p.id ORDER BY 1 DESC FETCH FIRST 1 ROW WITH TIES) l ON true
WITH RECURSIVE t (n) AS (VALUES (1) UNION ALL SELECT n % 5 + 1 FROM t) SEARCH DEPTH FIRST BY n SET ord CYCLE n SET looped USING path SELECT n, looped FROM t
WITH m AS MATERIALIZED (TABLE spare_usage), n AS NOT MATERIALIZED (TABLE spare_part) SELECT count(*) FROM m FULL JOIN n USING (id) AS j WHERE j.id IS DISTINCT FROM 3
SELECT attrs ->> 'bin', attrs #>> '{tags,0}', (attrs::jsonb)['min'], attrs::jsonb ? 'bin', attrs::jsonb @> '{"min":0}', attrs::jsonb @? '$.tags[*] ? (@ == "local")' FROM spare_stock
SELECT e.key, e.value, t.tag, t.n FROM spare_stock s, jsonb_each_text(s.attrs::jsonb) e, jsonb_array_elements_text(s.attrs::jsonb -> 'tags') WITH ORDINALITY t (tag, n)
SELECT r.* FROM spare_stock, jsonb_to_record(attrs::jsonb) AS r (bin text COLLATE "C", min numeric(6, 2))
SELECT jsonb_pretty(jsonb_agg(to_jsonb(p) - 'comment' ORDER BY id)), json_object_agg(code, row_to_json(p)), jsonb_path_query_array('[1,2]', '$[*]') FROM spare_part p
SELECT j.* FROM spare_stock, JSON_TABLE(attrs::jsonb, '$' AS root PASSING 1 AS x COLUMNS (bin text PATH '$.bin' DEFAULT 'none' ON EMPTY, NESTED '$.tags[*]' COLUMNS (n FOR ORDINALITY, tag text PATH '$'))) j
SELECT JSON_VALUE(attrs::jsonb, '$.min' RETURNING int DEFAULT 0 ON ERROR), JSON_QUERY(attrs::jsonb, '$.tags' WITH WRAPPER), JSON_OBJECT('a': qty ABSENT ON NULL), attrs IS JSON OBJECT, JSON_ARRAY(SELECT 1) FROM spare_stock
SELECT JSON_OBJECTAGG(code: price), JSON_ARRAYAGG(code ORDER BY id RETURNING jsonb) FILTER (WHERE id > 1), any_value(level) FROM spare_part
SELECT json_object('{a,1}'), json_object(ARRAY['a'], ARRAY['b'])
SELECT (array_agg(code ORDER BY price DESC))[1:3], string_agg(DISTINCT level, ', '), cardinality(array_agg(id)), ARRAY(SELECT 1) && ARRAY[1] FROM spare_part
SELECT extract(isodow FROM used_on), age(used_on), to_char(used_on, 'IYYY-"W"IW'), used_on::timestamp AT TIME ZONE 'UTC' AT TIME ZONE 'Asia/Tokyo', make_interval(days => qty), justify_days(interval '45' day) FROM spare_usage
SELECT date_bin('15 minutes', created_at, '2025-01-01'), (created_at, interval '1 hour') OVERLAPS (now(), localtimestamp(0)), tsrange(created_at, NULL) @> localtimestamp FROM event_log LIMIT 3
SELECT split_part(code, '-', 1), substring(code FROM '\d+'), overlay(code PLACING '*' FROM 2 FOR 1), trim(LEADING '0' FROM code), position('-' IN code), format('%s: %L', code, name), initcap(name), normalize(name, NFC) FROM spare_part
SELECT name FROM spare_part WHERE name ILIKE ANY (ARRAY['%seal%']) OR name ~* '^ball' OR name SIMILAR TO '%(fan|belt)%' ESCAPE '#' OR name ^@ 'Air' OR price BETWEEN SYMMETRIC 9 AND 1 ORDER BY name COLLATE "C" USING <
SELECT ts_rank(to_tsvector('english', name), q), ts_headline(name, q) FROM spare_part, websearch_to_tsquery('english', 'bearing or seal') q WHERE to_tsvector('english', name) @@ q
SELECT width_bucket(price, 0, 1000, 10) b, repeat('■', count(*)::int), round(avg(price)::numeric, 2), |/ 16, 2 ^ 3, @ -1 FROM spare_part GROUP BY b
SELECT v.* FROM spare_part p CROSS JOIN LATERAL (VALUES ('code', p.code), ('name', p.name)) v (attribute, value)
SELECT (p).code, (p.*)::text, ROW(p.id, p.level) IS NOT NULL, num_nulls(price, comment), md5(p::text), pg_typeof(price) FROM spare_part p
SELECT w, count(*) FROM spare_part, regexp_split_to_table(lower(name), '\s+') w GROUP BY w
(SELECT id FROM spare_part EXCEPT ALL SELECT part_id FROM spare_usage) UNION (SELECT 1 INTERSECT SELECT 1) ORDER BY 1 LIMIT ALL OFFSET 0
SELECT * FROM ONLY event_log TABLESAMPLE BERNOULLI (5) REPEATABLE (1) ORDER BY random() LIMIT 5
SELECT current_user, current_database(), current_schema, version(), now(), statement_timestamp(), current_setting('server_version')
SELECT column_name, data_type, col_description('spare_part'::regclass, ordinal_position) FROM information_schema.columns WHERE table_name = 'spare_part'
SELECT tc.table_name, kcu.column_name FROM information_schema.table_constraints tc JOIN information_schema.key_column_usage kcu USING (constraint_name)
SELECT relname, n_live_tup, pg_size_pretty(pg_relation_size(relid)), last_analyze FROM pg_stat_user_tables
SELECT n.nspname, c.relname, pg_catalog.pg_get_userbyid(c.relowner), c.reltuples::bigint FROM pg_catalog.pg_class c LEFT JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname OPERATOR(pg_catalog.~) '^public$' AND pg_catalog.pg_table_is_visible(c.oid)
SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'public' AND has_table_privilege(tablename::text, 'SELECT') IS NOT NULL AND tablename = 'spare_part'
SHOW timezone
SHOW search_path
SHOW server_version
SELECT xmlelement(name part, xmlattributes(code AS code), name), xpath('/a/text()', '<a>1</a>'), xmlserialize(content xmlforest(id) AS text) FROM spare_part
SELECT inet '10.1.2.3' << '10.0.0.0/8', 12.5::money, encode(sha256('a'), 'hex'), point(1, 2) <-> point(3, 4), int4range(1, 5) * int4range(3, 9), 1_000
SELECT count(*) "Total; all", 1 AS "update", 2 delete, $$it's; DROP$$ FROM spare_part; -- done
EXPLAIN (COSTS off, VERBOSE true, FORMAT yaml) SELECT 1
SELECT E'a\tb', E'\x01', 'tab	here', '\', U&'\00e9', 'a"b\n'
