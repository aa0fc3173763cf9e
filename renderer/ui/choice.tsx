import { ChevronRight, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

type Props = ComponentProps<'button'> & { icon: LucideIcon; label: string };

/** A large button with a line of explanation. Stack them in a `.list`. */
export const Choice = ({ icon: Icon, label, children, ...button }: Props) => (
  <button type="button" className="choice row" {...button}>
    <Icon aria-hidden />
    <span className="grow">
      <strong>{label}</strong>
      <span className="muted">{children}</span>
    </span>
    <ChevronRight aria-hidden />
  </button>
);
