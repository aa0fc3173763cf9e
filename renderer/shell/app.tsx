import './shell.css';
import { useState } from 'react';
import type { Preferences } from '../../electron/contract/shell.ts';
import { gatehouse } from '../bridge.ts';
import { Toasts } from '../ui/toasts.tsx';
import { Splitter } from './splitter.tsx';

export function App({ initial }: { initial: Preferences }) {
  const [sidebar, setSidebar] = useState(initial.sidebar);
  const [audit, setAudit] = useState(initial.audit);
  const save = () => gatehouse.shell.prefer({ sidebar, audit });

  return (
    <div className="shell">
      <nav className="pane left" aria-label="Sources and conversations" style={{ width: sidebar.width }}>
        <Splitter
          label="Sidebar width"
          side="left"
          width={sidebar.width}
          min={180}
          max={420}
          onResize={(width) => setSidebar({ ...sidebar, width })}
          onDone={save}
        />
      </nav>
      <main className="pane middle">
        <h1>Gatehouse</h1>
        <Toasts />
      </main>
      <div className="pane right" style={{ width: audit.width }}>
        <Splitter
          label="Audit width"
          side="right"
          width={audit.width}
          min={260}
          max={720}
          onResize={(width) => setAudit({ ...audit, width })}
          onDone={save}
        />
      </div>
    </div>
  );
}
