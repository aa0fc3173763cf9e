import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';

/** The package's folder. This file is two levels below it, as source and when bundled. */
export const APP_ROOT = resolve(import.meta.dirname, '../..');

export const serverEntry = (name: string): string => join(APP_ROOT, 'dist', 'servers', name, 'main.mjs');

/** The folder of Electron itself: on macOS the bundle, which holds its frameworks. */
export function runtimeFolder(): string {
  const folder = dirname(realpathSync(process.execPath));
  return process.platform === 'darwin' ? dirname(folder) : folder;
}

/** Where Node would find an unbundled package. */
export function packageFolder(name: string): string {
  const require = createRequire(import.meta.url);
  const entry = require.resolve(name);
  const marker = join('node_modules', name);
  return entry.slice(0, entry.lastIndexOf(marker) + marker.length);
}
