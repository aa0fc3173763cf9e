import { readFileSync } from 'node:fs';

/** The most that a process, or one below it, has held. Linux only. */
export function peakMiB(pid, { own = true } = {}) {
  const below = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  const held = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  return Math.max(own ? held : 0, ...below.map((child) => peakMiB(child)));
}
