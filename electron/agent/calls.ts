import type { CallOutcome, CallPart } from '../contract/chat.ts';
import type { BlindAccount, Request, Result } from '../gate/request.ts';
import type { DatabaseSource } from '../sources/source.ts';
import { mayBeMisnamed, repairHint } from './repair-hint.ts';
import { callsOf, type LiveTurn, type Scene, type Told } from './turn-record.ts';

export const SCHEMA_TOOLS = ['list_tables', 'describe_table'];

/** Why a file cannot be read may quote a cell, or give a line's number. */
const UNREADABLE = 'The database could not be read. The user sees why.';

function outcomeOf(tool: string, result: Result): CallOutcome {
  const { verdict, text, ms, seq, source } = result;
  const outcome = { verdict, text, ms, seq, source };
  if (result.verdict === 'deny') return { ...outcome, rule: result.rule };
  if (result.verdict === 'error') return outcome;
  const reply = tool === 'run_query' ? { result: result.data as CallOutcome['result'] } : { data: result.data };
  return { ...outcome, ...reply, undo: result.receipt?.undo };
}

async function toldOf(
  { tool, args, sharing, signal }: Request,
  { told, verdict, source }: Result,
  databases: DatabaseSource[],
): Promise<Told> {
  const blind = source !== undefined && sharing?.(source) === 'schema';
  const holds = blind || verdict === 'deny' || SCHEMA_TOOLS.includes(tool) ? undefined : source;
  if (verdict !== 'error') {
    const result = tool === 'run_query' && verdict === 'pass' ? 'rows' : undefined;
    return { text: told, failed: verdict === 'deny', result, holds };
  }
  const misnamed = tool === 'run_query' && mayBeMisnamed(told);
  const database = blind || misnamed ? databases.find(({ name }) => name === source) : undefined;
  const catalog = await database?.catalog(signal).catch(() => undefined);
  if (blind && !catalog) return { text: UNREADABLE, failed: true };
  const hint = misnamed && catalog ? repairHint(told, (args as { sql: string }).sql, catalog) : [];
  return { text: [told, ...hint].join('\n'), failed: true, holds };
}

/** The calls of one turn. */
export type Calls = {
  /** Takes one call through the gate and shows it as a card. A query that is held back has no result yet. */
  make(request: Omit<Request, 'callId' | 'hold'> & Pick<CallPart, 'caller'>): Promise<{ id: string; result?: Result }>;
  /** Runs the queries that were held back, in order. */
  finish(): Promise<void>;
};

/**
 * Under schema only a query is prepared at once, but runs only when the model has finished. How long it takes can be
 * made to depend on any value, and would show in the time between two requests.
 */
export function openCalls({ record, session, signal, tell, save }: LiveTurn, { workspace }: Scene): Calls {
  const held: (() => Promise<unknown>)[] = [];

  return {
    async make(request) {
      const { tool, args, caller } = request;
      // Counted within the turn: how many calls came before it can depend on rows.
      const id = `c${record.turn.position + 1}.${callsOf(record.turn).length + 1}`;
      tell({ type: 'part', part: { type: 'call', id, caller, tool, args } });
      save();

      const prepared = Promise.withResolvers<undefined>();
      const hold = ({ text, columns }: BlindAccount): Promise<void> =>
        new Promise((release) => {
          record.told[id] = { text, failed: false, result: { columns } };
          held.push(() => {
            release();
            return ended;
          });
          prepared.resolve(undefined);
        });
      const ended = session.call({ signal, ...request, callId: id, hold }).then(async (result) => {
        record.told[id] ??= await toldOf(request, result, workspace.databases());
        tell({ type: 'outcome', call: id, outcome: outcomeOf(tool, result) });
        save();
        return result;
      });
      return { id, result: await Promise.race([ended, prepared.promise]) };
    },

    async finish() {
      for (const run of held.splice(0)) await run();
    },
  };
}
