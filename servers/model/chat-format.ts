import {
  type ChatHistoryItem,
  type ChatWrapper,
  type ChatWrapperGenerateContextStateOptions,
  type ChatWrapperGeneratedContextState,
  type LlamaModel,
  LlamaText,
  QwenChatWrapper,
  resolveChatWrapper,
} from 'node-llama-cpp';

const MAX_TRIES = 3;

function owesCall(last: ChatHistoryItem | undefined): boolean {
  if (last?.type !== 'model' || last.response.length >= MAX_TRIES) return false;
  return last.response.every((part) => typeof part === 'object' && 'failed' in part && part.failed);
}

/**
 * For a ChatML model whose template knows nothing of tools. Left to itself, such a model makes up an answer or
 * declines, so its reply to a question is begun for it as a call, and again after one that failed.
 */
class CallFirstFormat extends QwenChatWrapper {
  override generateContextState(options: ChatWrapperGenerateContextStateOptions): ChatWrapperGeneratedContextState {
    const { contextText, stopGenerationTriggers } = super.generateContextState(options);
    if (!owesCall(options.chatHistory.at(-1))) return { contextText, stopGenerationTriggers };
    const inject = LlamaText(this.settings.functions.call.prefix);
    return { contextText, stopGenerationTriggers, noPrefixTrigger: { type: 'functionCall', inject } };
  }

  /** As it is, and not as a JSON string in which a table has no lines. */
  override generateFunctionCallResult(_name: string, _params: unknown, result: string): LlamaText {
    const { prefix, suffix } = this.settings.functions.result;
    return LlamaText(prefix, result, suffix);
  }
}

/** How this model wants a conversation, its tools and its calls written. */
export function chatFormat(model: LlamaModel): ChatWrapper {
  const template = model.fileInfo.metadata.tokenizer.chat_template ?? '';
  if (template.includes('<|im_start|>') && !template.includes('tool')) return new CallFirstFormat();
  // On a processor, thinking aloud before each step takes minutes.
  return resolveChatWrapper(model, { customWrapperSettings: { qwen: { thoughts: 'discourage' } } });
}
