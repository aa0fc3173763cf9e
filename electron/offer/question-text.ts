import { structuredPatch } from 'diff';
import type { Question } from '../contract/verdicts.ts';
import { visible } from '../contract/visible.ts';

const SHOWN_LINES = 200;
const SHOWN_CHARS = 500;

/** Quoted lines carry a mark in front, so that none can pass for a line of the question itself. */
function excerpt(lines: string[]): string[] {
  const shown = lines
    .slice(0, SHOWN_LINES)
    .map(
      (line) =>
        `│ ${visible(line.slice(0, SHOWN_CHARS))}${line.length > SHOWN_CHARS ? ` … and ${line.length - SHOWN_CHARS} more characters` : ''}`,
    );
  return lines.length > SHOWN_LINES ? [...shown, `… and ${lines.length - SHOWN_LINES} more lines, not shown`] : shown;
}

function difference(before: string | undefined, after: string): string[] {
  const patch =
    before === undefined ? undefined : structuredPatch('', '', before, after, '', '', { maxEditLength: 2000 });
  return patch ? patch.hunks.flatMap(({ lines }) => lines) : after.split('\n').map((line) => `+${line}`);
}

const described = ({ bytes, modifiedMs }: { bytes: number; modifiedMs: number }): string =>
  `${bytes} bytes, last changed ${new Date(modifiedMs).toISOString()}`;

function subjectLines(subject: Question['subject']): string[] {
  switch (subject.kind) {
    case 'write': {
      const { path, existing, content } = subject;
      const title = existing
        ? `Overwrite ${visible(path.absolute)} (${described(existing)})?`
        : `Create ${visible(path.absolute)}?`;
      return [title, ...excerpt(difference(existing?.text, content))];
    }
    case 'delete':
      return [`Delete ${visible(subject.path.absolute)} (${described(subject.existing)})?`];
    case 'command':
      return [`Run ${visible(JSON.stringify(subject.argv))} in ${visible(subject.folder)}?`];
    case 'send':
      return [
        visible(
          `Send this to ${subject.address}? The session has read ${subject.alreadyRead.join(', ')}, and the text could carry that data.`,
        ),
        ...excerpt(subject.text.split('\n')),
      ];
  }
}

/** A question as plain text, for a client that shows its own dialog. */
export function questionText({ subject, origin }: Question): string {
  const provenance = origin
    ? [visible(`${origin.target} was named in ${origin.place}:`), ...excerpt(origin.quote.split('\n'))]
    : [];
  return [...subjectLines(subject), ...provenance].join('\n');
}
