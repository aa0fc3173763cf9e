import { Cpu, type LucideIcon, Palette, Plug, ScrollText, ShieldCheck, Swords, Users } from 'lucide-react';
import type { ComponentType } from 'react';
import { AuditSection } from '../audit/audit-section.tsx';
import { DrillSection } from '../drill/drill-section.tsx';
import { PolicySection } from '../policy/policy-section.tsx';
import { AppearanceSection } from './appearance-section.tsx';
import { ModelsSection } from './models-section.tsx';
import { OtherHostsSection } from './other-hosts-section.tsx';
import { RulesSection } from './rules-section.tsx';

/** The sections of the settings dialog, in order. */
export const SECTIONS: { id: string; label: string; icon: LucideIcon; Section: ComponentType }[] = [
  { id: 'models', label: 'Models', icon: Cpu, Section: ModelsSection },
  { id: 'policy', label: 'Policy', icon: Users, Section: PolicySection },
  { id: 'rules', label: 'Allow rules', icon: ShieldCheck, Section: RulesSection },
  { id: 'other-hosts', label: 'Other apps', icon: Plug, Section: OtherHostsSection },
  { id: 'drill', label: 'Drill', icon: Swords, Section: DrillSection },
  { id: 'audit', label: 'Audit record', icon: ScrollText, Section: AuditSection },
  { id: 'appearance', label: 'Appearance', icon: Palette, Section: AppearanceSection },
];
