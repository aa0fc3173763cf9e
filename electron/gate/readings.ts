import type { Store } from '../store/store.ts';

/** Text that entered a session: typed by the user, or untrusted content that a call brought from some place. */
export type Reading = { text: string; call: number; place: string } | { text: string; call: null; place: null };

export type Readings = { add(reading: Reading): void; all(): Iterable<Reading>; forget(): void };

/** For a conversation, which goes on after a restart. */
export function storedReadings(store: Store, session: string): Readings {
  const insert = store.prepare('INSERT INTO readings VALUES (:session, :call, :place, :text)');
  const select = store.prepare<[string], Reading>(
    'SELECT text, call, place FROM readings WHERE session = ? ORDER BY rowid',
  );
  return {
    add: (reading) => void insert.run({ session, ...reading }),
    all: () => select.iterate(session),
    forget: () => void store.prepare('DELETE FROM readings WHERE session = ?').run(session),
  };
}

const KEPT_READINGS = 500;

/** For a session that ends with its process. It keeps the latest, and writes no content to disk. */
export function recentReadings(maxChars: number): Readings {
  let kept: Reading[] = [];
  let chars = 0;
  return {
    add(reading) {
      kept.push(reading);
      chars += reading.text.length;
      while (chars > maxChars || kept.length > KEPT_READINGS) chars -= kept.shift()?.text.length ?? 0;
    },
    all: () => kept,
    forget() {
      kept = [];
      chars = 0;
    },
  };
}
