import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
const NOTICE_FILE = /^(licen[cs]e|notice|copying)/i;

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && NOTICE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  const body = texts.join('\n\n') || `By ${author?.name ?? author ?? 'its authors'}. The package has no licence file.`;
  return `== ${name} ${version} (${license ?? 'see below'})\n\n${body}\n`;
}

/**
 * The licences of all packages that these bundled files belong to. Unbundled packages keep theirs in their folders.
 * @param {string[]} files
 */
export function notices(files) {
  const folders = files.flatMap((file) => PACKAGE_FOLDER.exec(file.replace('\0', ''))?.[0] ?? []);
  const bundled = [...new Set(folders.map((folder) => resolve(folder)))].map(noticeOf);
  return [...new Set(bundled.sort()), readFileSync('packaging/compiled-in-notices.txt', 'utf8')].join('\n');
}
