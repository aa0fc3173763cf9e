import { Statement } from '../kit/protocol/database.ts';
import { TOOL_ARGS } from '../kit/protocol/tools.ts';
import { type Offer, taking, tool } from '../kit/server.ts';
import { catalog, describeTable, listTables } from './catalog.ts';
import type { Engine } from './engine.ts';
import { checkText } from './guard.ts';
import { runQuery, wholeResult } from './query.ts';
import { walls } from './walls.ts';

export const offer = (engine: Engine): Offer => ({
  tools: {
    list_tables: tool(TOOL_ARGS.list_tables, ({ search }, { bounds }) => listTables(engine, search, bounds)),
    describe_table: tool(TOOL_ARGS.describe_table, ({ table }, { bounds }) => describeTable(engine, table, bounds)),
    run_query: tool(TOOL_ARGS.run_query, ({ sql }, { bounds }) => runQuery(engine, checkText(sql), bounds)),
  },
  methods: {
    catalog: () => catalog(engine),
    prepare: taking(Statement, ({ sql }) => engine.prepare(checkText(sql))),
    walls: () => walls(engine),
  },
  streams: { rows: taking(Statement, ({ sql }) => wholeResult(engine, checkText(sql))) },
});
