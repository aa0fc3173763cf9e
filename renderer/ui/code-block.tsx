import type { ReactNode } from 'react';

/** Preformatted text that scrolls when it is long, from the keyboard too. */
export const CodeBlock = ({ children }: { children: ReactNode }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
  <pre className="code-block" tabIndex={0}>
    {children}
  </pre>
);
