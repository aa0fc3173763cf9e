const NEWLINE = 0x0a;
const EDGE_BYTES = 200;

export type LineEvents = {
  line(text: string): void;
  /** A line has just passed the limit. It may never end. */
  overflow(): void;
  /** A line that passed the limit has ended. Only its two ends were kept. */
  dropped(head: string, tail: string): void;
};

/** Cuts bytes into lines, in linear time and holding at most `maxBytes`. */
export function lineSplitter(maxBytes: number, events: LineEvents): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;
  let head: string | undefined;

  function take(part: Buffer): void {
    size += part.length;
    parts.push(part);
    if (size <= maxBytes) return;
    const held = Buffer.concat(parts);
    parts = [Buffer.from(held.subarray(-EDGE_BYTES))];
    if (head !== undefined) return;
    head = held.toString('utf8', 0, EDGE_BYTES);
    events.overflow();
  }

  function finish(): void {
    const [text, start] = [Buffer.concat(parts).toString(), head];
    parts = [];
    size = 0;
    head = undefined;
    if (start === undefined) events.line(text);
    else events.dropped(start, text);
  }

  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      take(chunk.subarray(start, end));
      start = end + 1;
      finish();
    }
    if (start < chunk.length) take(chunk.subarray(start));
  };
}
