import { ShieldAlert, ShieldCheck } from 'lucide-react';
import { gatehouse } from '../bridge.ts';
import { useLoad } from '../ui/hooks.ts';
import { Badge } from '../ui/status.tsx';

export function SandboxNote() {
  const { value } = useLoad(() => gatehouse.sources.sandbox());
  return (
    <span className="row muted" title={value?.detail}>
      {value?.enforced === true && (
        <>
          <ShieldCheck aria-hidden /> Sandboxed
        </>
      )}
      {value?.enforced === false && (
        <Badge tone="warn" icon={ShieldAlert}>
          No system sandbox
        </Badge>
      )}
    </span>
  );
}
