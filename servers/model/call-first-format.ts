import {
  type ChatHistoryItem,
  type ChatModelFunctionCall,
  type ChatWrapperGenerateContextStateOptions,
  type ChatWrapperGeneratedContextState,
  LlamaText,
  QwenChatWrapper,
  SpecialTokensText,
} from 'node-llama-cpp';
import type { Call } from '../kit/protocol/model.ts';

const MAX_QUERIES = 3;

const hasFailed = (part: unknown): boolean => (part as Partial<Call>).failed === true;
const isFailedQuery = (part: unknown): boolean => hasFailed(part) && (part as Call).name === 'run_query';

/** Shown a query that failed, or just its error, such a model copies the mistake. It starts afresh, until it must give up. */
function withoutFalseStarts(item: ChatHistoryItem): ChatHistoryItem {
  if (item.type !== 'model') return item;
  return { ...item, response: item.response.filter((part, at) => !isFailedQuery(part) || at >= MAX_QUERIES - 1) };
}

/** Asked to answer from no rows, it makes some up. */
function whatNext(call: ChatModelFunctionCall): string {
  if (hasFailed(call)) return 'Now tell me that you could not find the answer, in one plain sentence.';
  if (/^\(0 rows\)$/m.test(call.result)) return 'Now tell me that the query found nothing, in one plain sentence.';
  return 'Now answer my question from this result, in one plain sentence.';
}

const nextTurn = (role: string): SpecialTokensText => new SpecialTokensText(`<|im_end|>\n<|im_start|>${role}\n`);

/**
 * For a ChatML model whose template knows nothing of tools. Left to itself, such a model makes up an answer or
 * declines, so its reply to a question is begun for it as a call.
 */
export class CallFirstFormat extends QwenChatWrapper {
  /** It answers after one result, so it never gets to a chart. Offered one, it asks for it in place of the query. */
  static readonly cannotUse = ['show_chart'];

  override generateContextState(options: ChatWrapperGenerateContextStateOptions): ChatWrapperGeneratedContextState {
    const chatHistory = options.chatHistory.map(withoutFalseStarts);
    const { contextText, stopGenerationTriggers } = super.generateContextState({ ...options, chatHistory });
    const last = chatHistory.at(-1);
    if (last?.type !== 'model' || last.response.length > 0) return { contextText, stopGenerationTriggers };
    const inject = LlamaText(this.settings.functions.call.prefix);
    return { contextText, stopGenerationTriggers, noPrefixTrigger: { type: 'functionCall', inject } };
  }

  /** A result as a message of the user's that says what to do next. Otherwise the model goes on calling. */
  override generateFunctionCallsAndResults(calls: ChatModelFunctionCall[]): LlamaText {
    return LlamaText(
      calls.map((call) => [
        this.generateFunctionCall(call.name, call.params),
        nextTurn('user'),
        `${hasFailed(call) ? 'Error' : 'Result'}:\n${call.result}\n\n${whatNext(call)}`,
        nextTurn('assistant'),
      ]),
    );
  }
}
