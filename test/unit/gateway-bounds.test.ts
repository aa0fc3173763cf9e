import { expect, test } from 'vitest';
import { load } from '../../electron/gateway/load.ts';
import { pace } from '../../electron/gateway/pace.ts';
import { refusalLog } from '../../electron/gateway/refusal-log.ts';
import { seats } from '../../electron/supervisor/seats.ts';

test('a flood from many senders writes a bounded number of entries, which add up', () => {
  const written = [];
  const log = refusalLog((event) => written.push(event));
  for (let i = 0; i < 50_000; i++) log.add({ rule: 'token', reason: 'No token.', peer: `peer ${i % 5000}` });
  log.flush();
  expect(written.length).toBeLessThan(130);
  expect(written.reduce((sum, { count }) => sum + count, 0)).toBe(50_000);
});

test('a subject that has used up its requests earns them back with time', () => {
  let now = 0;
  const keep = pace(() => now);
  for (let i = 0; i < 360; i++) keep('ann', 120);
  expect(() => keep('ann', 120)).toThrow('More than 360');
  keep('bob', 120);
  now += 1000;
  for (let i = 0; i < 6; i++) keep('ann', 120);
  expect(() => keep('ann', 120)).toThrow('More than 360');
});

test('requests under way are bounded for a subject and for its tenant, by their size', () => {
  const carry = load();
  const fill = (subject) => Array.from({ length: 4 }, () => carry({ subject, tenant: 'acme' }, undefined));
  const [first] = fill('a');
  expect(() => carry({ subject: 'a', tenant: 'acme' }, 10)).toThrow('This subject');
  for (const subject of ['b', 'c', 'd']) fill(subject);
  expect(() => carry({ subject: 'e', tenant: 'acme' }, 10)).toThrow('This tenant');
  carry({ subject: 'f', tenant: 'beta' }, 10);
  first[Symbol.dispose]();
  carry({ subject: 'a', tenant: 'acme' }, 10);
});

test('a child in use is never dismissed, and those who wait are seated in order', async () => {
  const room = seats({ maxChildren: 1, idleMs: 60_000 });
  const events = [];
  const [a, b, c] = ['a', 'b', 'c'].map((name) => room(() => events.push(`${name} dismissed`)));
  await a.occupy();
  const second = b.occupy().then(() => events.push('b seated'));
  const third = c.occupy().then(() => events.push('c seated'));
  await expect(room(() => {}).occupy(AbortSignal.abort())).rejects.toThrow();
  expect(events).toEqual([]);

  a.rest();
  const again = a.occupy().then(() => events.push('a seated'));
  await second;
  b.rest();
  await third;
  c.leave();
  await again;
  expect(events).toEqual(['a dismissed', 'b seated', 'b dismissed', 'c seated', 'a seated']);
});
