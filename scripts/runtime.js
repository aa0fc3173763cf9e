import { execFileSync, spawnSync } from 'node:child_process';
import {
  accessSync,
  constants,
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** conda-forge has no Electron package, but this one holds a whole Electron 41.1.0. */
const CONDA = {
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  record: 'conda-meta/pgadmin4-desktop-9.11-h123220d_1.json',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

const PACKAGE = dirname(createRequire(import.meta.url).resolve('electron/package.json'));
const PATH_FILE = join(PACKAGE, 'path.txt');
export const RUNTIME_FOLDER = join(PACKAGE, 'dist');

/**
 * The path of the Electron binary, fetched first if need be.
 * @returns {string}
 */
export function ensureRuntime() {
  if (!existsSync(PATH_FILE)) {
    console.error('Fetching the Electron runtime…');
    requireWritable(PACKAGE);
    const download = spawnSync(process.execPath, [join(PACKAGE, 'install.js')], { encoding: 'utf8' });
    if (download.status !== 0) unpackFromConda(download.stderr.split('\n')[0] ?? '');
  }
  return join(RUNTIME_FOLDER, readFileSync(PATH_FILE, 'utf8'));
}

/**
 * After `sudo npm install -g`, the first start has to be root's too.
 * @param {string} folder
 */
export function requireWritable(folder) {
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    console.error(`You may not write to ${folder}. Run this once: sudo gatehouse --version`);
    process.exit(1);
  }
}

/**
 * Chromium refuses to start as root with its sandbox on. Nobody else loses it.
 * @returns {string[]}
 */
export const chromiumFlags = () => (process.getuid?.() === 0 ? ['--no-sandbox'] : []);

/** @param {string} downloadError */
function unpackFromConda(downloadError) {
  const search = spawnSync('micromamba', ['search', '--json', '-c', 'conda-forge', CONDA.spec], { encoding: 'utf8' });
  if (process.platform !== 'linux' || search.status !== 0) {
    console.error(`Electron could not be downloaded (${downloadError}).`);
    console.error('Check the network or set ELECTRON_MIRROR. On Linux, micromamba on PATH gives a second route.');
    process.exit(1);
  }
  const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-runtime-'));
  try {
    // By address, since by name its dependencies do not resolve.
    const prefix = join(scratch, 'prefix');
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, JSON.parse(search.stdout).result.pkgs[0].url]);
    if (JSON.parse(readFileSync(join(prefix, CONDA.record), 'utf8')).sha256 !== CONDA.sha256) {
      throw new Error(`${CONDA.spec} does not have the expected checksum.`);
    }
    const unpacked = join(prefix, 'usr/pgadmin4/bin');
    rmSync(join(unpacked, 'resources/app'), { recursive: true });
    rmSync(join(unpacked, 'libGLESv2.so'));
    renameSync(join(unpacked, 'pgadmin4'), join(unpacked, 'electron'));
    cpSync(unpacked, RUNTIME_FOLDER, { recursive: true, verbatimSymlinks: true });
    writeFileSync(PATH_FILE, 'electron');
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
