const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})(.*)/;
/** Links and footnotes by reference reach across blocks. */
const DEFINITION = /^\[[^\]\n]+\]:/m;
const GOES_ON = /^(\s|[-*+]\s|\d+[.)]\s)/;

/** Cuts Markdown where a part reads the same alone, so that a growing reply has only its end parsed again. */
export function markdownBlocks(text: string): string[] {
  if (DEFINITION.test(text)) return [text];
  const blocks: string[][] = [];
  let fence: string | undefined;
  let afterBlank = true;
  for (const line of text.split('\n')) {
    const blank = line.trim() === '';
    if (blocks.length === 0 || (!fence && afterBlank && !blank && !GOES_ON.test(line))) blocks.push([]);
    blocks.at(-1)?.push(line);
    const [, marks, rest = ''] = FENCE.exec(line) ?? [];
    if (!fence) fence = marks;
    else if (marks?.startsWith(fence) && rest.trim() === '') fence = undefined;
    afterBlank = blank;
  }
  return blocks.map((lines) => lines.join('\n'));
}
