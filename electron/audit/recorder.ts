import type { Origin, Ruling, Verdict } from '../contract/verdicts.ts';
import type { ChildEvent } from '../supervisor/supervisor.ts';

export type Attempt = {
  session: string;
  tenant: string;
  caller: string;
  /** As asked for, so it may be any text. */
  tool: string;
  /** As asked for, so they may be anything. */
  args: unknown;
  /** The call's place in its conversation. */
  callId?: string;
};

export type Outcome = {
  verdict: Exclude<Verdict, 'unknown'>;
  rule?: string;
  reason?: string;
  source?: string;
  ms: number;
  rulings: Ruling[];
  /** What made the model try it. The quote is left out, since the record keeps no content. */
  origin?: Omit<Origin, 'quote'>;
  result?: { bytes: number; rows?: number; digest: string };
};

export type AuditEvent = { session?: string; tenant?: string } & (
  | { kind: 'question'; text: string }
  | { kind: 'approval'; call: number; approved: boolean; by: string; reason: string }
  | { kind: 'halt'; holder: string; rule: string; reason: string }
  | { kind: 'resume'; holder: string; by: string }
  | { kind: 'alert'; rule: string; reason: string }
  | { kind: 'policy'; by: string; change: string }
  | { kind: 'source'; source: string; change: string }
  | ({ kind: 'child' } & ChildEvent)
  | { kind: 'provider'; provider: string; model: string; bytes: number; sources: string[] }
  | { kind: 'request'; rule: string; reason: string; peer: string; count: number }
);

/** The writing end of the record. It redacts all it is given. Each method has written when it returns, or throws a `Failure`. */
export type Recorder = {
  /** Gives the call's `seq`. */
  attempt(attempt: Attempt): number;
  outcome(call: number, outcome: Outcome): void;
  event(event: AuditEvent): void;
  close(): void;
};
