import type { z } from 'zod';
import type { StreamPiece } from './protocol/call.ts';

/** JSON can spend six bytes on a character, and a piece must still fit in a message. */
const PIECE_CHARS = 512 * 1024;

/** Writes items as NDJSON, cut into pieces that each fit in a message. */
export async function* pieces(
  items: Iterable<unknown> | AsyncIterable<unknown>,
): AsyncGenerator<z.infer<typeof StreamPiece>> {
  for await (const item of items) {
    const line = `${JSON.stringify(item)}\n`;
    for (let at = 0; at < line.length; at += PIECE_CHARS) yield { text: line.slice(at, at + PIECE_CHARS), done: false };
  }
  yield { text: '', done: true };
}
