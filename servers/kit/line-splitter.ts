const NEWLINE = 0x0a;

export type LineEvents = {
  line(text: string): void;
  /** Called once for each line that passes the limit, as soon as it does. The rest of that line is dropped. */
  tooLong(): void;
};

/** Cuts bytes into lines, in linear time and holding at most `maxBytes`. */
export function lineSplitter(maxBytes: number, events: LineEvents): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;

  const take = (part: Buffer): void => {
    if (size > maxBytes) return;
    size += part.length;
    parts.push(part);
    if (size <= maxBytes) return;
    parts = [];
    events.tooLong();
  };

  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      take(chunk.subarray(start, end));
      const line = size <= maxBytes ? Buffer.concat(parts).toString() : undefined;
      parts = [];
      size = 0;
      start = end + 1;
      if (line !== undefined) events.line(line);
    }
    if (start < chunk.length) take(chunk.subarray(start));
  };
}
