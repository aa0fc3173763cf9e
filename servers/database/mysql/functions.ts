import { wordSet } from '../word-set.ts';

/** Keywords and types that a bracket may follow. */
const SYNTAX = `
  against all and any array as between binary both by case char character columns cube datetime dec decimal distinct
  distinctrow div double else enum escape except exists float for from group having high_priority in index int integer intersect
  interval join key leading like mediumint bigint smallint tinyint nchar not numeric nvarchar of on or over partition regexp
  rlike rollup row set some sql_big_result sql_buffer_result sql_cache sql_calc_found_rows sql_no_cache sql_small_result
  straight_join text then to trailing union using values varbinary varchar when where xor bit blob precision real
  varying vector`;

const AGGREGATES = `
  any_value avg bit_and bit_or bit_xor count cume_dist dense_rank first_value group_concat grouping json_arrayagg json_objectagg
  lag last_value lead max median min nth_value ntile percent_rank percentile_cont percentile_disc rank row_number std stddev
  stddev_pop stddev_samp sum var_pop var_samp variance`;

const NUMBERS = `
  abs acos asin atan atan2 bit_count ceil ceiling conv cos cot crc32 crc32c degrees exp floor ln log log10 log2 mod pi pow power
  radians rand round sign sin sqrt tan trunc truncate`;

const TEXT = `
  ascii bin bit_length char_length character_length charset chr coercibility collation concat concat_ws elt export_set
  extractvalue field find_in_set format format_bytes format_pico_time from_base64 hex insert instr lcase left length lengthb locate
  lower lpad ltrim make_set mid natural_sort_key oct octet_length ord position quote regexp_instr regexp_like regexp_replace
  regexp_substr repeat replace reverse right rpad rtrim sformat soundex space strcmp substr substring substring_index to_base64
  to_char to_number trim ucase unhex updatexml upper weight_string`;

const TIMES = `
  add_months adddate addtime convert_tz curdate current_date current_time current_timestamp curtime date date_add date_format
  date_sub datediff day dayname dayofmonth dayofweek dayofyear extract from_days from_unixtime get_format hour last_day localtime
  localtimestamp makedate maketime microsecond minute month monthname months_between now period_add period_diff quarter
  sec_to_time second str_to_date subdate subtime sysdate time time_format time_to_sec timediff timestamp timestampadd
  timestampdiff to_date to_days to_seconds unix_timestamp utc_date utc_time utc_timestamp week weekday weekofyear year yearweek`;

const DOCUMENTS = `
  column_add column_check column_create column_delete column_exists column_get column_json column_list json_array
  json_array_append json_array_insert json_array_intersect json_compact json_contains json_contains_path json_depth json_detailed
  json_equals json_exists json_extract json_insert json_key_value json_keys json_length json_loose json_merge json_merge_patch
  json_merge_preserve json_normalize json_object json_object_filter_keys json_object_to_array json_overlaps json_pretty json_query
  json_quote json_remove json_replace json_schema_valid json_schema_validation_report json_search json_set json_storage_size
  json_storage_free json_table json_type json_unquote json_valid json_value`;

const OTHERS = `
  aes_decrypt aes_encrypt bin_to_uuid cast coalesce compress convert decode decode_oracle from_vector greatest if ifnull inet6_aton
  inet6_ntoa inet_aton inet_ntoa is_ipv4 is_ipv4_compat is_ipv4_mapped is_ipv6 is_uuid isnull least md5 nullif nvl nvl2
  random_bytes sha sha1 sha2 string_to_vector sys_guid to_vector uncompress uncompressed_length uuid uuid_to_bin uuid_v4 uuid_v7
  vec_distance vec_distance_cosine vec_distance_euclidean vec_fromtext vec_totext vector_dim vector_to_string version`;

const GEOMETRY = `
  geomcollection geometrycollection linestring multilinestring multipoint multipolygon point polygon mbrcontains mbrcoveredby
  mbrcovers mbrdisjoint mbrequal mbrequals mbrintersects mbroverlaps mbrtouches mbrwithin st_area st_asbinary st_asgeojson
  st_astext st_aswkb st_aswkt st_boundary st_buffer st_centroid st_collect st_contains st_convexhull st_crosses st_difference
  st_dimension st_disjoint st_distance st_distance_sphere st_endpoint st_envelope st_equals st_exteriorring st_geohash
  st_geometryfromtext st_geometryfromwkb st_geometryn st_geometrytype st_geomfromgeojson st_geomfromtext st_geomfromwkb
  st_interiorringn st_intersection st_intersects st_isclosed st_isempty st_issimple st_isvalid st_latfromgeohash st_latitude
  st_length st_linefromtext st_linestringfromtext st_longfromgeohash st_longitude st_makeenvelope st_numgeometries
  st_numinteriorrings st_numpoints st_overlaps st_pointfromgeohash st_pointfromtext st_pointn st_pointonsurface st_polyfromtext
  st_polygonfromtext st_simplify st_srid st_startpoint st_swapxy st_symdifference st_touches st_transform st_union st_within st_x st_y
  st_frechetdistance st_geomcollfromtext st_hausdorffdistance st_isring st_linefromwkb st_lineinterpolatepoint
  st_lineinterpolatepoints st_mlinefromtext st_mpointfromtext st_mpolyfromtext st_pointatdistance st_pointfromwkb st_polyfromwkb
  st_relate st_validate area asbinary astext aswkb aswkt centroid contains distance envelope geomfromtext geomfromwkb glength
  intersects pointfromtext polyfromtext polygonfromtext srid within x y`;

/**
 * Built-ins that change nothing and read no table. It has to be a list of what is allowed: any account may call a
 * loadable function, which runs native code, and the catalogs do not show it a stored function that it may not call.
 */
export const PURE_FUNCTIONS = wordSet(
  [SYNTAX, AGGREGATES, NUMBERS, TEXT, TIMES, DOCUMENTS, OTHERS, GEOMETRY].join(' '),
);

/** Harmless, but they speak of the session, of a table's definition or, as MATCH does, of all its rows. */
export const UNSCOPED_FUNCTIONS = wordSet(`
  connection_id current_role current_user database default match rownum schema session_user system_user user`);
