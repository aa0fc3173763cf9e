import type { ReactNode } from 'react';

export const Heading = ({ title, children }: { title: string; children?: ReactNode }) => (
  <div className="setting-heading">
    <h3>{title}</h3>
    {children && <p className="muted">{children}</p>}
  </div>
);
