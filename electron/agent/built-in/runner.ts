import { totalmem } from 'node:os';
import { pathToFileURL } from 'node:url';
import { type ModelConfig, ReplyPiece } from '../../../servers/kit/protocol/model.ts';
import { BUILT_IN, type Recipient } from '../../contract/models.ts';
import { LOCAL_TENANT } from '../../contract/policy.ts';
import { serverEntry } from '../../supervisor/installation.ts';
import type { Server } from '../../supervisor/server.ts';
import type { Supervisor } from '../../supervisor/supervisor.ts';
import { turns } from '../../supervisor/turns.ts';
import type { Connection } from '../connection.ts';
import { ggufFiles, modelName } from './gguf.ts';
import { languageModel, type Reply } from './language-model.ts';
import { libraryFolders } from './library-folders.ts';

/** A processor reads a prompt slowly, so more would mostly be a longer wait. */
const CONTEXT_TOKENS = 8192;
const IDLE_MS = 10 * 60_000;
/** Past this share of the machine's memory it is better ended than left to swap. */
const MEMORY_SHARE = 0.9;

/** Runs GGUF files in a confined child, one at a time, and frees its memory when it is idle. */
export type Runner = {
  connect(path: string): Connection;
  /** Ends the child. A later request starts another. */
  unload(): Promise<void>;
};

export const builtInRecipient = (path: string): Recipient => ({
  provider: BUILT_IN,
  model: modelName(path),
  address: pathToFileURL(path).href,
  remote: false,
});

export function openRunner(supervisor: Supervisor): Runner {
  const queue = turns();
  let loaded: { path: string; server: Server } | undefined;
  let idle: NodeJS.Timeout | undefined;

  const serverFor = (path: string): Server =>
    supervisor.server({ server: 'model', source: modelName(path), tenant: LOCAL_TENANT }, () => {
      const files = ggufFiles(path);
      const config: ModelConfig = { path: files[0], contextTokens: CONTEXT_TOKENS };
      return {
        entry: serverEntry('model'),
        config,
        grants: { read: [...files, ...libraryFolders('node-llama-cpp')] },
        memoryBytes: Math.floor(totalmem() * MEMORY_SHARE),
      };
    });

  async function unload(): Promise<void> {
    clearTimeout(idle);
    const server = loaded?.server;
    loaded = undefined;
    await server?.close();
  }

  const replyOf = (path: string): Reply =>
    async function* (request, signal) {
      const release = await queue.take(signal);
      try {
        clearTimeout(idle);
        if (loaded?.path !== path) await unload();
        loaded ??= { path, server: serverFor(path) };
        yield* loaded.server.stream('reply', request, ReplyPiece, { signal });
      } finally {
        idle = setTimeout(unload, IDLE_MS).unref();
        release();
      }
    };

  return {
    unload,
    connect(path) {
      ggufFiles(path);
      return {
        recipient: builtInRecipient(path),
        contextTokens: CONTEXT_TOKENS,
        small: true,
        redact: (text) => text,
        model: (sending) => languageModel(replyOf(path), sending),
      };
    },
  };
}
