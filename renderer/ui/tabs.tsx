import type { LucideIcon } from 'lucide-react';
import { moveFocus } from './arrow-keys.ts';

type Props<Id extends string> = {
  label: string;
  tabs: readonly { id: Id; label: string; icon?: LucideIcon }[];
  value: Id;
  onChange(id: Id): void;
  vertical?: boolean;
};

/** The row of tabs alone. The caller shows the chosen one's content. */
export function Tabs<Id extends string>({ label, tabs, value, onChange, vertical }: Props<Id>) {
  return (
    <div
      role="tablist"
      className="tabs"
      aria-label={label}
      aria-orientation={vertical ? 'vertical' : 'horizontal'}
      onKeyDown={(event) => moveFocus(event)?.click()}
    >
      {tabs.map(({ id, label, icon: Icon }) => (
        <button
          key={id}
          type="button"
          role="tab"
          className="row"
          aria-selected={id === value}
          tabIndex={id === value ? 0 : -1}
          onClick={() => onChange(id)}
        >
          {Icon && <Icon aria-hidden />}
          {label}
        </button>
      ))}
    </div>
  );
}
