import { execFileSync } from 'node:child_process';

const table = () =>
  execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,comm='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state, name]) => !state.startsWith('Z') && name !== 'ps')
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));

/** Every live process below `pid`. */
export function descendants(pid, all = table()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child.pid, ...descendants(child.pid, all)]);
}

/** Those of `pids` that still run. */
export const survivors = (pids) => table().flatMap(({ pid }) => (pids.includes(pid) ? [pid] : []));
