import type { LlamaChat } from 'node-llama-cpp';
import { serve } from '../kit/mcp-serve.ts';
import { ModelConfig, ModelRequest } from '../kit/protocol/model.ts';
import { taking } from '../kit/server.ts';
import { load } from './load.ts';
import { reply } from './reply.ts';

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
