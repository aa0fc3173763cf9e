import { Cpu, type LucideIcon, Palette, ShieldCheck } from 'lucide-react';
import type { ComponentType } from 'react';
import { AppearanceSection } from './appearance-section.tsx';
import { ModelsSection } from './models-section.tsx';
import { RulesSection } from './rules-section.tsx';

/** The sections of the settings dialog, in order. */
export const SECTIONS: { id: string; label: string; icon: LucideIcon; Section: ComponentType }[] = [
  { id: 'models', label: 'Models', icon: Cpu, Section: ModelsSection },
  { id: 'rules', label: 'Allow rules', icon: ShieldCheck, Section: RulesSection },
  { id: 'appearance', label: 'Appearance', icon: Palette, Section: AppearanceSection },
];
