import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Failure } from '../../servers/kit/problem.ts';
import { runWindow } from '../supervisor/window.ts';
import { UsageError } from './exit.ts';

const NO_DISPLAY = `There is no display, so the window cannot open. This works without one:

  npx gatehouse ask --demo "/sql SELECT * FROM spare_part LIMIT 5"`;

export async function openWindow(files: string[]): Promise<void> {
  const missing = files.find((file) => !existsSync(file));
  if (missing !== undefined) throw new UsageError(`There is no command or file called "${missing}".`);
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    throw new Failure(NO_DISPLAY);
  process.exitCode = await runWindow(files.map((file) => resolve(file)));
}
