import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = 'release/deb';

/**
 * Builds the deb that electron-builder describes to fpm, a tool that it would have to download, with dpkg-deb instead.
 * @param {string[]} fpmArgs pairs of `--option` and value, then `source=destination` for each file
 * @param {{ depends: string[], recommends: string[] }} relations
 * @param {boolean} quick gives a larger file in a fraction of the time
 */
export function buildDeb(fpmArgs, { depends, recommends }, quick) {
  /** @param {string} name */
  const option = (name) => fpmArgs[fpmArgs.indexOf(`--${name}`) + 1] ?? '';
  rmSync(ROOT, { recursive: true, force: true });
  for (const file of fpmArgs.slice(fpmArgs.findLastIndex((arg) => arg.startsWith('--')) + 2)) {
    const at = file.lastIndexOf('=');
    cpSync(file.slice(0, at), join(ROOT, file.slice(at + 1)), { recursive: true, verbatimSymlinks: true });
  }
  cpSync('LICENSE', join(ROOT, 'usr/share/doc', option('name'), 'copyright'));

  const control = {
    Package: option('name'),
    Version: option('version'),
    Architecture: option('architecture'),
    Maintainer: option('maintainer'),
    'Installed-Size': Number.parseInt(execFileSync('du', ['-sk', ROOT], { encoding: 'utf8' }), 10),
    Depends: depends.join(', '),
    Recommends: recommends.join(', '),
    Section: option('category'),
    Priority: option('deb-priority'),
    Description: option('description'),
  };
  mkdirSync(join(ROOT, 'DEBIAN'));
  const lines = Object.entries(control).map(([name, value]) => `${name}: ${value}\n`);
  writeFileSync(join(ROOT, 'DEBIAN/control'), lines.join(''));
  for (const [script, hook] of Object.entries({ postinst: 'after-install', postrm: 'after-remove' })) {
    cpSync(option(hook), join(ROOT, 'DEBIAN', script));
    chmodSync(join(ROOT, 'DEBIAN', script), 0o755);
  }

  // Whatever the umask was, all may read it and only root may change it.
  execFileSync('chmod', ['-R', 'u=rwX,go=rX', ROOT]);
  const compression = quick ? ['-Zgzip', '-z0'] : ['-Zxz'];
  execFileSync('dpkg-deb', ['--root-owner-group', ...compression, '--build', ROOT, option('package')], {
    stdio: 'inherit',
  });
  rmSync(ROOT, { recursive: true });
}
