import type { Confinement } from './confinement.ts';

/** For Windows, and where the operating system's sandbox does not start. */
export const nodePermissions = (why: string): Confinement => ({
  name: 'node-permissions',
  enforced: false,
  detail: `Node's permission model only, which binds neither native code nor the network. ${why}`,
  argv: ({ runtime, script }, { read, write }) => [
    runtime,
    '--permission',
    '--allow-addons',
    '--allow-worker',
    '--no-warnings',
    ...[...read, ...write].map((path) => `--allow-fs-read=${path}`),
    ...write.map((path) => `--allow-fs-write=${path}`),
    script,
  ],
});
