import { execSync } from 'node:child_process';

/**
 * Runs npm on this folder, even from inside `npm install -g`, whose settings a script inherits.
 * @param {string} command given to a shell, since on Windows npm is a batch file
 * @returns {string} its output
 */
export const npm = (command) =>
  execSync(`npm ${command} --global=false --location=project --prefix=. --loglevel=error`, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: 2 ** 26,
  });
