// 20 tenants make 10,000 interleaved calls on PostgreSQL, through the SDK's client.
import { strictEqual } from 'node:assert';
import { crowd } from '../support/crowd.ts';
import { gatehouse } from '../support/gatehouse.ts';
import { liveHeap } from '../support/live-heap.ts';
import { handles, megabytes } from '../support/measure.ts';
import { startPostgres } from '../support/postgres.ts';
import { descendants } from '../support/processes.ts';
import { recorded } from '../support/recorded.ts';
import { sharedScratch } from '../support/scratch.ts';

const [TENANTS, ROUNDS, EACH] = [20, 10, 50];
const folder = sharedScratch();
const heap = liveHeap(folder.path);
const postgres = await startPostgres();
const { gateway, play } = await crowd(postgres, folder.path, TENANTS, heap.env);
try {
  const samples = [];
  for (let round = 1; round <= ROUNDS; round++) {
    await play(EACH);
    const children = descendants(gateway.pid).reduce((sum, pid) => sum + megabytes(pid, 'RssAnon'), 0);
    samples.push({
      calls: round * TENANTS * EACH,
      'live heap MB': await heap.of(gateway.pid),
      'gateway MB': megabytes(gateway.pid, 'RssAnon'),
      'children MB': children,
      handles: handles(gateway.pid),
    });
  }
  console.table(samples);
  await gateway.stop();
  strictEqual(recorded(gateway.home, 'attempt').length, TENANTS * ROUNDS * EACH);
  strictEqual(
    recorded(gateway.home, 'outcome').filter(({ verdict }) => verdict === 'pass').length,
    TENANTS * ROUNDS * EACH,
  );
  strictEqual((await gatehouse(['audit', 'verify'], gateway)).code, 0);
  console.log('No tenant saw a row of another’s. Every call is on record, and the chain is whole.');
} finally {
  await gateway.stop();
  await postgres.remove();
  folder.remove();
}
