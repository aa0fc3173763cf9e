import { Check, Ellipsis, Mail, RefreshCw, Trash2 } from 'lucide-react';
import type { MailboxView, MailJob } from '../../electron/contract/mail.ts';
import { gatehouse } from '../bridge.ts';
import { Button } from '../ui/button.tsx';
import { formatAge, formatCount } from '../ui/format.ts';
import { type Action, useLoad } from '../ui/hooks.ts';
import { Menu, type MenuItem } from '../ui/menu.tsx';
import { Badge } from '../ui/status.tsx';

type Props = { mailbox: MailboxView; job?: MailJob; onSync(): void; run: Action['run'] };

export function MailboxRow({ mailbox: { owner, imap, synced, open }, job, onSync, run }: Props) {
  const { mail } = gatehouse;
  const count = useLoad(() => mail.count(owner), [owner, job?.owner === owner && job.state]);
  const facts = [
    count.problem ?? (count.value === undefined ? 'Counting…' : formatCount(count.value, 'message')),
    imap?.host,
    synced && `synced ${formatAge(synced)}`,
  ];
  const items: MenuItem[] = [
    ...(imap ? [{ label: 'Sync now', icon: RefreshCw, disabled: job?.state === 'running', run: onSync }] : []),
    { label: 'Delete…', icon: Trash2, danger: true, run: () => run(() => mail.delete(owner)) },
  ];

  return (
    <li className="mailbox row">
      <Mail aria-hidden />
      <div className="grow">
        <strong className="truncate">{owner}</strong>
        <p className="muted">{facts.filter(Boolean).join(' · ')}</p>
      </div>
      {open ? (
        <Badge icon={Check}>In use</Badge>
      ) : (
        <Button small aria-label={`Open ${owner}`} onClick={() => run(() => mail.open(owner))}>
          Open
        </Button>
      )}
      <Menu small label={`Actions for mailbox ${owner}`} icon={Ellipsis} items={items} />
    </li>
  );
}
