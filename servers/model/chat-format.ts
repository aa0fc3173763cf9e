import { type ChatWrapper, type LlamaModel, resolveChatWrapper } from 'node-llama-cpp';
import { CallFirstFormat } from './call-first-format.ts';

/** How this model wants a conversation, its tools and its calls written. */
export function chatFormat(model: LlamaModel): ChatWrapper {
  const template = model.fileInfo.metadata.tokenizer.chat_template ?? '';
  if (template.includes('<|im_start|>') && !template.includes('tool')) return new CallFirstFormat();
  // On a processor, thinking aloud before each step takes minutes.
  return resolveChatWrapper(model, { customWrapperSettings: { qwen: { thoughts: 'discourage' } } });
}
