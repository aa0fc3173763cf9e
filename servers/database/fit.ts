/** Text of at most `max` characters, which ends in … where it was cut. */
export function cutChars(text: string, max: number): string {
  if (text.length <= max) return text;
  // Only the head is split into code points, and the join is a copy that lets go of a huge original.
  const head = Array.from(text.slice(0, 2 * max + 1));
  return head.length <= max ? text : `${head.slice(0, max - 1).join('')}…`;
}

/** Text of at most `max` bytes, which ends in … where it was cut. */
export function cutBytes(text: string, max: number): string {
  if (Buffer.byteLength(text) <= max) return text;
  if (max < Buffer.byteLength('…')) return '';
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(max - Buffer.byteLength('…')));
  return `${text.slice(0, read)}…`;
}

/** As many whole lines as fit in `maxBytes` together with a last line, made from how many those are. */
export function fitLines(
  lines: string[],
  maxBytes: number,
  lastLine: (shown: number) => string,
): { text: string; shown: number } {
  let shown = lines.length;
  let bytes = lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
  while (shown > 0 && (bytes > maxBytes || bytes + Buffer.byteLength(lastLine(shown)) > maxBytes)) {
    shown -= 1;
    bytes -= Buffer.byteLength(lines[shown] ?? '') + 1;
  }
  return { text: cutBytes([...lines.slice(0, shown), lastLine(shown)].join('\n').trimEnd(), maxBytes), shown };
}

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;
