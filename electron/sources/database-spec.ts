import { parse, resolve } from 'node:path';
import { z } from 'zod';
import type { DatabaseContext, DatabaseSource } from './source.ts';
import { sqliteSource } from './sqlite.ts';

/** A database that the user named. */
export const DatabaseSpec = z.discriminatedUnion('engine', [
  z.strictObject({ engine: z.literal('sqlite'), name: z.string(), path: z.string() }),
]);
export type DatabaseSpec = z.infer<typeof DatabaseSpec>;

export function openDatabase(spec: DatabaseSpec, context: DatabaseContext): DatabaseSource {
  return sqliteSource(spec, context);
}

/** The databases in files that were opened together. Each is named after its file's stem. */
export function specsOfFiles(paths: string[]): DatabaseSpec[] {
  return paths.map((path) => ({ engine: 'sqlite', name: parse(path).name, path: resolve(path) }));
}

/** The names of the other kinds of source. */
const RESERVED = ['files', 'system', 'mailbox'];

/** The spec, under a name that no other source has. */
export function namedApart(spec: DatabaseSpec, taken: string[]): DatabaseSpec {
  let name = spec.name;
  for (let copy = 2; [...RESERVED, ...taken].includes(name); copy++) name = `${spec.name}_${copy}`;
  return { ...spec, name };
}
