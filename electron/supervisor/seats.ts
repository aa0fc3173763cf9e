import { unlessAborted } from './turns.ts';

/** How many children may live at once, and how long one may sit unused. */
export type Crowd = { maxChildren: number; idleMs: number };

/** One server's claim to a live child. */
export type Seat = {
  /** From now until `rest`, the child is not dismissed. It waits where every seat is in use. */
  occupy(signal?: AbortSignal): Promise<void>;
  rest(): void;
  leave(): void;
};

/** Gives a seat to a server. `dismiss` ends its child, which the server starts again when it is next needed. */
export type Seats = (dismiss: () => void) => Seat;

export const UNLIMITED = (): Seats => () => ({ occupy: async () => {}, rest() {}, leave() {} });

type Sitter = { tenant: string; dismiss(): void };

export function seats({ maxChildren, idleMs }: Crowd): (tenant: string) => Seats {
  /** What one tenant can keep busy. The rest is left, so that its flood holds up nobody else. */
  const share = Math.max(1, Math.floor(maxChildren * 0.75));
  const busy = new Set<Sitter>();
  /** The one that has rested longest is first. */
  const resting = new Map<Sitter, NodeJS.Timeout>();
  const waiting = new Map<Sitter, () => void>();

  function unseat(sitter: Sitter): boolean {
    clearTimeout(resting.get(sitter));
    return resting.delete(sitter) || busy.delete(sitter);
  }

  function dismiss(sitter: Sitter): void {
    unseat(sitter);
    sitter.dismiss();
  }

  /** In order of arrival, so that a tenant with a long queue of calls cannot keep another standing. */
  function admit(): void {
    for (const [sitter, seated] of waiting) {
      if (busy.size >= maxChildren) return;
      if ([...busy].filter(({ tenant }) => tenant === sitter.tenant).length >= share) continue;
      unseat(sitter);
      const [longest] = resting.keys();
      if (longest && busy.size + resting.size >= maxChildren) dismiss(longest);
      waiting.delete(sitter);
      busy.add(sitter);
      seated();
    }
  }

  return (tenant) => (endChild) => {
    const sitter: Sitter = { tenant, dismiss: endChild };
    return {
      async occupy(signal) {
        const seated = new Promise<void>((resolve) => waiting.set(sitter, resolve));
        admit();
        await unlessAborted(seated, signal).finally(() => waiting.delete(sitter));
      },
      rest() {
        if (busy.delete(sitter)) resting.set(sitter, setTimeout(dismiss, idleMs, sitter).unref());
        admit();
      },
      leave() {
        waiting.get(sitter)?.();
        waiting.delete(sitter);
        unseat(sitter);
        admit();
      },
    };
  };
}
