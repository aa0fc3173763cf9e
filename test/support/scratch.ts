import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A new folder, and the function that removes it. For `beforeAll`. */
export function sharedScratch() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-test-')));
  return { path, remove: () => rmSync(path, { recursive: true, force: true, maxRetries: 5 }) };
}

/** A new folder that is removed when the test ends. */
export function scratch() {
  const { path, remove } = sharedScratch();
  onTestFinished(remove);
  return path;
}
