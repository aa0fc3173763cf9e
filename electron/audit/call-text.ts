import type { AuditCall } from '../contract/audit-lines.ts';
import { durationOf, statementOf } from '../contract/audit-words.ts';
import { visible } from '../contract/visible.ts';

/** Outside the panel there are four verdicts. */
const settled = (call: AuditCall): AuditCall =>
  call.verdict === 'pending' ? { ...call, verdict: 'unknown', reason: 'The call is still running.' } : call;

const escaped = (character: string): string =>
  character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');

/** JSON on one line. `JSON.stringify` alone leaves C1 controls and bidirectional marks for a terminal to act on. */
export const safeJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escaped);

export function callAsJson(call: AuditCall): string {
  const { kind: _, ...fields } = settled(call);
  return safeJson(fields);
}

/** A made-up name is quoted, so that it cannot pose as the columns after it. */
const toolOf = ({ tool }: AuditCall): string => (/^[\w.-]+$/.test(tool) ? tool : JSON.stringify(tool));

/** One line: time, tool, verdict, duration, statement, reason. */
export function callAsText(call: AuditCall): string {
  const { time, verdict, ms, rule, reason } = settled(call);
  const duration = ms === null ? '-' : durationOf(ms);
  const columns = [time, toolOf(call).padEnd(14), verdict.toUpperCase().padEnd(7), duration.padStart(7)];
  const why = reason === null ? [] : [`# ${rule === null ? '' : `${rule}: `}${reason}`];
  return visible([...columns, statementOf(call), ...why].join('  ').trimEnd());
}
