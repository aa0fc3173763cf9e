import { createReadStream } from 'node:fs';

const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

/** The encoding that a file names for itself, given its first bytes in hexadecimal. */
export const markedEncoding = (signature: string): string | undefined =>
  Object.entries(BYTE_ORDER_MARKS).find(([mark]) => signature.startsWith(mark))?.[1];

export class NotText extends Error {}

/** A file's text in one encoding, with the bytes read so far. Nothing is guessed, and no byte is replaced. */
export async function* decode(path: string, encoding: string): AsyncGenerator<{ text: string; bytes: number }> {
  const file = createReadStream(path);
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    for await (const chunk of file) yield { text: decoder.decode(chunk, { stream: true }), bytes: file.bytesRead };
    yield { text: decoder.decode(), bytes: file.bytesRead };
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? new NotText() : error;
  }
}
