import { Eye, EyeOff } from 'lucide-react';
import { gatehouse } from '../bridge.ts';
import { useLoad } from '../ui/hooks.ts';
import { Menu, type MenuItem } from '../ui/menu.tsx';

/** What the remote model may learn of each source, and the way to change it. */
export function SharingMenu({ id, running, changes }: { id: string; running: boolean; changes: unknown[] }) {
  const shares = useLoad(() => gatehouse.conversations.shares(id), [id, running, ...changes]);
  const chosen = shares.value?.filter(({ share }) => share) ?? [];
  if (chosen.length === 0) return null;

  const items = chosen.map(({ source, share }): MenuItem => {
    const open = share === 'rows';
    return {
      label: open ? `Stop sending data of ${source}` : `Let data of ${source} be sent`,
      icon: open ? EyeOff : Eye,
      disabled: running,
      run: () => gatehouse.conversations.setShare({ id, source, share: open ? 'schema' : 'rows' }).then(shares.reload),
    };
  });
  const sent = chosen.filter(({ share }) => share === 'rows').length;
  const some = sent === chosen.length ? 'Rows may be sent' : `Rows of ${sent} of ${chosen.length} sources`;
  return (
    <Menu small variant="quiet" label="Sharing" icon={sent > 0 ? Eye : EyeOff} items={items}>
      <span className="truncate">{sent > 0 ? some : 'Schema only'}</span>
    </Menu>
  );
}
