import { z } from 'zod';

export const SECURITIES = ['tls', 'starttls', 'none'] as const;

/** Where an owner's mail is synced from. The password is kept apart, as a secret. */
export const ImapAccount = z.strictObject({
  host: z.string().trim().toLowerCase().min(1).max(253),
  port: z.int().min(1).max(65535),
  security: z.enum(SECURITIES),
  user: z.string().trim().min(1).max(320),
});
export type ImapAccount = z.infer<typeof ImapAccount>;

/** What an import or a sync has done so far. */
export type IntakeReport = {
  added: number;
  /** Messages that the mailbox already held. */
  known: number;
  /** Files in a folder that are not mail. */
  ignored: number;
  broken: number;
  /** The first of the broken ones. */
  faults: { where: string; reason: string }[];
};

export const describeIntake = ({ added, known, ignored, broken }: IntakeReport): string =>
  [
    `${added.toLocaleString('en')} ${added === 1 ? 'message' : 'messages'} added`,
    known > 0 && `${known.toLocaleString('en')} already there`,
    broken > 0 && `${broken.toLocaleString('en')} could not be read`,
    ignored > 0 && `${ignored.toLocaleString('en')} other ${ignored === 1 ? 'file' : 'files'} passed over`,
  ]
    .filter(Boolean)
    .join(', ');
