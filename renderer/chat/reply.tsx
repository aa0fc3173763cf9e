import './reply.css';
import { ExternalLink, ImageOff } from 'lucide-react';
import { memo, type ReactElement, type ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { gatehouse } from '../bridge.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { SqlText } from '../ui/sql-text.tsx';
import { Visible } from '../ui/visible.tsx';
import { markdownBlocks } from './markdown-blocks.ts';

/** An address can carry data out, so nothing is fetched or followed. The main process shows it and asks. */
function Address({ to = '', children }: { to?: string; children: ReactNode }) {
  if (!/^https?:\/\//i.test(to)) return children;
  return (
    <button type="button" className="address" title={to} onClick={() => gatehouse.shell.openLink(to)}>
      {children}
      <ExternalLink aria-hidden />
    </button>
  );
}

/** The model's headings are no part of the window's outline. */
const Heading: Components['h1'] = ({ children }) => <p className="heading">{children}</p>;

/** Its text can be copied to a shell, so nothing in it may hide. */
const Code: Components['pre'] = ({ children }) => {
  const { className, children: code = '' } = (children as ReactElement<{ className?: string; children?: string }>)
    .props;
  const text = code.replace(/\n$/, '');
  return (
    <div className="snippet">
      <CodeBlock>{className === 'language-sql' ? <SqlText sql={text} /> : <Visible multiline text={text} />}</CodeBlock>
      <CopyButton text={text} label="Copy code" />
    </div>
  );
};

const COMPONENTS: Components = {
  a: ({ href, children }) => <Address to={href}>{children}</Address>,
  img: ({ src, alt }) => (
    <Address to={src}>
      <ImageOff aria-hidden /> {alt || 'Image'} (not loaded)
    </Address>
  ),
  input: ({ checked }) => (checked ? '☑' : '☐'),
  pre: Code,
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <div className="table-frame" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, Heading])),
};

const PLUGINS = [remarkGfm];

const Block = memo(({ text }: { text: string }) => (
  <Markdown remarkPlugins={PLUGINS} components={COMPONENTS}>
    {text}
  </Markdown>
));

/** The model's words. HTML in them stays text. */
export const Reply = memo(({ text }: { text: string }) => (
  <div className="reply">
    {markdownBlocks(text).map((block, index) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: blocks are only ever appended
      <Block key={index} text={block} />
    ))}
  </div>
));
