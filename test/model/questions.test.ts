import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { askOnce } from '../../electron/agent/ask-once.ts';
import { openRunner } from '../../electron/agent/built-in/runner.ts';
import { openModels } from '../../electron/agent/models.ts';
import { ensureDemo } from '../../electron/sources/demo.ts';
import { answer, calls, memorySecrets } from '../support/chat.ts';
import { scratch } from '../support/scratch.ts';
import { testWorkspace } from '../support/workspace.ts';
import { obtainModel } from './obtain.ts';
import { QUESTIONS } from './questions.ts';

const { GATEHOUSE_MODEL_URL, GATEHOUSE_TEST_MODEL } = process.env;
const PATIENCE_MS = 10 * 60_000;

const same = (a, b) => a === b || (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) < 0.01);

/** The same rows in any order. Further columns do no harm. */
const matches = (rows, known) =>
  rows.length === known.length &&
  known.every((wanted) => rows.some((row) => wanted.every((value) => row.some((cell) => same(cell, value)))));

test('a real model answers questions about the demo database', async () => {
  const demo = ensureDemo(scratch());
  const known = new Database(demo, { readonly: true });
  const { host, workspace } = testWorkspace({ db: [demo] });
  const runner = openRunner(host.supervisor);
  onTestFinished(runner.unload);
  const models = openModels({ store: host.store, secrets: memorySecrets(), runner });
  if (!GATEHOUSE_MODEL_URL) models.saveFile(GATEHOUSE_TEST_MODEL || (await obtainModel()));

  let right = 0;
  const started = performance.now();
  for (const [question, sql] of QUESTIONS) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const asking = { host, workspace, connect: models.connect, share: 'rows', signal, emit() {} };
    const { turn } = await askOnce(question, asking);
    const rows = calls(turn).findLast(({ outcome }) => outcome.result)?.outcome.result.rows ?? [];
    const isRight = turn.status === 'done' && matches(rows, known.prepare(sql).raw().all());
    right += Number(isRight);
    const steps = calls(turn).map(({ tool, args, outcome }) =>
      [tool, JSON.stringify(args), outcome.verdict === 'pass' ? '' : `-> ${outcome.text}`].join(' '),
    );
    const end = turn.trouble?.message ?? JSON.stringify(answer(turn)?.slice(0, 300) ?? turn.status);
    console.log([`${isRight ? 'right' : 'WRONG'} ${question}`, ...steps, end].join('\n      '));
  }
  const seconds = Math.round((performance.now() - started) / 1000);
  console.log(`${models.settings().active.model}: ${right} of ${QUESTIONS.length} right, in ${seconds} s`);
  // The score is a report. No right answer at all means that the loop is broken.
  expect(right).toBeGreaterThan(0);
});
