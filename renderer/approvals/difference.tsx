import { structuredPatch } from 'diff';
import { useMemo, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { CodeBlock } from '../ui/code-block.tsx';
import { formatCount } from '../ui/format.ts';
import { Notice } from '../ui/status.tsx';
import { Visible } from '../ui/visible.tsx';

const PAGE_CHARS = 50_000;
const PAGE_LINES = 1000;
const TONES: Record<string, string> = { '+': 'tone-pass', '-': 'tone-deny' };

/** Undefined where there is nothing to compare with, or the two have too little in common. */
function patchLines(before: string | undefined, after: string): string[] | undefined {
  const patch = before ? structuredPatch('', '', before, after, '', '', { maxEditLength: 2000 }) : undefined;
  return patch?.hunks.flatMap(({ newStart, lines }) => [`@ line ${newStart}`, ...lines]);
}

/** What a write changes. `before` is empty for a new file, and absent for one that cannot be read as text. */
export function Difference({ before, after }: { before?: string; after: string }) {
  const [pages, setPages] = useState(1);
  const patch = useMemo(() => patchLines(before, after), [before, after]);
  const whole = useMemo(() => (patch ?? after.split('\n').map((line) => `+${line}`)).join('\n'), [patch, after]);
  const shown = whole.slice(0, pages * PAGE_CHARS).split('\n', pages * PAGE_LINES);
  const hidden = whole.length - shown.join('\n').length;
  if (patch?.length === 0) return <Notice>The content stays the same.</Notice>;

  const more = (
    <Button small onClick={() => setPages(pages + 1)}>
      Show more
    </Button>
  );
  return (
    <div className="difference stack">
      {!patch && before !== '' && <Notice>The two cannot be compared. All of the file is replaced by this.</Notice>}
      <CodeBlock>
        {shown.map((line, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a line has no identity but its place
          <span key={index} className={`line ${TONES[line.charAt(0)] ?? 'muted'}`}>
            <span className="sign">{line.charAt(0)}</span>
            <Visible multiline text={line.slice(1)} />
          </span>
        ))}
      </CodeBlock>
      {hidden > 0 && (
        <Notice tone="warn" action={more}>
          {formatCount(hidden, 'more character')} not shown.
        </Notice>
      )}
    </div>
  );
}
