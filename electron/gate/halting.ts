import { Refusal } from '../../servers/kit/problem.ts';
import type { Gatepost } from './request.ts';
import type { Decision } from './rule.ts';

/** A token's subject, such as `auth0|42`, may hold what a shell acts on. */
const asOperand = (text: string): string =>
  /^\w[\w.@:-]*$/.test(text) ? text : `-- '${text.replaceAll("'", "'\\''")}'`;

/** Halts the session where a denial calls for that, and gives the refusal to throw. */
export function enforceHalt(
  { session, tenant, standing, recorder, now }: Gatepost,
  { rule, reason, halts }: Decision,
): Refusal {
  const standingHalt = standing.halt(now());
  const lapsing = standingHalt !== undefined && standingHalt.lapses !== null;
  // A halt for rate lapses only after a quiet minute, and gives way to one for a graver cause.
  if (lapsing) standing.setHalt(standingHalt, now(), true);
  const { holder } = standing;
  const wayOut = `The user can resume it, in the window or with: gatehouse resume ${asOperand(holder)}`;
  if (!halts) return new Refusal(rule, standingHalt ? `${reason} ${wayOut}` : reason);

  if (!standingHalt || lapsing) {
    standing.setHalt({ rule, reason }, now(), halts === 'until-quiet');
    recorder.event({ kind: 'halt', session, tenant, holder, rule, reason });
    recorder.event({ kind: 'alert', session, tenant, rule, reason: `A session was halted. ${reason}` });
  }
  return new Refusal(rule, `${reason} The session is halted. ${wayOut}`);
}
