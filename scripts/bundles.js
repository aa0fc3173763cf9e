import { existsSync, readdirSync, readFileSync } from 'node:fs';

/** `dependencies` holds only what cannot be bundled: native addons and WebAssembly. */
const UNBUNDLED = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies);

/**
 * @param {string} source
 * @param {string} outdir
 * @returns {import('esbuild').BuildOptions}
 */
const nodeBundle = (source, outdir) => ({
  entryPoints: [`${source}/main.ts`],
  outdir,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node24',
  external: [...UNBUNDLED, 'pg-native'],
  // Bundled CommonJS libraries load Node's own modules with `require`.
  banner: {
    js: "import { createRequire as __require_from } from 'node:module'; const require = __require_from(import.meta.url);",
  },
  logLevel: 'warning',
});

/**
 * All that runs on Node. Each server has a folder to itself, which is all the code that its sandbox mounts.
 * @returns {import('esbuild').BuildOptions[]}
 */
export const bundles = () => [
  nodeBundle('electron/main', 'dist/main'),
  nodeBundle('electron/cli', 'dist/cli'),
  ...readdirSync('servers')
    .filter((name) => existsSync(`servers/${name}/main.ts`))
    .map((name) => nodeBundle(`servers/${name}`, `dist/servers/${name}`)),
  // A sandboxed preload cannot be an ES module.
  {
    entryPoints: ['electron/preload/main.ts'],
    outfile: 'dist/preload/main.cjs',
    bundle: true,
    format: 'cjs',
    external: ['electron'],
  },
];
