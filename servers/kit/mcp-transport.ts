import type { Readable, Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import { lineSplitter } from './line-splitter.ts';
import { Failure } from './problem.ts';
import { MAX_MESSAGE_BYTES } from './protocol/call.ts';

const TOO_LARGE = `A message may be at most ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.`;

export type BadMessage = { code: number; message: string };

/**
 * JSON-RPC, a message a line, checked for size and shape in both directions.
 * The SDK's own stdio transport buffers without bound and in quadratic time.
 */
export function lineTransport(input: Readable, output: Writable, onBad: (bad: BadMessage) => void): Transport {
  let closed = false;

  const receive = (line: string): void => {
    if (closed || line.trim() === '') return;
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch {
      onBad({ code: ErrorCode.ParseError, message: 'A line was not JSON.' });
      return;
    }
    const message = JSONRPCMessageSchema.safeParse(json);
    if (message.success) transport.onmessage?.(message.data);
    else onBad({ code: ErrorCode.InvalidRequest, message: 'A line was not a JSON-RPC message.' });
  };

  const transport: Transport = {
    async start() {
      const tooLong = (): void => onBad({ code: ErrorCode.InvalidRequest, message: TOO_LARGE });
      input.on('data', lineSplitter(MAX_MESSAGE_BYTES, { line: receive, tooLong }));
      output.on('error', () => transport.close());
    },
    async send(message) {
      output.write(`${encode(message)}\n`);
    },
    async close() {
      if (closed) return;
      closed = true;
      transport.onclose?.();
    },
  };
  return transport;
}

function encode(message: JSONRPCMessage): string {
  JSONRPCMessageSchema.parse(message);
  const line = JSON.stringify(message);
  if (Buffer.byteLength(line) <= MAX_MESSAGE_BYTES) return line;
  if ('method' in message) throw new Failure(TOO_LARGE);
  // Someone is waiting for this response, so it becomes an error rather than silence.
  return JSON.stringify({
    jsonrpc: '2.0',
    id: message.id,
    error: { code: ErrorCode.InternalError, message: TOO_LARGE },
  });
}
