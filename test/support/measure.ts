import { readdirSync, readFileSync } from 'node:fs';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function milliseconds(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The median of what each contender gives. They take turns, so that a busy moment of the machine hits all alike. */
export async function inTurns(rounds, contenders) {
  const samples = Object.keys(contenders).map((name) => [name, []]);
  for (let round = 0; round < rounds; round++)
    for (const [name, values] of samples) values.push(await contenders[name]());
  return Object.fromEntries(samples.map(([name, values]) => [name, median(values)]));
}

const figure = (value) => (Number.isInteger(value) ? String(value) : value.toPrecision(3));

/** Prints a ratio beside its target. */
export function compare(measure, ours, theirs, unit, target) {
  const ratio = ours / theirs;
  const verdict = ratio <= target ? 'holds' : 'MISSED';
  console.log(
    `${measure.padEnd(44)} ${ratio.toFixed(2)} × (${figure(ours)} / ${figure(theirs)} ${unit}); at most ${target}: ${verdict}`,
  );
}

/** Linux only. `VmRSS` is a process's memory now, and `VmHWM` its peak. */
export const megabytes = (pid, field = 'VmRSS') =>
  Math.round(Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024);

export const handles = (pid) => readdirSync(`/proc/${pid}/fd`).length;
