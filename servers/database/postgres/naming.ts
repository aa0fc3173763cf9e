import { loadModule, scanSync } from 'libpg-query';
import { serverNaming } from '../naming.ts';

await loadModule();

const isReserved = (word: string): boolean =>
  /^(RESERVED|TYPE_FUNC_NAME)_/.test(scanSync(word).tokens[0]?.keywordName ?? '');

/** Without quotes `Post` is the table `post`, and `user` is the current account. */
export const naming = serverNaming('"', (word) => /[A-Z]/.test(word) || isReserved(word));
