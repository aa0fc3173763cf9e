import { z } from 'zod';
import { Column } from './rows.ts';

export const Sort = z.strictObject({ column: z.int().nonnegative(), descending: z.boolean() });
export type Sort = z.infer<typeof Sort>;

export const SortConfig = z.strictObject({
  /** A file in which each line is a JSON array of rows. */
  spool: z.string(),
  columns: z.array(Column),
  sort: Sort,
  scratch: z.string(),
});
export type SortConfig = z.infer<typeof SortConfig>;
