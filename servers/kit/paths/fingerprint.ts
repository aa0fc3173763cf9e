import { hash } from 'node:crypto';
import { Refusal } from '../problem.ts';

export const fingerprintOf = (...facts: unknown[]): string => hash('sha256', JSON.stringify(facts));

export function requireApproval(fingerprint: string, approved: string | undefined): void {
  if (approved === undefined) throw new Refusal('approval', 'This call needs an approval of its own, and has none.');
  if (approved !== fingerprint) {
    throw new Refusal(
      'changed',
      'The arguments or the file are not as they were approved, so nothing was done. Make the call again.',
    );
  }
}
