import type { Bridge } from '../electron/contract/hub.ts';

/** The named calls and events that the preload exposes. */
export const { gatehouse } = window as unknown as { gatehouse: Bridge };
