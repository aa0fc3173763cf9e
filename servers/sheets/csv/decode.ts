import { createReadStream } from 'node:fs';
import type { Place } from '../../kit/protocol/sheets.ts';
import { type Inquiry, Unanswered } from '../inquiry.ts';

const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

const OFFERED = {
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  macintosh: 'Mac Roman',
  shift_jis: 'Japanese',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  'euc-kr': 'Korean',
};
const OFFERED_WIDE = { 'utf-16le': 'Unicode, as Windows saves it', 'utf-16be': 'Unicode, big-endian' };
const LEAD_CHARS = 30;

/** A file's text. A byte-order mark or the user names the encoding; otherwise it is UTF-8, or a question. */
export async function* decode(
  path: string,
  place: Place,
  inquiry: Inquiry,
): AsyncGenerator<{ text: string; bytes: number }> {
  let decoder: TextDecoder | undefined;
  let line = 1;
  let bytes = 0;
  let last: Buffer = Buffer.alloc(0);

  function ask(cause: string, offered: Record<string, string>, sample: Buffer, at: number): never {
    const read = (encoding?: string): string => {
      const text =
        new TextDecoder(encoding)
          .decode(sample)
          .split(/[\r\n]/)[0]
          ?.replaceAll('\0', '') ?? '';
      return text.slice(Math.max(0, text.search(/[^ -~\t]/) - LEAD_CHARS));
    };
    const written = read(decoder?.encoding);
    const choices = Object.entries(offered).map(([answer, label]) => ({
      answer,
      label: `${label} (${answer})`,
      preview: [{ written, read: read(answer) }],
    }));
    inquiry.ask(place, 'encoding', { line: at, cell: written }, cause, choices);
    throw new Unanswered();
  }

  function read(using: TextDecoder, chunk?: Buffer): string {
    try {
      return using.decode(chunk, { stream: chunk !== undefined });
    } catch {
      const lines = Buffer.concat([last.subarray(last.lastIndexOf('\n') + 1), chunk ?? Buffer.alloc(0)])
        .toString('latin1')
        .split('\n')
        .map((text) => Buffer.from(text, 'latin1'));
      const bad = Math.max(
        0,
        lines.findIndex((text) => new TextDecoder(using.encoding).decode(text).includes('\ufffd')),
      );
      const cause = `is not valid ${using.encoding.toUpperCase()}, so the file's encoding is unknown.`;
      return ask(cause, OFFERED, lines[bad] ?? last, line + bad);
    }
  }

  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    if (!decoder) {
      const marked = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => chunk.toString('hex', 0, 3).startsWith(mark));
      const named = marked?.[1] ?? inquiry.answers(place).encoding;
      // UTF-16 with no mark passes for UTF-8.
      if (!named && chunk.subarray(0, 4).includes(0))
        ask('holds zero bytes, so its encoding is not UTF-8.', OFFERED_WIDE, chunk, 1);
      decoder = new TextDecoder(named, { fatal: true });
    }
    const text = read(decoder, chunk);
    line += text.split('\n').length - 1;
    bytes += chunk.length;
    last = chunk;
    yield { text, bytes };
  }
  if (decoder) yield { text: read(decoder), bytes };
}
