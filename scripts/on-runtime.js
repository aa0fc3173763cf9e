import { spawnSync } from 'node:child_process';
import { ensureRuntime } from './runtime.js';

/**
 * Runs a script on Electron's Node, the runtime that ships, under Xvfb where there is no display.
 * @param {string[]} script its path and arguments
 * @returns {number} its exit code
 */
export function onRuntime(script) {
  const command = [ensureRuntime(), ...script];
  const headless = process.platform === 'linux' && !process.env.DISPLAY;
  const [program = '', ...args] = headless ? ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24', ...command] : command;
  return spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } }).status ?? 1;
}
