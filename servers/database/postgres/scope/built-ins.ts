import { wordSet } from '../../word-set.ts';

const JSON_AND_JSONB = `
  agg agg_strict array_elements array_elements_text array_length build_array build_object each each_text extract_path
  extract_path_text object object_agg object_keys populate_record populate_recordset strip_nulls to_record to_recordset typeof`;

/** The built-in functions that a tenant may call. None reads a table or a catalog, or takes or gives a reg* type. */
export const FUNCTIONS = wordSet(`
  count sum avg min max any_value array_agg string_agg bool_and bool_or every bit_and bit_or bit_xor range_agg xmlagg
  stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop covar_samp mode percentile_cont percentile_disc
  regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy
  row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value

  abs cbrt ceil ceiling degrees div exp factorial floor gcd lcm ln log log10 min_scale mod pi pow power radians random
  round scale sign sqrt trim_scale trunc width_bucket acos asin atan atan2 cos cot sin tan acosd asind atand atan2d cosd
  cotd sind tand sinh cosh tanh asinh acosh atanh num_nulls num_nonnulls

  ascii bit_length btrim casefold char_length character_length chr concat concat_ws format initcap is_normalized left
  length like_escape lower lpad ltrim md5 normalize octet_length overlay position quote_ident quote_literal
  quote_nullable regexp_count regexp_instr regexp_like regexp_match regexp_matches regexp_replace regexp_split_to_array
  regexp_split_to_table regexp_substr repeat replace reverse right rpad rtrim similar_escape similar_to_escape
  split_part starts_with string_to_array string_to_table strpos substr substring to_hex translate unistr upper
  bit_count convert_from convert_to decode encode get_bit get_byte sha224 sha256 sha384 sha512 gen_random_uuid

  age clock_timestamp date_add date_bin date_part date_subtract date_trunc extract isfinite justify_days justify_hours
  justify_interval make_date make_interval make_time make_timestamp make_timestamptz now overlaps statement_timestamp
  timezone to_char to_date to_number to_timestamp transaction_timestamp
  date text bool int2 int4 int8 float4 float8 timestamptz

  array_append array_cat array_dims array_fill array_length array_lower array_ndims array_position array_positions
  array_prepend array_remove array_replace array_reverse array_sort array_to_string array_upper cardinality
  generate_series generate_subscripts trim_array unnest enum_first enum_last enum_range
  daterange int4range int8range numrange tsrange tstzrange isempty lower_inc upper_inc lower_inf upper_inf range_merge
  abbrev broadcast family host masklen netmask network point

  ${JSON_AND_JSONB.replace(/\w+/g, 'json_$& jsonb_$&')}
  array_to_json row_to_json to_json to_jsonb jsonb_insert jsonb_pretty jsonb_set jsonb_set_lax jsonb_exists
  jsonb_path_exists jsonb_path_match jsonb_path_query jsonb_path_query_array jsonb_path_query_first
  json json_value json_query json_exists json_array json_arrayagg json_scalar json_serialize xpath xpath_exists xmlexists
  to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery ts_rank ts_rank_cd ts_headline setweight
  current_schema current_database version pg_size_pretty`);

/** The built-in types that a tenant may name. A reg* type or a table's row type would tell what exists. */
export const TYPES = wordSet(`
  bool int2 int4 int8 numeric float4 float8 money text varchar bpchar char name bytea bit varbit uuid json jsonb jsonpath
  xml date time timetz timestamp timestamptz interval inet cidr macaddr macaddr8 tsvector tsquery
  point line lseg box path polygon circle int4range int8range numrange daterange tsrange tstzrange
  int4multirange int8multirange nummultirange datemultirange tsmultirange tstzmultirange`);
