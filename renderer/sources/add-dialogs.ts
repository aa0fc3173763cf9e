import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';

/** The entries of "Add source" that open a dialog of their own. */
export const ADD_DIALOGS: { label: string; icon: LucideIcon; Dialog: ComponentType<{ onClose(): void }> }[] = [];
