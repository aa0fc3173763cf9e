import { gatehouse } from '../bridge.ts';
import { Dialog } from '../ui/dialog.tsx';
import { useLoad } from '../ui/hooks.ts';
import { Notice } from '../ui/status.tsx';
import { ConnectionDialog } from './connection-dialog.tsx';

/** The connection form of a source that is open. */
export function EditConnection({ source, onClose }: { source: string; onClose(): void }) {
  const { value, problem } = useLoad(() => gatehouse.connections.saved(source), [source]);
  if (problem === undefined) return value && <ConnectionDialog first={value} onClose={onClose} />;
  return (
    <Dialog title={source} onClose={onClose}>
      <Notice tone="deny">{problem}</Notice>
    </Dialog>
  );
}
