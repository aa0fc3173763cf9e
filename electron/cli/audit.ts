import { once } from 'node:events';
import { Command } from 'commander';
import { Failure } from '../../servers/kit/problem.ts';
import { callAsJson, callAsText } from '../audit/call-text.ts';
import { readKeptCheckpoints } from '../audit/kept-checkpoints.ts';
import { openReader } from '../audit/reader.ts';
import { type Verification, verifyRecord } from '../audit/verify.ts';
import { counted } from '../contract/audit-words.ts';
import { dataFolder } from '../store/home.ts';
import { EXIT } from './exit.ts';
import { warn } from './warn.ts';

async function list({ json }: { json?: boolean }): Promise<void> {
  using reader = openReader(dataFolder());
  let any = false;
  for (const call of reader.calls()) {
    any = true;
    if (!process.stdout.write(`${json ? callAsJson(call) : callAsText(call)}\n`)) await once(process.stdout, 'drain');
  }
  if (!any && !json) warn(`No call is on record in ${dataFolder()}.`);
}

function report({ first, last, signed, key, vouched, damage }: Verification): string[] {
  if (damage) return [`DAMAGED at entry ${damage.seq}. ${damage.problem}`];
  if (last === 0) return [`The record in ${dataFolder()} is empty.`];
  return [
    `Intact: ${counted(last - first + 1, 'entry', 'entries')}, ${first} to ${last}.`,
    first > 1 && `Entries 1 to ${first - 1} were pruned by the retention setting.`,
    signed >= first ? `Signed through entry ${signed} by the key ${key}.` : 'No entry is signed yet.',
    vouched === null
      ? 'Only a checkpoint kept elsewhere (--checkpoint FILE) shows a rewrite by someone who has the key.'
      : `The checkpoint kept elsewhere vouches for the entries up to ${vouched}.`,
  ].filter((line) => line !== false);
}

async function verify({ checkpoint }: { checkpoint?: string }): Promise<void> {
  const found = await verifyRecord(dataFolder(), checkpoint === undefined ? [] : readKeptCheckpoints(checkpoint));
  console.log(report(found).join('\n'));
  if (found.damage) process.exitCode = EXIT.failed;
}

async function printCheckpoint(): Promise<void> {
  using reader = openReader(dataFolder());
  const checkpoint = reader.checkpoint();
  const { damage } = await verifyRecord(dataFolder());
  if (damage) throw new Failure(`The record is damaged, so its checkpoint is not worth keeping. ${damage.problem}`);
  if (!checkpoint) throw new Failure('Nothing is signed yet. Entries are signed within a minute, and at exit.');
  console.log(JSON.stringify(checkpoint));
}

export function auditCommand(): Command {
  const audit = new Command('audit').description('reads and checks the record of every call');
  audit
    .command('list')
    .description('prints one line a call, oldest first')
    .option('--json', 'as one JSON object a line')
    .action(list);
  audit
    .command('verify')
    .description('checks that the record is unaltered; exits 1 and names the first bad entry if not')
    .option('--checkpoint <file>', 'also compares it with the checkpoints kept in this file')
    .action(verify);
  audit
    .command('checkpoint')
    .description('prints the newest signed checkpoint, to keep where this user cannot change it')
    .action(printCheckpoint);
  return audit;
}
