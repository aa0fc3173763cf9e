import type { KeyboardEvent } from 'react';

/** Moves the focus among a container's buttons with the arrow keys, Home and End. Gives the one that took it. */
export function moveFocus(event: KeyboardEvent<HTMLElement>): HTMLElement | undefined {
  const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled')];
  const at = buttons.indexOf(document.activeElement as HTMLElement);
  const to = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return undefined;
  event.preventDefault();
  const next = buttons.at(to % buttons.length);
  next?.focus();
  return next;
}
