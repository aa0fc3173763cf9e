import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** The memory that a process started with `env` still uses after a collection. Its resident size also counts garbage. */
export function liveHeap(folder) {
  const [probe, report] = ['probe.cjs', 'heap.txt'].map((name) => join(folder, name));
  writeFileSync(
    probe,
    `const { renameSync, writeFileSync } = require('node:fs');
     require('node:v8').setFlagsFromString('--expose-gc');
     const collect = require('node:vm').runInNewContext('gc');
     process.on('SIGUSR2', () => {
       collect();
       const { heapUsed, external } = process.memoryUsage();
       writeFileSync(__dirname + '/heap.part', ((heapUsed + external) / 2 ** 20).toFixed(1));
       renameSync(__dirname + '/heap.part', __dirname + '/heap.txt');
     });`,
  );
  return {
    env: { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` },
    async of(pid) {
      rmSync(report, { force: true });
      process.kill(pid, 'SIGUSR2');
      while (!existsSync(report)) await sleep(20);
      return Number(readFileSync(report, 'utf8'));
    },
  };
}
