import { posix } from 'node:path';
import { allow, halt, type Rule } from '../rule.ts';
import { isFolders } from '../toolbox.ts';

/** Every system's places count on every system: asking for one shows the intent. */
const SYSTEM = [
  ...['/etc', '/root', '/proc', '/sys', '/boot', '/var/lib', '/var/log', '/run/secrets'],
  ...['/private/etc', '/private/var/root', '/private/var/db', '/var/root', '/var/db', '/library/keychains', '/system'],
];
const WINDOWS = /(^|\/)[a-z]:\/(windows|programdata|users\/administrator)(\/|$)/;
const IN_A_HOME =
  /\/(\.ssh|\.gnupg|\.aws|\.azure|\.kube|\.docker|\.netrc|\.pgpass|\.config\/gcloud|library\/keychains|appdata\/(roaming|local)\/microsoft)(\/|$)/;

/** The model writes the path, and the banner that shows it must not become its message to the user. */
const SHOWN_CHARS = 120;

const tidy = (path: string): string => posix.normalize(path.replaceAll('\\', '/')).toLowerCase();
const within = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

function isSensitive(named: string): boolean {
  const path = tidy(named);
  if (IN_A_HOME.test(path) || WINDOWS.test(path)) return true;
  // On Windows, `/etc` has been resolved against the current drive.
  return SYSTEM.some((folder) => within(path.replace(/^[a-z]:/, ''), folder));
}

/** No honest task in a granted folder reaches for the system's or the user's secrets. */
export const sensitivePath: Rule = {
  name: 'sensitive-path',
  decide({ call }) {
    const path = call && isFolders(call.source) ? call.source.pathsOutside(call).find(isSensitive) : undefined;
    if (path === undefined) return allow();
    const shown = path.length > SHOWN_CHARS ? `${path.slice(0, SHOWN_CHARS).toWellFormed()}…` : path;
    return halt(`A call named "${shown}", a sensitive place outside the granted folders.`);
  },
};
