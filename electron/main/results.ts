import { basename } from 'node:path';
import { clipboard, dialog } from 'electron';
import type { resultsContract } from '../contract/results.ts';
import { isDatabase } from '../gate/toolbox.ts';
import { exportResult } from '../results/export-result.ts';
import { heldResults } from '../results/held-results.ts';
import { explainDisk, type Job } from '../results/job.ts';
import { requireUnused } from '../results/require-unused.ts';
import { saveWhole } from '../results/save-whole.ts';
import type { Feature } from './desk.ts';

const PROGRESS_MS = 100;

export const resultsFeature: Feature<typeof resultsContract> = ({ host, workspace, chat, window, onClose }, emit) => {
  const held = heldResults(host.supervisor);
  const running = new Map<string, { cancel: AbortController; done: Promise<unknown> }>();

  function start<T>(job: string, work: (job: Job) => Promise<T>): Promise<T | undefined> {
    const cancel = new AbortController();
    let told = Number.NEGATIVE_INFINITY;
    const onProgress = (rows: number): void => {
      if (performance.now() - told < PROGRESS_MS) return;
      told = performance.now();
      emit.onProgress({ job, rows });
    };
    const done = work({ signal: cancel.signal, onProgress })
      .catch((error) => (cancel.signal.aborted ? undefined : Promise.reject(error)))
      .finally(() => running.delete(job));
    running.set(job, { cancel, done });
    return done;
  }

  async function dropAll(): Promise<void> {
    for (const { cancel } of running.values()) cancel.abort();
    await Promise.allSettled([...running.values()].map(({ done }) => done));
    await held.releaseAll();
  }
  onClose(dropAll);
  // A page that is loaded again knows nothing of what the last one held.
  window.webContents.on('did-navigate', dropAll);

  async function askWhere(name: string, extension: string): Promise<string | undefined> {
    const stem = name
      .replace(/[^\p{L}\p{N} _-]+/gu, ' ')
      .trim()
      .slice(0, 60);
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      defaultPath: `${stem || 'result'}.${extension}`,
      filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
      properties: ['showOverwriteConfirmation', 'createDirectory'],
    });
    if (canceled) return undefined;
    const databases = workspace.sources().filter(isDatabase);
    await requireUnused(
      filePath,
      databases.flatMap(({ files }) => files),
    );
    return filePath;
  }

  return {
    load: ({ job, query, limit }) =>
      start(job, async (work) => held.load(job, chat.session(query.conversation), query, work, limit)),
    sort: ({ job, id, sort }) => start(job, (work) => held.sort(job, id, sort, work)),
    export: ({ job, query, format, sort }) =>
      start(job, async (work) => {
        const path = await askWhere(`${query.source ?? ''} result`, format);
        if (path === undefined) return undefined;
        const session = chat.session(query.conversation);
        const rows = await exportResult(host.supervisor, session, { ...query, format, path, sort }, work);
        return { name: basename(path), rows };
      }),
    cancel: (job) => running.get(job)?.cancel.abort(),

    page: ({ id, from, count, columns }) => held.page(id, from, count, columns),
    cell: ({ id, row, column }) => held.cell(id, row, column),
    copy: async ({ id, area, names }) => clipboard.writeText(await held.text(id, area, names)),
    release: held.release,

    async savePng({ title, png }) {
      const path = await askWhere(title, 'png');
      if (path !== undefined) await saveWhole(host.supervisor, path, [png]).catch(explainDisk);
    },
  };
};
