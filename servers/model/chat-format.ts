import { type ChatWrapper, type LlamaModel, resolveChatWrapper } from 'node-llama-cpp';

/** How this model wants a conversation, its tools and its calls written. */
export function chatFormat(model: LlamaModel): ChatWrapper {
  // On a processor, thinking aloud before each step takes minutes.
  return resolveChatWrapper(model, { customWrapperSettings: { qwen: { thoughts: 'discourage' } } });
}
