import { hash } from 'node:crypto';
import type { SourceSet } from '../host/open-sources.ts';

/** What a source is. Another file of the same name, or one more folder, is another source to the user's choices. */
export function identityOf({ databases, folders, mailbox }: SourceSet, name: string): string {
  const database = databases.find((spec) => spec.name === name);
  const what = database ?? (name === 'mailbox' ? mailbox : folders.map(({ path }) => path).toSorted());
  return hash('sha256', JSON.stringify([name, what], sortedKeys)).slice(0, 32);
}

const sortedKeys = (_key: string, value: unknown): unknown =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
    : value;
