import { compile } from 'html-to-text';

export const MAX_HTML_CHARS = 4_000_000;

/** HTML as plain text. It only reads the markup, so no image, style or link is loaded. */
export const htmlText = compile({
  wordwrap: false,
  limits: { maxDepth: 300, ellipsis: '[…]' },
  // By default all that stands outside <body> is dropped, and mailing lists append their text there.
  baseElements: { selectors: [] },
  formatters: {
    cell(element, walk, builder) {
      walk(element.children, builder);
      builder.addInline(' ');
    },
    // An image's address is noise, and often a tracker's.
    altText: (element, _, builder) => builder.addInline(element.attribs?.alt ? ` ${element.attribs.alt} ` : ''),
  },
  selectors: [
    { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
    { selector: 'img', format: 'altText' },
    { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...['td', 'th'].map((selector) => ({ selector, format: 'cell' })),
    ...['title', 'style', 'script'].map((selector) => ({ selector, format: 'skip' })),
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
  ],
});
