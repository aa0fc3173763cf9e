import type Database from 'better-sqlite3';

type Step = [address: number, opcode: string, p1: number, rootPage: number, database: number, p4: string];

/** What a statement opens: tables and indexes by root page, and virtual tables by their address in memory. */
export type Opened = { pages: number[]; virtual: string[] };

/** No table of the main database starts here. */
const ELSEWHERE = -1;

export function openedBy(db: Database.Database, sql: string, values: object = {}): Opened {
  const steps = db.prepare<[object], Step>(`EXPLAIN ${sql}`).raw().all(values);
  const reads = steps.filter(([, opcode]) => opcode === 'OpenRead' || opcode === 'ReopenIdx');
  return {
    pages: reads.map(([, , , page, database]) => (database === 0 ? page : ELSEWHERE)),
    virtual: steps.flatMap((step) => (step[1] === 'VOpen' ? step[5] : [])),
  };
}
