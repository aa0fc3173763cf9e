// The app with hot reload: the page updates in place, and a change to any other code restarts it.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { bundles } from './bundles.js';
import { chromiumFlags, ensureRuntime } from './runtime.js';

/** Beside the real one, so that no later `gatehouse` starts with the looser CSP. */
const DEV_MAIN = 'dist/dev';
/** One saved file can rebuild several bundles. */
const SETTLE_MS = 600;

const server = createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const { address: host, port } = /** @type {import('node:net').AddressInfo} */ (server.address());
const nonce = randomUUID();
const page = await vite.createServer({
  html: { cspNonce: nonce },
  server: { middlewareMode: true, ws: { server, protocol: 'ws', host, clientPort: port } },
});
server.on('request', page.middlewares);

/** @type {import('node:child_process').ChildProcess | undefined} */
let app;
/** @type {NodeJS.Timeout | undefined} */
let settling;

function launch() {
  const args = [...chromiumFlags(), `${DEV_MAIN}/main.mjs`, ...process.argv.slice(2)];
  app = spawn(ensureRuntime(), args, { stdio: 'inherit', env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } });
  app.once('exit', (code) => process.exit(code ?? 0));
}

function restart() {
  clearTimeout(settling);
  settling = setTimeout(() => app?.removeAllListeners('exit').once('exit', launch).kill(), SETTLE_MS);
}

/** @type {import('esbuild').Plugin} */
const devPage = {
  name: 'dev-page',
  setup: (build) =>
    build.onResolve({ filter: /\/page-source\.ts$/ }, () => ({ path: resolve('scripts/dev-page-source.ts') })),
};

/**
 * Resolves after the first build. Each later one that succeeds restarts the app.
 * @param {import('esbuild').BuildOptions} bundle
 */
async function watch(bundle) {
  let built = false;
  /** @type {import('esbuild').Plugin} */
  const restarting = {
    name: 'restart',
    setup: (build) =>
      build.onEnd(({ errors }) => {
        if (errors.length > 0) return;
        if (built) restart();
        built = true;
        first();
      }),
  };
  let first = () => {};
  const ready = new Promise((done) => {
    first = () => done(undefined);
  });
  const context = await esbuild.context({
    ...bundle,
    sourcemap: true,
    plugins: [...(bundle.plugins ?? []), restarting],
  });
  await context.watch();
  await ready;
}

const define = { DEV_HOST: JSON.stringify(`${host}:${port}`), DEV_NONCE: JSON.stringify(nonce) };
await Promise.all(
  bundles().map((bundle) =>
    watch(
      bundle.outdir === 'dist/main'
        ? { ...bundle, outdir: DEV_MAIN, define, plugins: [...(bundle.plugins ?? []), devPage] }
        : bundle,
    ),
  ),
);
process.on('exit', () => app?.kill());
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());
launch();
