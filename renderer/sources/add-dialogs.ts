import { Database, type LucideIcon, Mail } from 'lucide-react';
import type { ComponentType } from 'react';
import { ConnectionDialog } from '../connections/connection-dialog.tsx';
import { MailDialog } from '../mail/mail-dialog.tsx';

/** The entries of "Add source" that open a dialog of their own. */
export const ADD_DIALOGS: { label: string; icon: LucideIcon; Dialog: ComponentType<{ onClose(): void }> }[] = [
  { label: 'PostgreSQL or MySQL…', icon: Database, Dialog: ConnectionDialog },
  { label: 'Mail…', icon: Mail, Dialog: MailDialog },
];
