import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL_TENANT, type Policy } from '../contract/policy.ts';
import type { Host } from '../host/host.ts';
import { describeChange } from '../policy/changes.ts';
import { livePolicy, parsePolicy, readPolicy } from '../policy/policy-file.ts';

/** `policy.json` in the data folder, where no tool can reach it. */
export type WindowPolicy = {
  path: string;
  current(): Policy;
  /** Validates, records and then writes a change. If it cannot be recorded, it is not made. */
  edit(change: (policy: Policy) => Policy): void;
};

function writeAtomically(path: string, text: string): void {
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function openWindowPolicy(host: Host): WindowPolicy {
  const path = join(host.home, 'policy.json');
  const tenant = LOCAL_TENANT;
  if (!existsSync(path)) writeAtomically(path, '{}\n');

  let editing = false;
  const current = livePolicy(path, {
    changed(before, after) {
      if (!editing) host.note({ kind: 'policy', tenant, by: 'policy.json', change: describeChange(before, after) });
    },
    broken: (reason) => host.note({ kind: 'alert', tenant, rule: 'policy', reason }),
  });

  return {
    path,
    current,
    edit(change) {
      current();
      // From the file, so that a half-finished edit by hand is reported and not overwritten.
      const before = readPolicy(path);
      const text = `${JSON.stringify(change(structuredClone(before)), null, 2)}\n`;
      const description = describeChange(before, parsePolicy(text, 'The edited policy'));
      if (description === '') return;
      host.recorder.event({ kind: 'policy', tenant, by: 'user', change: description });
      writeAtomically(path, text);
      editing = true;
      current();
      editing = false;
    },
  };
}
