import type pg from 'pg';
import type { Powers } from '../server/account-wall.ts';

const SUPERUSER = 'do anything, being a superuser';

/** Every role that the account is or can become, whether or not it inherits. Each row finishes "It can …". */
const POWERS = `
  WITH roles AS (SELECT * FROM pg_roles WHERE pg_has_role($1::name, oid, 'MEMBER')),
  schemas AS (
    SELECT oid, nspname, nspacl FROM pg_namespace n WHERE nspname !~ '^pg_(toast_)?temp_'),
  relations AS (
    SELECT c.oid, relkind FROM pg_class c
    WHERE relkind IN ('r', 'p', 'v', 'f', 'm', 'S') AND c.oid <> 'pg_settings'::regclass AND relnamespace IN (
      SELECT s.oid FROM schemas s, roles r WHERE has_schema_privilege(r.oid, s.oid, 'USAGE'))),
  granted AS (SELECT classid, objid, deptype FROM pg_shdepend
    WHERE refclassid = 'pg_authid'::regclass AND refobjid IN (SELECT oid FROM roles))
  SELECT 1 AS rank, true AS refused, can || CASE rolname WHEN $1 THEN '' ELSE format(' as %I', rolname) END AS can
    FROM roles, LATERAL (VALUES (rolsuper, '${SUPERUSER}'), (rolcreaterole, 'create roles'),
      (rolcreatedb, 'create databases'), (rolreplication, 'copy the server''s files by replication')) v (has, can)
    WHERE has
  UNION SELECT 2, refused, can FROM roles JOIN (VALUES
      ('pg_read_server_files', true, 'read the server''s files'),
      ('pg_write_server_files', true, 'write the server''s files'),
      ('pg_execute_server_program', true, 'run programs on the server'),
      ('pg_write_all_data', true, 'write to every table'),
      ('pg_signal_backend', true, 'end other users'' sessions'),
      ('pg_maintain', true, 'lock and rebuild every table'),
      ('pg_create_subscription', true, 'create subscriptions'),
      ('pg_read_all_data', false, 'read password hashes'),
      ('pg_read_all_stats', false, 'see other users'' queries')) v (role, refused, can) ON role = rolname
  UNION (SELECT DISTINCT 3, true, 'write to ' || c.oid::regclass FROM relations c, roles r
    WHERE CASE relkind WHEN 'S' THEN has_sequence_privilege(r.oid, c.oid, 'USAGE, UPDATE') WHEN 'm' THEN false
      ELSE has_table_privilege(r.oid, c.oid, 'DELETE, TRUNCATE, TRIGGER')
        OR has_any_column_privilege(r.oid, c.oid, 'INSERT, UPDATE') END
    ORDER BY 3 LIMIT 5)
  UNION (SELECT DISTINCT 3, true, 'lock or rebuild ' || c.oid::regclass FROM relations c, roles r
    WHERE CASE WHEN current_setting('server_version_num')::int >= 170000 AND relkind IN ('r', 'p', 'm')
      THEN has_table_privilege(r.oid, c.oid, 'MAINTAIN') END
    ORDER BY 3 LIMIT 5)
  UNION (SELECT 4, true, 'alter or drop what it owns' FROM granted WHERE deptype = 'o'
    AND classid NOT IN ('pg_largeobject'::regclass, 'pg_default_acl'::regclass, 'pg_user_mapping'::regclass)
    AND NOT (classid = 'pg_class'::regclass AND objid IN (SELECT oid FROM pg_class WHERE relpersistence = 't')))
  UNION SELECT 5, true, 'create schemas' FROM roles WHERE has_database_privilege(oid, current_database(), 'CREATE')
  -- Before version 15 a stock server lets everyone create objects in public.
  UNION SELECT 5, NOT (nspname = 'public' AND current_setting('server_version_num')::int < 150000 AND NOT EXISTS (
      SELECT FROM aclexplode(nspacl) WHERE privilege_type = 'CREATE' AND grantee IN (SELECT oid FROM roles))),
    format('create objects in the schema %I', nspname)
    FROM schemas s, roles r WHERE has_schema_privilege(r.oid, s.oid, 'CREATE')
  UNION SELECT 6, true, format('reach the server''s files with %I()', proname) FROM pg_proc p, roles r
    WHERE proname IN ('pg_read_file', 'pg_read_binary_file', 'pg_ls_dir', 'pg_stat_file', 'lo_import', 'lo_export',
      'pg_file_write', 'pg_file_rename', 'pg_file_unlink')
    AND proacl IS NOT NULL AND has_function_privilege(r.oid, p.oid, 'EXECUTE')
  UNION SELECT 6, true, format('create servers for %I', fdwname) FROM pg_foreign_data_wrapper w, roles r
    WHERE has_foreign_data_wrapper_privilege(r.oid, w.oid, 'USAGE')
  UNION SELECT 6, true, 'change the server''s settings' FROM granted WHERE classid = to_regclass('pg_parameter_acl')
  UNION SELECT 6, true, format('grant the role %s', roleid::regrole) FROM pg_auth_members
    WHERE admin_option AND member IN (SELECT oid FROM roles)
  -- A stock server lets everyone call a new function. A grant to this account was somebody's choice.
  UNION SELECT 7, chosen, CASE WHEN chosen THEN format('write as its owner through %s()', oid::regproc)
      ELSE 'call VOLATILE functions that run as their owner' END
    FROM (SELECT p.oid, NOT has_function_privilege('public', p.oid, 'EXECUTE') AS chosen FROM pg_proc p, roles r
      WHERE prosecdef AND provolatile = 'v' AND prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
      AND has_function_privilege(r.oid, p.oid, 'EXECUTE')) f
  UNION SELECT 8, false, 'make temporary tables' FROM roles
    WHERE has_database_privilege(oid, current_database(), 'TEMPORARY')
  UNION SELECT 9, false, 'make large objects' FROM roles WHERE has_function_privilege(oid, 'lo_create(oid)', 'EXECUTE')
  ORDER BY rank, can`;

/** So that no function or operator that someone has put in a schema can answer for the catalogs. */
export const CATALOGS_ONLY = 'SET LOCAL search_path = pg_catalog, pg_temp; SET LOCAL jit = off';

/** What an account can do besides reading. It asks the catalogs and tries nothing. Call it under `CATALOGS_ONLY`. */
export async function powersOf(client: pg.Client, user: string): Promise<Powers> {
  const { rows } = await client.query<{ refused: boolean; can: string }>(POWERS, [user]);
  if (rows.some(({ can }) => can === SUPERUSER)) return { refused: [SUPERUSER], reported: [] };
  const those = (refused: boolean): string[] => rows.flatMap((row) => (row.refused === refused ? [row.can] : []));
  return { refused: those(true), reported: those(false) };
}
