import { existsSync, rmSync } from 'node:fs';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { bundles } from './bundles.js';
import { ensureRuntime } from './runtime.js';

ensureRuntime();
rmSync('dist', { recursive: true, force: true });
await Promise.all([
  ...bundles()
    .filter((bundle) => existsSync(String(bundle.entryPoints)))
    .map((bundle) => esbuild.build(bundle)),
  existsSync('vite.config.js') && vite.build({ logLevel: 'warn' }),
]);
