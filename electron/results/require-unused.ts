import { stat } from 'node:fs/promises';
import { Failure } from '../../servers/kit/problem.ts';

const identity = (path: string): Promise<string | undefined> =>
  stat(path, { bigint: true }).then(
    ({ dev, ino }) => `${dev}:${ino}`,
    () => undefined,
  );

/** A result saved over the spreadsheet or database that it came from would destroy the rest of that file. */
export async function requireUnused(path: string, sourceFiles: string[]): Promise<void> {
  const [target, ...used] = await Promise.all([path, ...sourceFiles].map(identity));
  if (target !== undefined && used.includes(target)) {
    throw new Failure('That file is open as a source, and Gatehouse never changes one. Choose another name.');
  }
}
