// Builds a copy that came as source, as from `npm install -g git+…`, where npm does not install the build tools.
import { existsSync } from 'node:fs';
import { npm } from './npm.js';

if (!existsSync('node_modules/esbuild')) {
  npm(`${existsSync('package-lock.json') ? 'ci' : 'install --no-save'} --include=dev --ignore-scripts`);
}
await import('./build.js');
