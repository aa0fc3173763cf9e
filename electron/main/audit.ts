import { Notification } from 'electron';
import { openReview } from '../audit/review.ts';
import type { auditContract, Brief } from '../contract/audit.ts';
import type { Feature } from './desk.ts';

export const auditFeature: Feature<typeof auditContract> = ({ host, window, onClose }, emit) => {
  // A notification may be read as markup, and shown on a locked screen, so it holds nothing that a model wrote.
  function notify({ seq }: Brief): void {
    if (window.isDestroyed() || window.isFocused()) return;
    const notification = new Notification({
      title: 'Gatehouse raised an alert',
      body: `See entry ${seq} in the audit panel.`,
    });
    notification.on('click', () => window.show());
    notification.show();
  }

  const review = openReview(host, { changed: () => emit.onChange(), alerted: notify });
  onClose(review.close);
  return review.answers;
};
