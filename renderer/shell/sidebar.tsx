import { Settings, SquarePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { SandboxNote } from '../sources/sandbox-note.tsx';
import { IconButton } from '../ui/button.tsx';
import { Logo } from '../ui/logo.tsx';

export function Sidebar({ onNew, onSettings, children }: { onNew(): void; onSettings(): void; children: ReactNode }) {
  return (
    <>
      <div className="brand row">
        <Logo />
        <strong className="grow">Gatehouse</strong>
        <IconButton icon={SquarePen} label="New conversation" onClick={onNew} />
      </div>
      {children}
      <div className="sidebar-foot row">
        <SandboxNote />
        <IconButton icon={Settings} label="Settings" onClick={onSettings} />
      </div>
    </>
  );
}
