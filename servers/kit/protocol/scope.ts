import { z } from 'zod';

const Constant = z.union([z.string(), z.number(), z.boolean()]);

export const TableScope = z.strictObject({
  /** Each named column must equal its constant. */
  rows: z.record(z.string(), Constant).optional(),
  mask: z.array(z.string()).optional(),
});
export type TableScope = z.infer<typeof TableScope>;

/** The tables that exist for a tenant in one database. The key `*` admits all that are not named. */
export const Scope = z.record(z.string(), TableScope);
export type Scope = z.infer<typeof Scope>;
