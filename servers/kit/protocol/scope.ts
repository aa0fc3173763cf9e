import { z } from 'zod';

/** What a masked column reads as, also where it holds NULL. */
export const MASK = '***';

export const Constant = z.union([
  z.string().refine((text) => !text.includes('\0') && text.isWellFormed(), 'It must be text without a NUL.'),
  // JSON rounds a longer number, which would then be someone else's id.
  z.number().refine((n) => Math.abs(n) <= Number.MAX_SAFE_INTEGER, 'Write a number this long in quotes.'),
  z.boolean(),
]);
export type Constant = z.infer<typeof Constant>;

export const TableScope = z.strictObject({
  /** Each named column must equal its constant. */
  rows: z.record(z.string(), Constant).optional(),
  mask: z.array(z.string()).optional(),
});
export type TableScope = z.infer<typeof TableScope>;

/** The tables that exist for a tenant in one database. The key `*` admits all that are not named. */
export const Scope = z.record(z.string(), TableScope);
export type Scope = z.infer<typeof Scope>;
