import type { ComponentType } from 'react';

type Props = { source: string; onRunSql(sql: string): void; onClose(): void };

/** The tabs of a database's dialog, besides its walls. */
export const DATABASE_TABS: { id: string; label: string; Tab: ComponentType<Props> }[] = [];
