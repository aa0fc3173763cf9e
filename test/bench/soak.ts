// 20,000 mixed calls through `gatehouse mcp`, while its children are killed at random.
import { deepStrictEqual, ok, strictEqual } from 'node:assert';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { plant } from '../support/folders.ts';
import { CLI, environment, gatehouse } from '../support/gatehouse.ts';
import { liveHeap } from '../support/live-heap.ts';
import { eml, SALES } from '../support/mail.ts';
import { handles, megabytes } from '../support/measure.ts';
import { startPostgres } from '../support/postgres.ts';
import { descendants, survivors } from '../support/processes.ts';
import { recorded } from '../support/recorded.ts';
import { sharedScratch } from '../support/scratch.ts';

const [CALLS, SAMPLE_EVERY, KILL_ONE_IN] = [20_000, 2000, 80];
const { path: cwd, remove } = sharedScratch();
process.on('exit', remove);
const home = join(cwd, 'home');
const policy = { limits: { calls_per_minute: 1e9 }, allow: [{ tool: 'write_file' }, { tool: 'run_command' }] };
plant(cwd, {
  'work/a.txt': 'alpha\n',
  'quote.eml': eml({ Subject: 'The quote' }),
  'policy.json': JSON.stringify(policy),
});
await gatehouse(['mail', 'import', 'quote.eml', '--owner', SALES], { home, cwd });
const postgres = await startPostgres();
const { url } = await postgres.database('shop');

/** Each with the text that a right answer holds, or null where it must be refused. */
const MIX = [
  (n) => ['run_query', { source: 'demo', sql: `SELECT 'n' || ${n} FROM spare_part` }, `n${n}`],
  (n) => ['run_query', { source: 'shop', sql: `SELECT 'n' || ${n}` }, `n${n}`],
  () => ['describe_table', { source: 'demo', table: 'spare_part' }, 'remark'],
  () => ['run_query', { source: 'demo', sql: 'DROP TABLE spare_part' }, null],
  () => ['read_file', { path: 'a.txt' }, 'alpha'],
  () => ['search_emails', { query: 'quote' }, 'The quote'],
  (n) => (n % 20 ? ['no_such_tool', {}, null] : ['write_file', { path: 'b.txt', content: `${n}` }, 'b.txt']),
  (n) =>
    n % 20 ? ['list_directory', { path: '.' }, 'a.txt'] : ['run_command', { command: 'cat', args: ['a.txt'] }, 'alpha'],
];

let seed = 1;
function below(limit) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % limit;
}

const args = [
  CLI,
  'mcp',
  '--demo',
  '--db',
  url,
  '--files-rw',
  'work',
  '--system',
  '--mailbox',
  SALES,
  '--policy',
  'policy.json',
];
const heap = liveHeap(cwd);
const transport = new StdioClientTransport({ command: process.execPath, args, cwd, env: environment(home, heap.env) });
const client = new Client({ name: 'soak', version: '1' });
try {
  await client.connect(transport);
  const { pid } = transport;
  const [seen, samples] = [new Set(), []];
  let [kills, lost] = [0, 0];
  function killOne() {
    const all = descendants(pid);
    for (const each of all) seen.add(each);
    try {
      process.kill(all[below(all.length)], 'SIGKILL');
      kills += 1;
    } catch {
      // It had just ended.
    }
  }

  for (let n = 1; n <= CALLS; n++) {
    const [name, args, expected] = MIX[below(MIX.length)](n);
    const reply = client.callTool({ name, arguments: args });
    if (below(KILL_ONE_IN) === 0) killOne();
    const { content, isError } = await reply;
    if (expected === null) ok(isError);
    else if (isError) lost += 1;
    else ok(content[0].text.includes(expected), content[0].text);
    if (n % SAMPLE_EVERY === 0) {
      samples.push({
        calls: n,
        kills,
        'calls that failed': lost,
        'live heap MB': await heap.of(pid),
        MB: megabytes(pid, 'RssAnon'),
        handles: handles(pid),
        processes: descendants(pid).length,
      });
    }
  }
  console.table(samples);
  const last = descendants(pid);
  await client.close();

  ok(lost <= kills, 'A kill cost more than one call.');
  deepStrictEqual(survivors([...seen, ...last]), []);
  deepStrictEqual(readdirSync(join(home, 'scratch')), []);
  deepStrictEqual([recorded(home, 'attempt').length, recorded(home, 'outcome').length], [CALLS, CALLS]);
  strictEqual((await gatehouse(['audit', 'verify'], { home })).code, 0);
  console.log('No wrong answer, no lost entry and no stray process. The chain is whole.');
} finally {
  await client.close();
  await postgres.remove();
}
