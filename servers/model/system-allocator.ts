import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';

const { RTLD_NOW, RTLD_DEEPBIND } = constants.dlopen;
/** Node has no name for it. It keeps a library loaded when Node closes it for not being an addon. */
const RTLD_NODELETE = 0x1000;

function preload(library: string, flags: number): void {
  try {
    process.dlopen({ exports: {} }, library, flags | RTLD_NOW | RTLD_NODELETE);
  } catch (error) {
    if (!String(error).includes('did not self-register')) throw error;
  }
}

/**
 * On Linux, Electron replaces malloc with one that crashes at an aligned block over 1 GiB, which most models need.
 * ggml's base library both makes and frees those blocks, so it alone is bound to the C library's allocator instead.
 */
export function bindSystemAllocator(): void {
  if (process.platform !== 'linux') return;
  const build = `linux-${process.arch}`;
  const entry = createRequire(import.meta.resolve('node-llama-cpp')).resolve(`@node-llama-cpp/${build}`);
  // First, and bound as usual: C++ objects are made in one library and deleted in another.
  preload('libstdc++.so.6', 0);
  preload(join(dirname(entry), '..', 'bins', build, 'libggml-base.so'), RTLD_DEEPBIND);
}
