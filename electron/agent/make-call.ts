import type { CallOutcome, CallPart } from '../contract/chat.ts';
import type { Request, Result } from '../gate/request.ts';
import type { DatabaseSource } from '../sources/source.ts';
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
  { tool, sharing, signal }: Request,
  { told, text, verdict, source }: Result,
  databases: () => DatabaseSource[],
): Promise<Told> {
  if (source !== undefined && sharing?.(source) === 'schema') {
    // The two differ once the query has been prepared, whatever came of running it.
    if (told !== text) return { text: told, failed: false, result: 'schema' };
    if (verdict !== 'error') return { text, failed: verdict === 'deny' };
    const readable = await databases()
      .find(({ name }) => name === source)
      ?.catalog(signal)
      .catch(() => undefined);
    return { text: readable ? text : UNREADABLE, failed: true };
  }
  return {
    text: told,
    failed: verdict !== 'pass',
    result: tool === 'run_query' && verdict === 'pass' ? 'rows' : undefined,
    holds: verdict === 'deny' || SCHEMA_TOOLS.includes(tool) ? undefined : source,
  };
}

/** Takes one call through the gate, and shows it as a card. */
export async function makeCall(
  { record, session, signal, tell, save }: LiveTurn,
  { workspace }: Scene,
  request: Omit<Request, 'callId'> & Pick<CallPart, 'caller'>,
): Promise<{ id: string; result: Result }> {
  const { tool, args, caller } = request;
  // Counted within the turn: how many calls came before it can depend on rows.
  const id = `c${record.turn.position + 1}.${callsOf(record.turn).length + 1}`;
  tell({ type: 'part', part: { type: 'call', id, caller, tool, args } });
  save();
  const result = await session.call({ signal, ...request, callId: id });
  record.told[id] = await toldOf(request, result, workspace.databases);
  tell({ type: 'outcome', call: id, outcome: outcomeOf(tool, result) });
  save();
  return { id, result };
}
