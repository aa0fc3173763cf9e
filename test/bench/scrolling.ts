// Scrolls through 100,000 rows in the real window, and counts the renderer's long tasks. It needs a display.
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { mockModel } from '../support/mock-model.ts';
import { salesDatabase } from '../support/sales.ts';
import { sharedScratch } from '../support/scratch.ts';
import { launchWindow } from '../support/window.ts';

const ROWS = 100_000;
const FRAMES = 300;

const folder = sharedScratch();
const model = await mockModel();
const files = [salesDatabase(folder.path, ROWS)];
const { page, send, close } = await launchWindow({ home: join(folder.path, 'home'), files, env: model.env });

/** Runs in the page. Half the frames turn a wheel, and half drag the scroll bar from top to bottom. */
async function scroll(grid, frames) {
  const long = [];
  new PerformanceObserver((list) => long.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: 'longtask',
  });
  for (let frame = 1; frame <= 2 * frames; frame++) {
    grid.scrollTop = frame <= frames ? frame * 120 : ((frame - frames) / frames) * grid.scrollHeight;
    await new Promise(requestAnimationFrame);
  }
  return long;
}

try {
  await send('/sql SELECT * FROM sale');
  for (const name of ['Load all', 'Expand result']) await page.getByRole('button', { name }).click();
  await page.getByText('100,000 rows', { exact: true }).waitFor();
  await page.getByText('Loading', { exact: true }).waitFor({ state: 'detached' });
  // Found before the trace starts, since a search by role would itself be the longest task.
  const grid = await page.getByRole('grid').elementHandle();
  const devtools = await page.context().newCDPSession(page);
  const events = [];
  devtools.on('Tracing.dataCollected', ({ value }) => events.push(value));
  await devtools.send('Tracing.start', { categories: '-*,disabled-by-default-devtools.timeline' });
  const long = await grid.evaluate(scroll, FRAMES);
  await Promise.all([
    new Promise((done) => devtools.once('Tracing.tracingComplete', done)),
    devtools.send('Tracing.end'),
  ]);
  await page.getByRole('gridcell', { name: String(ROWS), exact: true }).waitFor();

  // On a busy machine a task is long by the clock while it waits for a core. Its processor time is the page's own.
  const { tid } = events.flat().find(({ args }) => args?.name === 'CrRendererMain');
  const tasks = events.flat().filter((event) => event.name === 'RunTask' && event.tid === tid && event.tdur);
  const times = tasks.map(({ tdur }) => tdur / 1000).sort((a, b) => b - a);
  const perFrame = times.reduce((sum, time) => sum + time) / (2 * FRAMES);
  console.log(`${cpus().length} x ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  console.log(`${2 * FRAMES} frames over ${ROWS} rows: ${long.length} tasks of 50 ms or more by the clock`);
  console.log(`processor time: ${perFrame.toFixed(1)} ms a frame, and ${times[0].toFixed(1)} ms for the longest task`);
} finally {
  await close();
  await model.close();
  folder.remove();
}
