// Builds a copy that came as source, which has no build tools yet: from git, or from a tarball of an unbuilt checkout.
import { existsSync, lstatSync, mkdirSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { npm } from './npm.js';

/**
 * `npm install -g git+…` prepares its temporary clone with a second npm, which inherits `-g` and puts a link to that
 * clone where the package is about to be unpacked. `bundleDependencies` keeps npm from unpacking others there meanwhile.
 */
function restoreGlobalFolder() {
  const { npm_config_global: global, npm_config_global_prefix: prefix } = process.env;
  if (global !== 'true' || !prefix || !basename(process.cwd()).startsWith('git-clone')) return;
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'gatehouse');
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  unlinkSync(folder);
  mkdirSync(folder);
}

restoreGlobalFolder();
if (!existsSync('node_modules/esbuild')) {
  npm(`${existsSync('package-lock.json') ? 'ci' : 'install --no-save'} --include=dev --ignore-scripts`);
}
await import('./build.js');
