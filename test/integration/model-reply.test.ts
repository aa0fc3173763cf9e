import { join } from 'node:path';
import { getLlama, LlamaChat, QwenChatWrapper } from 'node-llama-cpp';
import { expect, onTestFinished, test } from 'vitest';
import { CallFirstFormat } from '../../servers/model/call-first-format.ts';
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

test('a model with no tool format starts afresh after a failed query, and is told when to stop', () => {
  const call = (result, failed) => ({
    type: 'functionCall',
    name: 'run_query',
    params: { sql: 'SELECT typo' },
    result,
    failed,
  });
  const prompt = (...response) => {
    const chatHistory = [
      { type: 'user', text: 'Go' },
      { type: 'model', response },
    ];
    const { contextText, noPrefixTrigger } = new CallFirstFormat().generateContextState({ chatHistory });
    return { text: contextText.toString(), mustCall: noPrefixTrigger !== undefined };
  };
  const failed = call('no such column', true);
  expect(prompt(failed, failed)).toEqual({
    text: '<|im_start|>user\nGo<|im_end|>\n<|im_start|>assistant\n',
    mustCall: true,
  });
  expect(prompt(failed, failed, failed)).toEqual({ text: expect.stringContaining('could not find'), mustCall: false });
  expect(prompt(call('name\n(0 rows)', false)).text).toContain('found nothing');
});
