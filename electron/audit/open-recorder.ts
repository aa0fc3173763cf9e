import { setImmediate as breathe } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { Failure, messageOf } from '../../servers/kit/problem.ts';
import { chainOf } from './chain.ts';
import { deliveredThrough } from './forward/destinations.ts';
import { keepArgs, keepName, keepValue } from './keep.ts';
import { openRecord } from './record.ts';
import type { Recorder } from './recorder.ts';
import { pruneSome } from './retention.ts';
import { ensureSigningKey } from './signing.ts';
import { enrolWriter } from './writers.ts';

const UNSIGNED_MS = 60_000;
const PRUNE_EVERY_MS = 3_600_000;
const POLICY_CHARS = 100_000;

function unwritable(error: unknown): Failure {
  const full = error instanceof Database.SqliteError && error.code === 'SQLITE_FULL';
  const cause = full ? 'the disk is full. Free some space' : `${messageOf(error)}. Check the disk and the data folder`;
  return new Failure(`Calls are refused, since the audit record cannot be written: ${cause}, then try again.`);
}

const logFailure = (error: unknown): void => console.error(messageOf(error));

export function openRecorder(home: string, now: () => number = Date.now): Recorder {
  const db = openRecord(home);
  const chain = chainOf(db, ensureSigningKey(home), now);
  const writer = enrolWriter(home);
  const append = db.transaction(chain.append);
  let unsigned: NodeJS.Timeout | undefined;

  function checkpoint(): void {
    clearTimeout(unsigned);
    unsigned = undefined;
    try {
      db.transaction(chain.checkpoint).immediate();
    } catch (error) {
      logFailure(unwritable(error));
    }
  }

  function write(kind: string, body: object, call?: number): number {
    try {
      const seq = append.immediate(kind, body, call);
      unsigned ??= setTimeout(checkpoint, UNSIGNED_MS).unref();
      return seq;
    } catch (error) {
      throw unwritable(error);
    }
  }

  async function prune(): Promise<void> {
    while (db.open && pruneSome(db, chain, now(), () => deliveredThrough(home))) await breathe();
  }

  const pruneUnasked = (): void => void prune().catch(logFailure);
  const pruning = setInterval(pruneUnasked, PRUNE_EVERY_MS).unref();
  pruneUnasked();

  function close(): void {
    if (!db.open) return;
    clearInterval(pruning);
    if (unsigned) checkpoint();
    writer.leave();
    db.close();
  }

  return {
    prune,
    checkpoint,
    close,
    [Symbol.dispose]: close,

    attempt: ({ session, tenant, caller, tool, args, callId }) =>
      write('attempt', {
        session: keepName(session),
        tenant: keepName(tenant),
        caller: keepName(caller),
        tool: keepName(tool),
        args: keepArgs(args),
        callId: callId && keepName(callId),
        writer: writer.id,
      }),

    outcome: (call, outcome) => void write('outcome', keepValue(outcome) as object, call),

    event(event) {
      const { kind, call, ...body } = { call: undefined, ...event };
      write(kind, keepValue(body, kind === 'policy' ? POLICY_CHARS : undefined) as object, call);
    },
  };
}
