import { rmSync } from 'node:fs';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { bundles } from './bundles.js';
import { ensureRuntime } from './runtime.js';

ensureRuntime();
rmSync('dist', { recursive: true, force: true });
await Promise.all([...bundles().map((bundle) => esbuild.build(bundle)), vite.build({ logLevel: 'warn' })]);
