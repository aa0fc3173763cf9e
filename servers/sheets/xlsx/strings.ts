import type { Database } from 'better-sqlite3';
import type { XmlEvents } from './archive.ts';

const KEPT_IN_MEMORY = { count: 20_000, chars: 100 };

/** Gathers the runs of one string. A phonetic guide is no part of it. */
export function richText(): Required<XmlEvents> & { take(): string } {
  let runs = '';
  let phonetic = false;
  return {
    open(name) {
      if (name === 'rPh') phonetic = true;
    },
    close(name, text) {
      if (name === 'rPh') phonetic = false;
      if (name === 't' && !phonetic) runs += text;
    },
    take() {
      const text = unescaped(runs);
      runs = '';
      return text;
    },
  };
}

/** A workbook spells control characters as `_x000D_`. */
export const unescaped = (text: string): string =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

export type SharedStrings = { events: XmlEvents; at(index: number): string | undefined };

/** A workbook's strings grow with its rows, so they are kept on disk. The first, which repeat most, are also at hand. */
export function sharedStrings(spare: Database): SharedStrings {
  spare.exec('DROP TABLE IF EXISTS strings; CREATE TABLE strings (id INTEGER PRIMARY KEY, text TEXT)');
  const insert = spare.prepare('INSERT INTO strings VALUES (?, ?)');
  const select = spare.prepare<[number], string>('SELECT text FROM strings WHERE id = ?').pluck();
  const first = new Map<number, string>();
  const string = richText();
  let count = 0;
  return {
    events: {
      open: string.open,
      close(name, text) {
        string.close(name, text);
        if (name === 'si') insert.run(count++, string.take());
      },
    },
    at(index) {
      const text = first.get(index) ?? select.get(index);
      if (text && index < KEPT_IN_MEMORY.count && text.length < KEPT_IN_MEMORY.chars) first.set(index, text);
      return text;
    },
  };
}
