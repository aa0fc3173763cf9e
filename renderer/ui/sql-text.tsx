import { sqlRuns } from './sql-runs.ts';
import { Visible } from './visible.tsx';

export const SqlText = ({ sql }: { sql: string }) =>
  sqlRuns(sql).map(({ kind, text }, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the runs have no identity but their place
    <span key={index} className={`sql-${kind}`}>
      {kind === 'plain' ? <Visible multiline text={text} /> : text}
    </span>
  ));
