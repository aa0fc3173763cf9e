import type { KeyboardEvent } from 'react';

/** Enter submits the form. With Shift it breaks the line, and in an input method it only picks a candidate. */
export function sendsOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
