import { LRUCache } from 'lru-cache';
import { Rejection } from './rejection.ts';

const MINUTE = 60_000;
const SUBJECTS_KEPT = 100_000;

/**
 * Bounds each subject's requests of any kind, since even a refused call is written to the record in full. The bound
 * lies well above the breaker's, so that the breaker speaks first.
 */
export function pace(now: () => number): (subject: string, callsPerMinute: number) => void {
  const spent = new LRUCache<string, { requests: number; at: number }>({ max: SUBJECTS_KEPT });
  return (subject, callsPerMinute) => {
    const allowance = 2 * callsPerMinute + 120;
    const at = now();
    const before = spent.get(subject) ?? { requests: 0, at };
    const requests = Math.max(0, before.requests - (Math.max(0, at - before.at) * allowance) / MINUTE) + 1;
    if (requests > allowance) {
      throw new Rejection(429, 'flood', `More than ${allowance} requests in a minute.`, { 'Retry-After': '60' });
    }
    spent.set(subject, { requests, at });
  };
}
