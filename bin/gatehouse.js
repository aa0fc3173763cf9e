#!/usr/bin/env node
// Gatehouse runs on Electron's own Node. The machine's Node only starts it.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureRuntime, requireWritable } from '../scripts/runtime.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const entry = join(root, 'dist/cli/main.mjs');
if (!existsSync(entry)) {
  // `npm pack` runs no scripts here, so a tarball may hold only the source. Stdout may be a protocol's.
  console.error('Building Gatehouse, which happens once…');
  requireWritable(root);
  const { status } = spawnSync(process.execPath, ['scripts/prepare.js'], { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(1);
}

// The IPC channel carries nothing. It closes if this launcher is killed, and the host then ends too.
const host = spawn(ensureRuntime(), [entry, ...process.argv.slice(2)], {
  stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
});
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']))
  process.on(signal, () => host.kill(signal));
host.on('exit', (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
