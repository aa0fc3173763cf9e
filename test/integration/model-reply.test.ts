import { join } from 'node:path';
import { getLlama, LlamaChat, QwenChatWrapper } from 'node-llama-cpp';
import { expect, onTestFinished, test } from 'vitest';
import { MAX_CHECKPOINTS } from '../../servers/model/checkpoints.ts';
import { reply } from '../../servers/model/reply.ts';
import { scratch } from '../support/scratch.ts';
import { qwen35, tinyModel } from '../support/tiny-model.ts';

const CALL = ['<tool_call>\n<function=', 'run_query', '>\n<parameter=params>\n', '{"sql": "SELECT 1"}'];
const tools = [
  { name: 'run_query', schema: { type: 'object', properties: { sql: { type: 'string' } }, required: ['sql'] } },
];

test("a model of the default's architecture calls a tool, and does not read the schema again at each step", async () => {
  const after = { '\n': [CALL[0], CALL[3]], [CALL[0]]: [CALL[1]] };
  const modelPath = tinyModel(join(scratch(), 'hybrid.gguf'), { after, otherwise: ['\n'], architecture: qwen35 });
  const llama = await getLlama({ gpu: false, build: 'never', maxThreads: 1 });
  onTestFinished(() => llama.dispose());
  const context = await (await llama.loadModel({ modelPath })).createContext();
  const chatWrapper = new QwenChatWrapper({ variation: '3.5', thoughts: 'discourage' });
  const chat = new LlamaChat({
    contextSequence: context.getSequence({ checkpoints: { max: MAX_CHECKPOINTS } }),
    chatWrapper,
  });

  const system = { type: 'system', text: 'x'.repeat(1000) };
  const question = { type: 'user', text: 'Go' };
  const call = {
    type: 'functionCall',
    name: 'run_query',
    params: { sql: 'SELECT 1' },
    result: '1',
    failed: false,
    startsNewChunk: true,
  };
  const read = [];
  for (const history of [
    [system, question],
    [system, question, { type: 'model', response: [call] }],
    [system, { type: 'user', text: 'Another conversation' }],
    [system, { type: 'user', text: 'Another conversation' }, { type: 'model', response: [call, 'One.'] }, question],
  ]) {
    const before = chat.sequence.tokenMeter.usedInputTokens;
    const pieces = await Array.fromAsync(reply(chat, { history, tools }));
    expect(pieces).toContainEqual({ type: 'call', name: 'run_query', args: { sql: 'SELECT 1' } });
    read.push(chat.sequence.tokenMeter.usedInputTokens - before);
  }
  expect(read.map((tokens) => tokens > 1000)).toEqual([true, false, false, false]);
});
