import type { Client } from './channel.ts';
import { shellContract } from './shell.ts';

/** Every channel between the page and the main process. */
export const CONTRACTS = {
  shell: shellContract,
};

export type Contracts = typeof CONTRACTS;

/** `window.gatehouse`. */
export type Bridge = { [Feature in keyof Contracts]: Client<Contracts[Feature]> };
