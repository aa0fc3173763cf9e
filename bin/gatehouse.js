#!/usr/bin/env node
// Gatehouse runs on Electron's own Node. The machine's Node only starts it.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';
import { ensureRuntime } from '../scripts/runtime.js';

const entry = fileURLToPath(new URL('../dist/cli/main.mjs', import.meta.url));
if (!existsSync(entry)) {
  console.error('Gatehouse is not built yet. Run: npm run build');
  process.exit(1);
}

// The IPC channel carries nothing. It closes if this launcher is killed, and the host then ends too.
const host = spawn(ensureRuntime(), [entry, ...process.argv.slice(2)], {
  stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
});
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']))
  process.on(signal, () => host.kill(signal));
host.on('exit', (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
