import { Worker } from 'node:worker_threads';
import { OUT_OF_MEMORY } from './protocol/call.ts';

const INTERVAL_MS = 25;

const WATCH = `
  const { workerData: { memoryBytes, parent } } = require('node:worker_threads');
  setInterval(() => {
    const overCap = process.memoryUsage.rss() > memoryBytes;
    if (overCap) require('node:fs').writeSync(2, ${JSON.stringify(`\n${OUT_OF_MEMORY}\n`)});
    if (overCap || process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
  }, ${INTERVAL_MS});`;

/**
 * Ends this process when it passes its memory cap or its host is gone.
 * It has its own thread, because native code such as a query can hold the main one for ever.
 */
export function startWatchdog(memoryBytes: number): void {
  new Worker(WATCH, { eval: true, workerData: { memoryBytes, parent: process.ppid } }).unref();
}
