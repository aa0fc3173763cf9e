import type { ScanToken } from 'libpg-query';

/** Puts `text` in place of the bytes from `start` to `end`, both of which lie between tokens. */
export type Edit = { start: number; end: number; text: string };

export const insertion = (at: number | undefined, text: string): Edit => ({ start: at ?? 0, end: at ?? 0, text });

/** The statement with its edits made, and without a final semicolon or comment. */
export function edited(sql: string, tokens: ScanToken[], edits: Edit[]): string {
  const bytes = Buffer.from(sql);
  let [text, done] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    text += `${bytes.toString('utf8', done, edit.start)} ${edit.text} `;
    done = edit.end;
  }
  return text + bytes.toString('utf8', done, tokens.findLast(({ text }) => text !== ';')?.end);
}

/** Reads a statement's tokens around the positions that its tree gives. */
export function tokenReader(tokens: ScanToken[]) {
  const places = new Map(tokens.map(({ start }, place) => [start, place]));
  const is = (place: number, word: string): boolean => tokens[place]?.text.toLowerCase() === word;
  return {
    is,
    placeOf(location = 0): number {
      const place = places.get(location);
      if (place === undefined) throw new Error('A node does not start at a token.');
      return place;
    },
    /** The place after `parts` parts of a dotted name that starts at `place`. */
    afterName(place: number, parts: number): number {
      let next = place - 1;
      for (let part = 0; part < parts; part++)
        next += is(next + 2, 'uescape') && /^u&/i.test(tokens[next + 1]?.text ?? '') ? 4 : 2;
      return next;
    },
    replace: (first: number, after: number, text: string): Edit => ({
      start: tokens[first]?.start ?? 0,
      end: tokens[after - 1]?.end ?? 0,
      text,
    }),
  };
}
export type TokenReader = ReturnType<typeof tokenReader>;
