import { messageOf } from '../../servers/kit/problem.ts';
import type { Integrity } from '../contract/audit.ts';
import { verifyRecord } from './verify.ts';

const LEAST_PAUSE_MS = 2000;
/** Checking a long record again and again takes no more than a hundredth of the time. */
const PAUSE_PER_MS = 100;

export type IntegrityWatch = {
  current(): Integrity;
  /** Checks the whole record now. */
  check(): Promise<void>;
  /** Checks it once the pause since the last check has passed. */
  checkSoon(): void;
  close(): void;
};

export function watchIntegrity(home: string, changed: () => void): IntegrityWatch {
  let integrity: Integrity = { state: 'checking' };
  let running = new AbortController();
  let due: NodeJS.Timeout | undefined;
  let busy = false;
  let wanted = false;
  let pause = LEAST_PAUSE_MS;

  async function verdict(signal: AbortSignal): Promise<Integrity> {
    try {
      const { first, last, signed, damage } = await verifyRecord(home, [], signal);
      return damage ? { state: 'damaged', ...damage } : { state: 'intact', first, last, signed, checked: Date.now() };
    } catch (error) {
      return { state: 'unchecked', problem: messageOf(error) };
    }
  }

  function close(): void {
    running.abort();
    clearTimeout(due);
    due = undefined;
  }

  async function check(): Promise<void> {
    close();
    running = new AbortController();
    const { signal } = running;
    const started = performance.now();
    [busy, wanted] = [true, false];
    const found = await verdict(signal);
    if (signal.aborted) return;
    [integrity, busy] = [found, false];
    pause = Math.max(LEAST_PAUSE_MS, (performance.now() - started) * PAUSE_PER_MS);
    changed();
    if (wanted) checkSoon();
  }

  function checkSoon(): void {
    wanted = true;
    if (!busy) due ??= setTimeout(check, pause).unref();
  }

  return { current: () => integrity, check, checkSoon, close };
}
