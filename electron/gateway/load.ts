import { MAX_MESSAGE_BYTES } from '../../servers/kit/protocol/call.ts';
import { Rejection } from './rejection.ts';
import type { Identity } from './tenant.ts';

/** A request weighs 1 for each of these in its body, so one bound covers both their number and their memory. */
const UNIT_BYTES = 2 ** 16;
const LIMITS = { subject: 256, tenant: 1024 };

/** Bounds the requests that are under way. Each tenant has its own share, so a flood uses up nobody else's. */
export function load(): (identity: Identity, bodyBytes: number | undefined) => Disposable {
  const carried = new Map<string, number>();
  function add(key: string, weight: number): void {
    const total = (carried.get(key) ?? 0) + weight;
    if (total === 0) carried.delete(key);
    else carried.set(key, total);
  }

  return (identity, bodyBytes = MAX_MESSAGE_BYTES) => {
    const weight = Math.max(1, Math.ceil(Math.min(bodyBytes, MAX_MESSAGE_BYTES) / UNIT_BYTES));
    const keys = (['subject', 'tenant'] as const).map((whose) => {
      const key = `${whose} ${identity[whose]}`;
      if ((carried.get(key) ?? 0) + weight <= LIMITS[whose]) return key;
      throw new Rejection(429, 'load', `This ${whose} has too many requests under way.`, { 'Retry-After': '1' });
    });
    for (const key of keys) add(key, weight);
    return {
      [Symbol.dispose]() {
        for (const key of keys) add(key, -weight);
      },
    };
  };
}
