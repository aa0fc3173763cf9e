import { auditContract } from './audit.ts';
import type { Client } from './channel.ts';
import { shellContract } from './shell.ts';

/** Every channel between the page and the main process. */
export const CONTRACTS = {
  audit: auditContract,
  shell: shellContract,
};

export type Contracts = typeof CONTRACTS;

/** `window.gatehouse`. */
export type Bridge = { [Feature in keyof Contracts]: Client<Contracts[Feature]> };
