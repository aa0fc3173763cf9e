import { Refusal } from '../../../servers/kit/problem.ts';
import { LOCAL_TENANT, type Policy } from '../../contract/policy.ts';
import type { PolicyView } from '../../contract/policy-editor.ts';
import { termsFor } from '../terms.ts';
import { widenings } from './widening.ts';

const RULE = 'config_update';

export function mayDo(policy: Policy, seat: string): PolicyView['may'] {
  if (seat === LOCAL_TENANT) return 'edit';
  return termsFor(policy, seat, 'window').permits('config_update') ? 'narrow' : 'read';
}

export function requireNarrowing(before: Policy, after: Policy, seat: string): void {
  const faults = seat === LOCAL_TENANT ? [] : widenings(before, after, seat);
  if (faults.length > 0) throw new Refusal(RULE, `You may only narrow your policy. This would ${faults.join(', ')}.`);
}

/** Throws unless the user of the tenant `seat` may make this edit. */
export function checkEdit(before: Policy, after: Policy, seat: string): void {
  if (mayDo(before, seat) === 'read') {
    throw new Refusal(RULE, 'The policy has the operation config_update switched off, so you cannot change it.');
  }
  requireNarrowing(before, after, seat);
}
