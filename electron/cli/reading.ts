import { type Command, Option } from 'commander';
import { Answers, READING_OPTIONS } from '../../servers/kit/protocol/sheets.ts';
import { UsageError } from './exit.ts';

const { dateOrder, decimal, encoding, headerRow, strayText, totalRows } = READING_OPTIONS;

/** Adds the options that settle what a spreadsheet leaves open. */
export const withReading = (command: Command): Command =>
  command
    .optionsGroup('Where a spreadsheet is ambiguous:')
    .addOption(new Option(`${dateOrder} <order>`, 'of dates such as 03/04/2025').choices(['dmy', 'mdy', 'ymd']))
    .addOption(new Option(`${decimal} <mark>`, 'of numbers such as 1.234').choices(['point', 'comma']))
    .option(`${encoding} <name>`, 'of text that is not UTF-8, such as windows-1252')
    .option(`${headerRow} <n>`, 'the row that names the columns, 0 for none', Number)
    .addOption(new Option(`${strayText} <how>`, 'words among numbers or dates').choices(['empty', 'keep']))
    .addOption(new Option(`${totalRows} <how>`, 'rows that may be totals or data').choices(['skip', 'keep']));

export function readingOf(options: Answers): Answers {
  const answers = Answers.strip().safeParse(options);
  if (answers.success) return answers.data;
  throw new UsageError(
    answers.error.issues
      .map(({ path, message }) => `${READING_OPTIONS[path[0] as keyof Answers]}: ${message}`)
      .join('\n'),
  );
}
