import { type RefObject, useLayoutEffect, useState } from 'react';
import type { Viewport } from './grid-layout.ts';

export function useViewport(ref: RefObject<HTMLElement | null>): Viewport {
  const [view, setView] = useState({ top: 0, left: 0, width: 0, height: 0 });
  useLayoutEffect(() => {
    const box = ref.current as HTMLElement;
    const measure = (): void =>
      setView({ top: box.scrollTop, left: box.scrollLeft, width: box.clientWidth, height: box.clientHeight });
    // It reports at once, and without forcing a layout for each card of a long conversation.
    const observer = new ResizeObserver(measure);
    observer.observe(box);
    box.addEventListener('scroll', measure, { passive: true });
    return () => {
      observer.disconnect();
      box.removeEventListener('scroll', measure);
    };
  }, [ref]);
  return view;
}
