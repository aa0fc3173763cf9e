import { Failure } from '../problem.ts';

const CAUSES: Record<string, string> = {
  EACCES: 'The operating system denies access to it.',
  EPERM: 'The operating system denies access to it.',
  EROFS: 'The disk is read-only.',
  ENOSPC: 'The disk is full.',
  EDQUOT: 'The disk quota is used up.',
  EBUSY: 'Another program is using it.',
  ENAMETOOLONG: 'The name is too long. Choose a shorter one.',
  ENOENT: 'It is no longer there.',
  ENOTDIR: 'A file stands where a folder is needed.',
  EEXIST: 'Something else has taken the name.',
  EIO: 'The disk reported an error.',
};

/** Turns the file system's errors, which quote absolute paths, into failures that are fit to show. */
export async function onDisk<T>(what: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''];
    throw cause ? new Failure(`${what}. ${cause}`) : error;
  }
}
