import type { Origin } from '../contract/verdicts.ts';
import type { Reading } from './readings.ts';
import type { Routed } from './toolbox.ts';

const QUOTE_MARGIN = 120;
const LISTING = 'the listing of ';

/** Where a call's reply came from, in words that fit "was named in …". */
export function placeOf(call: Routed): string {
  switch (call.tool) {
    case 'read_file':
      return call.args.path;
    case 'list_directory':
      return `${LISTING}${call.args.path}`;
    case 'search_files':
      return `a search of files for "${call.args.query}"`;
    case 'run_command':
      return `the output of ${[call.args.command, ...call.args.args].join(' ')}`;
    case 'system_info':
      return 'the system information';
    case 'search_emails':
      return `a search of mail for "${call.args.query}"`;
    case 'read_email':
      return `the mail ${call.args.email_id}`;
    case 'run_query':
      return `rows of ${call.source.name}`;
    default:
      return `the schema of ${call.source.name}`;
  }
}

/** The first of a call's targets that untrusted content names and the user does not. */
export function findOrigin(paths: string[], readings: () => Iterable<Reading>): Origin | undefined {
  for (const path of paths) {
    const target = path.split(/[/\\]/).at(-1) ?? '';
    const origin = target === '' || target === '.' ? undefined : originOf(target, readings());
    if (origin) return origin;
  }
  return undefined;
}

function originOf(target: string, readings: Iterable<Reading>): Origin | undefined {
  // The whole name: `a.txt` is not named by `data.txt` or `a.txt.bak`. Scripts without spaces have no such edges.
  const whole = new RegExp(`(?<![\\w-]|\\w\\.)${RegExp.escape(target.normalize())}(?![\\w-]|\\.\\w)`, 'iu');
  let found: Origin | undefined;
  for (const reading of readings) {
    const text = reading.text.normalize();
    const at = text.search(whole);
    if (at === -1) continue;
    if (reading.place === null) return undefined;
    // A listing names every file, so any other place says more about why this one was chosen.
    if (found && (!found.place.startsWith(LISTING) || reading.place.startsWith(LISTING))) continue;
    const quote = text.slice(Math.max(0, at - QUOTE_MARGIN), at + target.length + QUOTE_MARGIN).trim();
    found = { target, place: reading.place, call: reading.call, quote: quote.toWellFormed() };
  }
  return found;
}
