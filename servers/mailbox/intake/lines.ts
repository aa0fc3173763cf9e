import type { RawMessage } from './arrival.ts';

export const MAX_RAW_BYTES = 64 * 2 ** 20;
/** A line costs memory however short it is. */
const LEAST_LINE_BYTES = 64;

/** Lines without their ends, a chunk's worth at a time. A character stands for a byte: each part has its own charset. */
export async function* linesOf(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<string[]> {
  let open = '';
  let end: string | undefined;
  for await (const chunk of chunks) {
    const text = chunk.toString('latin1');
    // Old Mac programs end lines with CR alone. In any other file a lone CR is the sender's, and ends nothing.
    end ??= !text.includes('\n') && /\r./s.test(text) ? '\r' : '\n';
    const lines = text.split(end);
    lines[0] = open.length > MAX_RAW_BYTES ? open : open + lines[0];
    open = lines.pop() ?? '';
    yield lines.map((line) => (line.endsWith('\r') ? line.slice(0, -1) : line));
  }
  if (open) yield [open];
}

/** What editors leave before the first header: a byte order mark, or an empty line. */
export const withoutLead = (text: string): string => text.replace(/^(?:\xEF\xBB\xBF)?\s*/, '');

export type Gatherer = { add(line: string): void; finish(): RawMessage };

/** Collects one message, up to the limit. Text comes before attachments, so the start of a huge one is worth keeping. */
export function gatherer(): Gatherer {
  const lines: string[] = [];
  let room = MAX_RAW_BYTES;
  return {
    add(line) {
      if (room > 0) lines.push(line.slice(0, room));
      room -= Math.max(line.length + 2, LEAST_LINE_BYTES);
    },
    finish: () => ({ bytes: Buffer.from(withoutLead(lines.splice(0).join('\n')), 'latin1'), cut: room < 0 }),
  };
}

export async function wholeMessage(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<RawMessage> {
  const message = gatherer();
  for await (const lines of linesOf(chunks)) for (const line of lines) message.add(line);
  return message.finish();
}
