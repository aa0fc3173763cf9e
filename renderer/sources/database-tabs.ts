import type { ComponentType } from 'react';
import { SchemaBrowser } from '../schema/schema-browser.tsx';
import { SourceNotes } from '../schema/source-notes.tsx';

type Props = { source: string; onRunSql(sql: string): void; onClose(): void };

/** The tabs of a database's dialog, besides its walls. */
export const DATABASE_TABS: { id: string; label: string; Tab: ComponentType<Props> }[] = [
  { id: 'schema', label: 'Schema', Tab: SchemaBrowser },
  { id: 'notes', label: 'Notes', Tab: SourceNotes },
];
