import { join } from 'node:path';
import { changed } from '../kit/paths/hold.ts';
import { existing, identity, lookAt, type Place, realPath } from '../kit/paths/locate.ts';
import { segmentsBelow } from '../kit/paths/spelling.ts';

/**
 * A program opens its files by name, after the check. The function returned here throws if a name led elsewhere at any
 * time in between, so that the output is dropped.
 */
export function watchForSwaps(places: Place[]): () => void {
  const watched = places.map((place) => ({ place, before: clocksAlong(place) }));
  const requireNoSwap = (): void => {
    for (const { place, before } of watched) {
      const ticked = clocksAlong(place).map((clock, index) => clock !== before[index]);
      // A swap that was put back still touched an entry and its folder. A growing log touches only itself.
      const putBack = ticked.some((tick, index) => tick && ticked[index + 1]);
      const now = realPath(place.absolute) === place.absolute ? lookAt(place.absolute) : undefined;
      if (putBack || !now || identity(now) !== identity(existing(place))) throw changed(place.relative);
    }
  };
  requireNoSwap();
  return requireNoSwap;
}

function clocksAlong({ folder, absolute }: Place): (bigint | undefined)[] {
  const segments = ['', ...segmentsBelow(folder.path, absolute)];
  return segments.map((_, index) => lookAt(join(folder.path, ...segments.slice(0, index + 1)))?.ctimeNs);
}
