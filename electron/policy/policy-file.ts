import { readFileSync, statSync } from 'node:fs';
import { z } from 'zod';
import { Failure, messageOf } from '../../servers/kit/problem.ts';
import { Policy } from '../contract/policy.ts';

export function parsePolicy(text: string, name: string): Policy {
  let json: unknown;
  try {
    json = JSON.parse(text, (key, value) => {
      // zod drops this key without a word, and a row filter that is dropped is an open door.
      if (key === '__proto__') throw new Error('"__proto__" cannot be a key');
      return value;
    });
  } catch (error) {
    throw new Failure(`${name} is not valid JSON: ${messageOf(error)}`);
  }
  const policy = Policy.safeParse(json);
  if (!policy.success) throw new Failure(`${name} is not a valid policy:\n${z.prettifyError(policy.error)}`);
  return policy.data;
}

export function readPolicy(path: string): Policy {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new Failure(`The policy file cannot be read: ${messageOf(error)}`);
  }
  return parsePolicy(new TextDecoder().decode(bytes), path);
}

export type PolicyEvents = { changed(before: Policy, after: Policy): void; broken(message: string): void };

/**
 * The policy in a file, as it is at each asking, so that a change holds from the next call.
 * A file that is broken at the start throws; one that breaks later leaves the last good policy in force.
 */
export function livePolicy(path: string, events: PolicyEvents): () => Policy {
  const stamp = (): string => {
    const stat = statSync(path, { bigint: true, throwIfNoEntry: false });
    return `${stat?.ino} ${stat?.size} ${stat?.ctimeNs}`;
  };
  let seen = stamp();
  let policy = readPolicy(path);

  return () => {
    const now = stamp();
    if (now === seen) return policy;
    seen = now;
    const before = policy;
    try {
      policy = readPolicy(path);
    } catch (error) {
      events.broken(`${messageOf(error)}\nThe last good policy stays in force.`);
    }
    if (JSON.stringify(before) !== JSON.stringify(policy)) events.changed(before, policy);
    return policy;
  };
}
