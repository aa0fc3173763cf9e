import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { BOUNDS } from './source-context.ts';

/** Bundles the test server into a folder of its own, as the build does with a real one. */
export function buildTestServer(folder) {
  const outfile = join(folder, 'server', 'main.mjs');
  buildSync({
    entryPoints: [join(import.meta.dirname, 'test-server/main.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
  });
  return outfile;
}

export const LABEL = { server: 'test', source: 'test', tenant: 'local' };

/** Has the child try something, and gives what came of it. */
export async function attempt(server, deed, on, { timeoutMs = BOUNDS.timeoutMs, signal } = {}) {
  const { text } = await server.call('try', { deed, on }, { bounds: { ...BOUNDS, timeoutMs }, signal });
  return JSON.parse(text);
}
