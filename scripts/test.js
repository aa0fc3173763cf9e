// Runs vitest on Electron's Node, the runtime that ships, under Xvfb where there is no display.
import { spawnSync } from 'node:child_process';
import { ensureRuntime } from './runtime.js';

const vitest = [ensureRuntime(), 'node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)];
const headless = process.platform === 'linux' && !process.env.DISPLAY;
const [program = '', ...args] = headless ? ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24', ...vitest] : vitest;

const { status } = spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } });
process.exit(status ?? 1);
