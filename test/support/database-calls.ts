import { BOUNDS } from './source-context.ts';

export const callTool = (source, tool, args, { signal, ...bounds } = {}) =>
  source.call({ tool, args }, { bounds: { ...BOUNDS, ...bounds }, signal });

/** `options` holds a signal, and the bounds that differ from the default. */
export const query = (source, sql, options) => callTool(source, 'run_query', { sql }, options);

export const rowsOf = async (source, sql, options) => (await query(source, sql, options)).data.rows;
