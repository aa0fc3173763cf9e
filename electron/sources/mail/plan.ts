import type { Intake, MailboxConfig } from '../../../servers/kit/protocol/mailbox.ts';
import type { Plan } from '../../supervisor/child.ts';
import type { Grants } from '../../supervisor/confinement/confinement.ts';
import { serverEntry } from '../../supervisor/installation.ts';

/** Where mail is to come from, and what the child needs to reach it. */
export type Errand = { intake: Intake; grants: Partial<Grants>; passOver?: string[] };

/** A child for one owner's folder. Only one with an errand may write there, and that one has no tools. */
export function mailPlan(owner: string, folder: string, errand?: Errand): Plan {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return {
    entry: serverEntry('mailbox'),
    packages: ['better-sqlite3'],
    grants: errand ? { ...errand.grants, write: [folder, ...(errand.grants.write ?? [])] } : { read: [folder] },
    config: { owner, folder, timeZone, intake: errand?.intake, passOver: errand?.passOver } satisfies MailboxConfig,
  };
}
