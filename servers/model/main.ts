import { tmpdir } from 'node:os';
import type { LlamaChat } from 'node-llama-cpp';
import { serve } from '../kit/mcp-serve.ts';
import { ModelConfig, ModelRequest } from '../kit/protocol/model.ts';
import { taking } from '../kit/server.ts';
import { skipProbes } from './skip-probes.ts';

// node-llama-cpp looks up the home folder as it is imported, and the sandbox has none.
process.env.HOME = tmpdir();
skipProbes();
const { load } = await import('./load.ts');
const { reply } = await import('./reply.ts');

await serve({
  name: 'model',
  config: ModelConfig,
  open(config) {
    // Loaded at the first request: gigabytes from a slow disk can take longer than a start may.
    let chat: LlamaChat | undefined;
    return {
      streams: {
        reply: taking(ModelRequest, async function* (request) {
          chat ??= await load(config);
          yield* reply(chat, request);
        }),
      },
    };
  },
});
