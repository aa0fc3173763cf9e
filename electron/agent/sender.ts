import type { LanguageModelV4FunctionTool, LanguageModelV4Message } from '@ai-sdk/provider';
import type { Connection } from './connection.ts';
import { estimateTokens, weigh } from './context-window.ts';
import { changeFrom, lastBody, type StoredRequest } from './sent.ts';
import { type Step, takeStep } from './step.ts';
import type { LiveTurn, Scene, TurnRecord } from './turn-record.ts';

type Send = (prompt: LanguageModelV4Message[], tools: LanguageModelV4FunctionTool[]) => Promise<Step>;

/** A turn that no longer fits the context still counts, since later replies may quote it. */
const sourcesHeld = (records: TurnRecord[]): string[] => [
  ...new Set(records.flatMap(({ told }) => Object.values(told).flatMap(({ holds }) => holds ?? []))),
];

/** Sends requests, each only once it is in the record and kept with the turn. */
export function sender(
  { record, session, signal, tell, save }: LiveTurn,
  { host, workspace, earlier }: Scene,
  connection: Connection,
  readable: TurnRecord[],
): Send {
  const { recipient } = connection;
  const { provider, model } = recipient;
  let previous = lastBody(earlier);

  return async (prompt, tools) => {
    let request: StoredRequest | undefined;
    const step = await takeStep(connection, {
      prompt,
      tools,
      signal,
      onText: (delta) => tell({ type: 'text', delta }),
      sending(body) {
        const bytes = Buffer.byteLength(body);
        host.recorder.event({
          kind: 'provider',
          session: session.id,
          tenant: workspace.tenant,
          provider,
          model,
          bytes,
          sources: sourcesHeld([...readable, record]),
        });
        const tokens = { input: estimateTokens(bytes), output: 0, estimated: true };
        request = { time: host.now(), recipient, bytes, tokens, change: changeFrom(previous, body) };
        record.requests.push(request);
        previous = body;
        save();
      },
    });
    if (!request) return step;
    const [input, output] = [step.usage?.inputTokens.total, step.usage?.outputTokens.total];
    if (input) request.tokens = { input, output: output ?? 0, estimated: false };
    else if (step.content.length > 0) request.tokens.output = estimateTokens(weigh(step.content));
    return step;
  };
}
