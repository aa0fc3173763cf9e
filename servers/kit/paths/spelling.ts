import { isAbsolute, join, relative, resolve, sep, win32 } from 'node:path';
import type { Grant, Reach } from '../protocol/files.ts';

type Names = Pick<Reach, 'folders' | 'userHome'>;

/** What a path's text means, before the disk is asked. */
export type Spelling =
  | { kind: 'inside'; folder: Grant; segments: string[] }
  | { kind: 'outside'; paths: string[] }
  /** The level above several folders, where only their names exist. */
  | { kind: 'top' };

/** By whole segments, so that `/data2` does not pass for `/data`. A folder is inside itself. */
export const isInside = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

export const segmentsBelow = (folder: string, path: string): string[] =>
  relative(folder, path).split(sep).filter(Boolean);

/** Of nested grants the innermost decides, as it does in the sandbox. */
export const folderOf = (folders: Grant[], path: string): Grant | undefined =>
  folders.filter((folder) => isInside(folder.path, path)).sort((a, b) => b.path.length - a.path.length)[0];

export function spell({ folders, userHome }: Names, text: string): Spelling {
  const path = text.replaceAll('\\', '/').replace(/^~(?=\/|$)/, () => userHome);
  if (isAbsolute(path)) return spellAbsolute(folders, resolve(path));
  if (win32.isAbsolute(path)) return { kind: 'outside', paths: [win32.normalize(path)] };

  const segments = path.split('/').filter((segment) => segment !== '' && segment !== '.');
  if (folders.length > 1 && segments.length === 0) return { kind: 'top' };
  const folder = folders.length === 1 ? folders[0] : folders.find(({ name }) => name === segments[0]);
  if (folder) return spellAbsolute(folders, join(folder.path, ...segments.slice(folders.length === 1 ? 0 : 1)));
  // No folder is named, so `..` could have been meant from any of them.
  const bases = folders.length > 0 ? folders.map((grant) => grant.path) : [userHome];
  const paths = segments.includes('..') ? bases.map((base) => join(base, ...segments)) : [];
  return { kind: 'outside', paths: paths.filter((candidate) => !folderOf(folders, candidate)) };
}

function spellAbsolute(folders: Grant[], path: string): Spelling {
  const real = folderOf(folders, path);
  const folder = real ?? folders.find(({ given }) => isInside(given, path));
  if (!folder) return { kind: 'outside', paths: [path] };
  return { kind: 'inside', folder, segments: segmentsBelow(real ? folder.path : folder.given, path) };
}

export function outsideOf(names: Names, texts: string[]): string[] {
  const spellings = texts.map((text) => spell(names, text));
  return [...new Set(spellings.flatMap((spelling) => (spelling.kind === 'outside' ? spelling.paths : [])))];
}

/** A name for a line of a reply. Quoted where it could otherwise pass for several lines. */
export const shown = (name: string): string => (/\p{Cc}/u.test(name) ? JSON.stringify(name) : name);
