// Long tasks in the renderer while a long reply streams, against a control that shows that they would be seen.
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../support/mock-model.ts';
import { sharedScratch } from '../support/scratch.ts';
import { launchWindow } from '../support/window.ts';

const PIECE_CHARS = 16;
const PIECE_MS = 4;

const table = (rows) =>
  [
    '| part | used | cost |',
    '|---|--:|--:|',
    ...Array.from({ length: rows }, (_, n) => `| BRG-${n} | ${n * 7} | **${n}.50** |`),
  ].join('\n');
const section = (n) =>
  `## Line ${n}\n\n${'Bearings **wear** faster on the `Press` line than elsewhere. '.repeat(6)}\n\n- one\n- two\n\n${table(8)}\n\n\`\`\`sql\nSELECT ${n}\n\`\`\``;
const REPLIES = {
  'mixed Markdown': Array.from({ length: 40 }, (_, n) => section(n)).join('\n\n'),
  'one table of 200 rows': table(200),
};

let reply = '';
const model = await listen(async (_request, response) => {
  const send = (delta, finish_reason = null) =>
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (let at = 0; at < reply.length; at += PIECE_CHARS) {
    send({ content: reply.slice(at, at + PIECE_CHARS) });
    await sleep(PIECE_MS);
  }
  send({}, 'stop');
  response.end('data: [DONE]\n\n');
});

const home = sharedScratch();
const w = await launchWindow({ home: home.path, env: { GATEHOUSE_MODEL_URL: `${model.origin}/v1` } });
const devtools = await w.page.context().newCDPSession(w.page);

/** The processor time of each task of the page's thread. Unlike time on the clock, other programs do not add to it. */
async function tasksDuring(work) {
  const events = [];
  const collect = ({ value }) => events.push(...value);
  devtools.on('Tracing.dataCollected', collect);
  await devtools.send('Tracing.start', { categories: '-*,disabled-by-default-devtools.timeline' });
  await work();
  const complete = new Promise((done) => devtools.once('Tracing.tracingComplete', done));
  await devtools.send('Tracing.end');
  await complete;
  devtools.off('Tracing.dataCollected', collect);
  const page = events.find(({ args }) => args?.name === 'CrRendererMain');
  return events
    .filter(({ name, pid, tid }) => name === 'RunTask' && pid === page.pid && tid === page.tid)
    .map(({ tdur = 0 }) => tdur / 1000);
}

function report(name, tasks) {
  const longest = tasks.reduce((most, ms) => Math.max(most, ms), 0);
  console.log(
    `${name}: ${tasks.filter((ms) => ms > 50).length} of ${tasks.length} tasks over 50 ms, the longest ${longest.toFixed(0)} ms`,
  );
}

try {
  for (const [name, text] of Object.entries(REPLIES)) {
    reply = text;
    await w.newConversation();
    await w.page.getByRole('textbox', { name: 'Message' }).fill(name);
    const tasks = await tasksDuring(async () => {
      await w.page.keyboard.press('Enter');
      // By class, since a search by role would itself be the longest task.
      await w.page.waitForFunction(() => document.querySelector('.turn-foot'), null, { polling: 250, timeout: 0 });
    });
    report(`${name}, ${text.length} characters in ${Math.ceil(text.length / PIECE_CHARS)} pieces`, tasks);
  }
  const busy = () => Array.from({ length: 500_000 }, Math.random).sort().length;
  report(
    'control, a sort that blocks',
    await tasksDuring(() => w.page.evaluate(`new Promise((done) => setTimeout(() => done((${busy})())))`)),
  );
} finally {
  await w.close();
  await model.close();
  home.remove();
}
