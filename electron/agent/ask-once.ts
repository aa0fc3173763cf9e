import type { Share, Turn } from '../contract/chat.ts';
import type { TurnEvent } from '../contract/chat-events.ts';
import type { Halt } from '../contract/verdicts.ts';
import type { Host } from '../host/host.ts';
import type { Workspace } from '../host/workspace.ts';
import type { Connection } from './connection.ts';
import { identityOf } from './identity.ts';
import { notesOn } from './notes.ts';
import { playTurn } from './play-turn.ts';
import { liveTurn, newRecord } from './turn-record.ts';

export type Asking = {
  host: Host;
  workspace: Workspace;
  connect(): Connection;
  share: Share;
  signal: AbortSignal;
  emit(event: TurnEvent): void;
};

/** One unattended question, in a session of its own. Nothing of it is kept but the record, and a halt. */
export async function askOnce(text: string, asking: Asking): Promise<{ turn: Turn; halt?: Halt }> {
  const { host, workspace, connect, share, signal, emit } = asking;
  const session = workspace.session();
  const identify = (source: string): string => identityOf(workspace.granted(), source);
  const notes = (source: string): string => notesOn(host.store, identify(source)).get();
  const turn = await playTurn(
    liveTurn({ record: newRecord(0, host.now(), { text }), session, signal, save() {} }, emit),
    { host, workspace, earlier: [], notes, charts: false },
    { connect, identify, agree: async () => () => share },
  );
  const halt = session.halt();
  if (!halt) session.forget();
  return { turn, halt };
}
