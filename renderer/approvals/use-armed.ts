import { useEffect, useState } from 'react';

const QUIET_MS = 800;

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
    const wait = () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => setArmed(document.hasFocus()), QUIET_MS);
    };

    // A click that only brings the window to the front must not land on a live button.
    window.addEventListener('blur', (event) => event.target === window && setArmed(false), options);
    if (!armed) {
      for (const type of ['focus', 'keydown', 'pointerup']) window.addEventListener(type, wait, options);
      window.addEventListener('pointerdown', wait, options);
      wait();
    }
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, [armed]);

  return armed;
}
