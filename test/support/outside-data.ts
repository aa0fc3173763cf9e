import { join } from 'node:path';

/** A path in the outside test sets, or undefined where GATEHOUSE_TEST_DATA is not set. */
export const outsideData = (...parts) =>
  process.env.GATEHOUSE_TEST_DATA && join(process.env.GATEHOUSE_TEST_DATA, ...parts);
