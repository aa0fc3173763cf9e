import { rmSync, writeFileSync } from 'node:fs';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { bundles } from './bundles.js';
import { notices } from './notices.js';

/** @returns {Promise<string[]>} the files that went into it */
async function buildPage() {
  const results = [await vite.build({ logLevel: 'warn' })].flat();
  const output = results.flatMap((result) => ('output' in result ? result.output : []));
  return output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
}

/** @param {esbuild.BuildOptions} bundle */
const buildBundle = async (bundle) => Object.keys((await esbuild.build({ ...bundle, metafile: true })).metafile.inputs);

rmSync('dist', { recursive: true, force: true });
const inputs = await Promise.all([...bundles().map(buildBundle), buildPage()]);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices(inputs.flat()));
