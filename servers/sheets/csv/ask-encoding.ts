import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Place } from '../../kit/protocol/sheets.ts';
import { type Inquiry, Unanswered } from '../inquiry.ts';

const OFFERED = {
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  macintosh: 'Mac Roman',
  shift_jis: 'Japanese',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  'euc-kr': 'Korean',
  'utf-16le': 'Unicode',
};
const LEAD_CHARS = 30;

/** Asks for the encoding of a file that `tried` cannot read. Each choice previews the first line that is at fault. */
export async function askEncoding(path: string, tried: string, place: Place, inquiry: Inquiry): Promise<never> {
  const { line, bytes } = await firstBadLine(path, tried);
  const read = (encoding: string): string => {
    const text = new TextDecoder(encoding).decode(bytes).replaceAll('\0', '\ufffd');
    return text.slice(Math.max(0, text.search(/[^ -~\t]/) - LEAD_CHARS));
  };
  const choices = Object.entries(OFFERED).map(([answer, label]) => ({
    answer,
    label: `${label} (${answer})`,
    preview: [{ written: null, read: read(answer) }],
  }));
  const cause = `is not valid ${tried.toUpperCase()}, so the file's encoding is unknown.`;
  inquiry.ask(place, 'encoding', { line, cell: read(tried) }, cause, choices);
  throw new Unanswered();
}

async function firstBadLine(path: string, encoding: string): Promise<{ line: number; bytes: Buffer }> {
  // Latin-1 keeps each byte as it is.
  const input = createReadStream(path, 'latin1');
  const decoder = new TextDecoder(encoding);
  let line = 0;
  let bytes = Buffer.alloc(0);
  for await (const text of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
    [line, bytes] = [line + 1, Buffer.from(text, 'latin1')];
    if (/\0|\ufffd/.test(decoder.decode(bytes))) break;
  }
  input.destroy();
  return { line, bytes };
}
