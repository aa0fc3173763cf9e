import { onRuntime } from './on-runtime.js';

process.exit(onRuntime(['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)]));
