import './reports.css';
import type { ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import type { Loaded } from '../ui/hooks.ts';
import { Notice, Spinner } from '../ui/status.tsx';

type Props<Row> = {
  about: string;
  tools: ReactNode;
  loaded: Loaded<Row[]>;
  empty: ReactNode;
  children(rows: Row[]): ReactNode;
};

/** The frame of a report, with its loading, failed and empty states. */
export function Report<Row>({ about, tools, loaded: { value, problem, reload }, empty, children }: Props<Row>) {
  return (
    <div className="audit-record">
      <div className="row audit-tools">
        <p className="grow muted">{about}</p>
        {tools}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else that takes the focus */}
      <div className="audit-scroll" tabIndex={0}>
        {problem ? (
          <Notice
            tone="deny"
            action={
              <Button small onClick={reload}>
                Try again
              </Button>
            }
          >
            {problem}
          </Notice>
        ) : !value ? (
          <div className="empty">
            <Spinner label="Reading the record" />
          </div>
        ) : value.length === 0 ? (
          empty
        ) : (
          children(value)
        )}
      </div>
    </div>
  );
}
