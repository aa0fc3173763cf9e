import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';

/** The sections of the settings dialog, in order. */
export const SECTIONS: { id: string; label: string; icon: LucideIcon; Section: ComponentType }[] = [];
