// A million rows to a file, through the gate and the sandbox, beside the sqlite3 shell. Linux only: it reads /proc.
import { execFileSync } from 'node:child_process';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { openHost } from '../../electron/host/host.ts';
import { exportResult } from '../../electron/results/export-result.ts';
import { specsOfFiles } from '../../electron/sources/database-spec.ts';
import { peakMiB } from '../support/peak-memory.ts';
import { salesDatabase } from '../support/sales.ts';
import { sharedScratch } from '../support/scratch.ts';

const ROWS = 1_000_000;
const ROUNDS = 3;
const SQL = 'SELECT * FROM sale';

const folder = sharedScratch();
const database = salesDatabase(folder.path, ROWS);
const host = openHost({ home: join(folder.path, 'home') });
const sources = () => ({ databases: specsOfFiles([database]), folders: [], system: false });
const session = host.workspace({ tenant: 'local', surface: 'window', policy: () => ({}), sources }).session();

function shell() {
  const started = performance.now();
  execFileSync('sqlite3', ['-csv', '-header', database, `.once ${join(folder.path, 'shell.csv')}`, SQL]);
  return (performance.now() - started) / 1000;
}

async function ours(format, sql = SQL) {
  const stalls = monitorEventLoopDelay();
  const peak = { host: 0, child: 0 };
  let batches = 0;
  function onProgress() {
    if (batches++ % 50 !== 0) return;
    peak.host = Math.max(peak.host, process.memoryUsage.rss() / 2 ** 20);
    peak.child = peakMiB(process.pid, { own: false });
  }
  const started = performance.now();
  stalls.enable();
  const job = { signal: new AbortController().signal, onProgress };
  const rows = await exportResult(host.supervisor, session, { sql, format, path: join(folder.path, 'ours') }, job);
  stalls.disable();
  const seconds = (performance.now() - started) / 1000;
  const memory = `host ${peak.host.toFixed(0)} MiB, child ${peak.child.toFixed(0)} MiB`;
  const line = `${format}: ${rows} rows in ${seconds.toFixed(2)} s, ${memory}, longest stall ${(stalls.max / 1e6).toFixed(0)} ms`;
  return { seconds, line };
}

try {
  console.log(`${cpus().length} x ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  const ratios = [];
  for (let round = 0; round < ROUNDS; round++) {
    const theirs = shell();
    const { seconds, line } = await ours('csv');
    console.log(`${line}; the shell ${theirs.toFixed(2)} s`);
    ratios.push(seconds / theirs);
  }
  const median = ratios.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)];
  console.log(`csv: ${median.toFixed(2)} times the sqlite3 shell (target: at most 3)`);
  console.log((await ours('csv', 'SELECT sale.* FROM shop, sale')).line);
  for (const format of ['json', 'xlsx']) console.log((await ours(format)).line);
} finally {
  await host.close();
  folder.remove();
}
