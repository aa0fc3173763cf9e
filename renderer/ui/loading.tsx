import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import type { Loaded } from './hooks.ts';
import { Notice, Spinner } from './status.tsx';

type Props<Value> = { of: Loaded<Value>; label: string; children(value: Value): ReactNode };

/** The loading and the failed state of a view, and then the view. */
export function Loading<Value>({ of: { value, problem, reload }, label, children }: Props<Value>) {
  if (problem === undefined) return value === undefined ? <Spinner label={label} /> : children(value);
  const again = (
    <Button small onClick={reload}>
      Try again
    </Button>
  );
  return (
    <Notice tone="deny" action={again}>
      {problem}
    </Notice>
  );
}
