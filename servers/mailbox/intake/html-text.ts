import { compile, type FormatCallback } from 'html-to-text';

const MAX_CHARS = 4_000_000;
/** The parser's time grows with the square of the tags that are left open. */
const MAX_TAGS = 100_000;
const MAX_INDENTS = 6;
const INDENTED: Record<string, string> = { blockquote: 'blockquote', ul: 'unorderedList', ol: 'orderedList' };

/** Each level lengthens every line within it, so a small message could otherwise fill the memory. */
const indented: FormatCallback = (element, walk, builder, options) => {
  let depth = 0;
  for (let above = element.parent; above; above = above.parent)
    if (Object.hasOwn(INDENTED, above.name ?? '')) depth += 1;
  const format = (depth < MAX_INDENTS && INDENTED[element.name ?? '']) || 'block';
  builder.options.formatters?.[format]?.(element, walk, builder, options);
};

const convert = compile({
  wordwrap: false,
  limits: { maxDepth: 300, ellipsis: '[…]' },
  // By default all that stands outside <body> is dropped, and mailing lists append their text there.
  baseElements: { selectors: [] },
  formatters: {
    indented,
    cell(element, walk, builder) {
      walk(element.children, builder);
      builder.addInline(' ');
    },
    // An image's address is noise, and often a tracker's.
    altText: (element, _, builder) => builder.addInline(element.attribs?.alt ? ` ${element.attribs.alt} ` : ''),
  },
  selectors: [
    { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
    ...Object.keys(INDENTED).map((selector) => ({ selector, format: 'indented' })),
    { selector: 'li', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    { selector: 'img', format: 'altText' },
    { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...['td', 'th'].map((selector) => ({ selector, format: 'cell' })),
    ...['title', 'style', 'script'].map((selector) => ({ selector, format: 'skip' })),
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
  ],
});

export type HtmlReader = (html: string) => { text: string; cut: boolean };

/** Reads the HTML parts of one message as text, within one allowance. No image, style or link is loaded. */
export function htmlReader(): HtmlReader {
  let chars = MAX_CHARS;
  let tags = MAX_TAGS;
  return (html) => {
    const pieces = html.slice(0, chars).split('<', tags);
    const kept = pieces.join('<');
    chars -= kept.length;
    tags -= pieces.length;
    return { text: convert(kept).trim(), cut: kept.length < html.length };
  };
}
