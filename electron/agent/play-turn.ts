import { Failure } from '../../servers/kit/problem.ts';
import type { Share, Turn, TurnEnd } from '../contract/chat.ts';
import type { Recipient } from '../contract/models.ts';
import { openCalls } from './calls.ts';
import type { Connection } from './connection.ts';
import { disclose, reflect } from './disclosure.ts';
import { converse } from './loop.ts';
import { totalTokens } from './sent.ts';
import { parseSqlCommand, type SqlCommand } from './sql-command.ts';
import { troubleOf } from './trouble.ts';
import type { LiveTurn, Scene } from './turn-record.ts';

export type Cast = {
  connect(): Connection;
  /** What a source is, whatever it is called. */
  identify(source: string): string;
  /** Settles what the model may learn of each source, by identity. Undefined cancels the turn. */
  agree(recipient: Recipient): Promise<((identity: string) => Share) | undefined>;
};

async function runSql(live: LiveTurn, scene: Scene, { identify }: Cast, { sql, source }: SqlCommand): Promise<void> {
  const names = scene.workspace.databases().map(({ name }) => name);
  if (!sql.trim()) throw new Failure('Type a query after /sql, as in: /sql SELECT 1');
  if (source === undefined && names.length > 1) {
    throw new Failure(
      `Several databases are open. Name one, as in: /sql @${names[0]} SELECT 1. They are: ${names.join(', ')}.`,
    );
  }
  // The SQL may have been copied from any earlier turn.
  reflect(live.record, [
    ...(source === undefined ? names : [source]).map(identify),
    ...scene.earlier.flatMap(({ reflects }) => reflects),
  ]);
  await openCalls(live, scene).make({
    tool: 'run_query',
    args: source === undefined ? { sql } : { sql, source },
    caller: 'user',
  });
}

async function play(live: LiveTurn, scene: Scene, cast: Cast): Promise<TurnEnd['status']> {
  const { record, session } = live;
  if (record.typed) session.said(record.turn.message.text);
  const command = parseSqlCommand(record.turn.message);
  if (command) {
    await runSql(live, scene, cast, command);
    return live.signal.aborted ? 'stopped' : 'done';
  }
  const connection = cast.connect();
  const shareOf = await cast.agree(connection.recipient);
  if (!shareOf) return 'stopped';
  const calls = openCalls(live, scene);
  await converse(live, scene, connection, disclose(record, cast.identify, shareOf), calls).finally(calls.finish);
  return live.signal.aborted ? 'stopped' : 'done';
}

/** One message of the user's, to its end. A failure is part of the turn that it gives. */
export async function playTurn(live: LiveTurn, scene: Scene, cast: Cast): Promise<Turn> {
  const { record, session, signal } = live;
  const ending = await play(live, scene, cast).then(
    (status): TurnEnd => ({ status }),
    (error): TurnEnd => (signal.aborted ? { status: 'stopped' } : { status: 'failed', trouble: troubleOf(error) }),
  );
  const [request] = record.requests;
  const sent = request && { recipient: request.recipient, tokens: totalTokens(record.requests) };
  live.tell({ type: 'end', end: { ...ending, ...sent }, halt: session.halt() });
  return record.turn;
}
