import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { getLlama, InsufficientMemoryError, type Llama, LlamaChat, LlamaLogLevel } from 'node-llama-cpp';
import { Failure, messageOf } from '../kit/problem.ts';
import type { ModelConfig } from '../kit/protocol/model.ts';
import { chatFormat } from './chat-format.ts';
import { MAX_CHECKPOINTS } from './checkpoints.ts';
import { bindSystemAllocator } from './system-allocator.ts';

/** The sandbox has no graphics card. Apple silicon has only a Metal build, which can also run on the processor. */
const GPU = process.platform === 'darwin' && process.arch === 'arm64' ? 'metal' : false;

async function startLlama(): Promise<Llama> {
  bindSystemAllocator();
  return getLlama({
    gpu: GPU,
    build: 'never',
    progressLogs: false,
    logLevel: LlamaLogLevel.error,
    // Its own logger writes to stdout, which is the protocol's.
    logger: (_level, message) => console.error(message),
  });
}

export async function load({ path, contextTokens }: ModelConfig): Promise<LlamaChat> {
  const llama = await startLlama().catch((error) => {
    throw new Failure(`The built-in model cannot run on this computer: ${messageOf(error)}`);
  });
  try {
    const model = await llama.loadModel({ modelPath: path });
    const context = await model.createContext({
      contextSize: Math.min(contextTokens, model.trainContextSize),
      // Threads wait for each other by spinning, so all crawl when one has to share its core.
      threads: Math.max(1, Math.min(llama.cpuMathCores, availableParallelism() - 1)),
    });
    const contextSequence = context.getSequence({ checkpoints: { max: MAX_CHECKPOINTS } });
    return new LlamaChat({ contextSequence, chatWrapper: chatFormat(model) });
  } catch (error) {
    console.error(error);
    throw new Failure(
      error instanceof InsufficientMemoryError
        ? `${basename(path)} does not fit in this computer's memory. Choose a smaller model.`
        : `${basename(path)} could not be loaded. It may be damaged or incomplete, or not a chat model that llama.cpp knows.`,
    );
  }
}
