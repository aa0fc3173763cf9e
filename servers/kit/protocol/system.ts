import { z } from 'zod';
import { Reach } from './files.ts';

export const PROGRAMS = ['ls', 'cat', 'grep', 'head', 'wc'] as const;
export type Program = (typeof PROGRAMS)[number];

export const SystemConfig = z.object({
  reach: Reach,
  /** The absolute path of each program that may run. */
  programs: z.partialRecord(z.enum(PROGRAMS), z.string()),
  /** The absolute path of `prlimit`, which caps a program's memory. macOS has nothing like it. */
  limiter: z.string().optional(),
  /** Facts as the host sees them, by label. From inside, a child would describe its sandbox. */
  machine: z.record(z.string(), z.string()),
});
export type SystemConfig = z.infer<typeof SystemConfig>;
