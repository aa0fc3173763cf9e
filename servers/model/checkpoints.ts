import type { ChatHistoryItem, LlamaContextSequence, Token } from 'node-llama-cpp';

/** Each holds a whole recurrent state, which is tens of megabytes. */
export const MAX_CHECKPOINTS = 8;

const NEXT_QUESTION: ChatHistoryItem[] = [
  { type: 'user', text: '\u0000' },
  { type: 'model', response: [] },
];

/**
 * A recurrent model such as Qwen3.5 cannot take back a token, only return to a checkpoint. The library's own come too
 * late, after words that the next prompt leaves out, so it would read the whole prompt again. This reads ahead and
 * takes one where the system message ends, and one where the next step will go on.
 */
export async function readToCheckpoints(
  sequence: LlamaContextSequence,
  history: ChatHistoryItem[],
  tokenize: (history: ChatHistoryItem[]) => Token[],
): Promise<void> {
  if (!sequence.needsCheckpoints) return;
  const prompt = tokenize(history);
  await sequence.adaptStateToTokens(prompt, false);
  for (const kept of [history.filter(({ type }) => type === 'system'), history]) {
    const later = tokenize([...kept, ...NEXT_QUESTION]);
    const parting = prompt.findIndex((token, at) => token !== later[at]);
    if (parting <= sequence.nextTokenIndex) continue;
    await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(sequence.nextTokenIndex, parting));
    await sequence.takeCheckpoint();
  }
}
