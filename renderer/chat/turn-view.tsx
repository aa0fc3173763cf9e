import { memo } from 'react';
import type { CallPart, Part, Turn } from '../../electron/contract/chat.ts';
import { ChartCard } from '../charts/chart-card.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { Button } from '../ui/button.tsx';
import { Notice, Spinner } from '../ui/status.tsx';
import { CallCard } from './call-card.tsx';
import { queryOf } from './query-of.ts';
import { Reply } from './reply.tsx';
import { TurnFoot } from './turn-foot.tsx';
import { UserMessage } from './user-message.tsx';

type Props = {
  id: string;
  turn: Turn;
  /** How many turns follow it. */
  later: number;
  /** Whether any turn of the conversation is running. */
  busy: boolean;
  /** The calls that its charts may name. */
  calls?: CallPart[];
  onModelSettings(): void;
};

export const TurnView = memo(({ id, turn, later, busy, calls, onModelSettings }: Props) => {
  const { parts, status, trouble } = turn;
  const last = parts.at(-1);
  const thinking = status === 'running' && last?.type !== 'text' && !(last?.type === 'call' && !last.outcome);

  function partView(part: Part) {
    if (part.type === 'text') return <Reply text={part.text} />;
    if (part.type === 'call') return <CallCard id={id} call={part} busy={busy} />;
    const charted = calls?.find((call) => call.id === part.call);
    const query = charted?.outcome && queryOf(charted);
    return query && <ChartCard conversation={id} {...query} result={charted.outcome?.result} spec={part.spec} />;
  }

  const settings = trouble && ['no-model', 'key', 'network'].includes(trouble.kind) && (
    <Button small onClick={onModelSettings}>
      Model settings
    </Button>
  );

  return (
    <article className="turn">
      <UserMessage id={id} turn={turn} later={later} busy={busy} />
      {parts.map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: parts are only ever appended
        <Boundary key={index}>{partView(part)}</Boundary>
      ))}
      {thinking && <Spinner label="Thinking…" />}
      {trouble && (
        <Notice tone="warn" action={settings}>
          {trouble.message}
        </Notice>
      )}
      {status !== 'running' && <TurnFoot id={id} turn={turn} isLast={later === 0} />}
    </article>
  );
});
