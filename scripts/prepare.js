// Builds a copy that came as source, which has no build tools yet: from git, or from a tarball of an unbuilt checkout.
import { existsSync } from 'node:fs';
import { npm } from './npm.js';

if (!existsSync('node_modules/esbuild')) {
  npm(`${existsSync('package-lock.json') ? 'ci' : 'install --no-save'} --include=dev --ignore-scripts`);
}
await import('./build.js');
