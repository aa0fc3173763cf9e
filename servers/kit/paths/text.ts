export type Encoding = { label: 'utf-8' | 'utf-16le' | 'utf-16be'; mark: Buffer };

export const UTF8: Encoding = { label: 'utf-8', mark: Buffer.alloc(0) };

const MARKED: Encoding[] = [
  { label: 'utf-8', mark: Buffer.from([0xef, 0xbb, 0xbf]) },
  { label: 'utf-16le', mark: Buffer.from([0xff, 0xfe]) },
  { label: 'utf-16be', mark: Buffer.from([0xfe, 0xff]) },
];

export const decode = (bytes: Buffer, { label }: Encoding): string =>
  new TextDecoder(label, { ignoreBOM: true }).decode(bytes);

/** What a file's byte-order mark says, or else UTF-8. Nothing for a binary file. */
export function encodingOf(head: Buffer): Encoding | undefined {
  const encoding = MARKED.find(({ mark }) => mark.equals(head.subarray(0, mark.length))) ?? UTF8;
  return /\0|^%PDF-/.test(decode(head.subarray(0, 8192), encoding)) ? undefined : encoding;
}

export function encode(text: string, { label, mark }: Encoding): Buffer {
  const body = Buffer.from(
    mark.length > 0 ? text.replace(/^\uFEFF/, '') : text,
    label === 'utf-8' ? 'utf8' : 'utf16le',
  );
  return Buffer.concat([mark, label === 'utf-16be' ? body.swap16() : body]);
}

/** The start of the character that holds byte `at`. In UTF-16, `bytes` must begin at an even place in the file. */
export function characterStart(bytes: Buffer, at: number, { label }: Encoding): number {
  if (label === 'utf-8') {
    let start = at;
    while (start > 0 && at - start < 3 && ((bytes[start] ?? 0) & 0xc0) === 0x80) start--;
    return start;
  }
  const unit = at - (at % 2);
  const secondHalf = ((bytes[label === 'utf-16le' ? unit + 1 : unit] ?? 0) & 0xfc) === 0xdc;
  return secondHalf && unit > 0 ? unit - 2 : unit;
}
