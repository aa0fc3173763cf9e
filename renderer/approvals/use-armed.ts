import { useEffect, useState } from 'react';

const QUIET_MS = 800;
const INPUT = ['focus', 'keydown', 'pointerdown', 'pointerup', 'pointercancel'];

/**
 * True once the window has had the focus, with no key or click, for a moment since mounting.
 * Until then, input was meant for whatever was on the screen before.
 */
export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    let timer: number | undefined;
    let pressed = false;
    const wait = (event?: Event) => {
      if (event instanceof PointerEvent) pressed = event.type === 'pointerdown';
      clearTimeout(timer);
      // A button that came alive under a held press would be clicked by its release.
      if (!pressed) timer = window.setTimeout(() => setArmed(document.hasFocus()), QUIET_MS);
    };

    // A click that only brings the window to the front must not land on a live button.
    window.addEventListener('blur', (event) => event.target === window && setArmed(false), options);
    if (!armed) {
      for (const type of INPUT) window.addEventListener(type, wait, options);
      wait();
    }
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, [armed]);

  return armed;
}
