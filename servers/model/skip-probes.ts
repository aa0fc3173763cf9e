import { registerHooks } from 'node:module';

const PROBE = /\/node-llama-cpp\/.*\/(testBindingBinary|detectGlibc)\.js$/;

/**
 * Before it loads its binary on Linux, node-llama-cpp searches the system's folders and tries the binary in another
 * process. Node's permission model allows neither, and neither is needed: Electron has glibc, and this is a child.
 */
export function skipProbes(): void {
  registerHooks({
    load(url, context, next) {
      const name = PROBE.exec(url)?.[1];
      if (!name) return next(url, context);
      return { format: 'module', source: `export const ${name} = async () => true;`, shortCircuit: true };
    },
  });
}
