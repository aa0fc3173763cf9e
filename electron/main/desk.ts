import type { BrowserWindow } from 'electron';
import type { Contract, Emitters, Handlers } from '../contract/channel.ts';
import { LOCAL_TENANT } from '../contract/policy.ts';
import type { Host } from '../host/host.ts';
import type { Workspace } from '../host/workspace.ts';
import type { Secrets } from '../store/secrets.ts';
import { type Granted, openGranted } from './granted.ts';
import { openKeychain } from './keychain.ts';
import { createWindow } from './window.ts';
import { openWindowPolicy, type WindowPolicy } from './window-policy.ts';

/** What the window's features share. */
export type Desk = {
  host: Host;
  /** The desktop user's sources. */
  workspace: Workspace;
  granted: Granted;
  policy: WindowPolicy;
  secrets: Secrets;
  /** The parent of native dialogs. */
  window: BrowserWindow;
  /** Runs at quitting, before the host closes. */
  onClose(cleanUp: () => unknown): void;
  close(): Promise<void>;
};

/** The main process's side of a contract. */
export type Feature<Of extends Contract> = (desk: Desk, emit: Emitters<Of>) => Handlers<Of>;

export function openDesk(host: Host): Desk {
  const policy = openWindowPolicy(host);
  const granted = openGranted(host);
  const workspace = host.workspace({
    tenant: LOCAL_TENANT,
    surface: 'window',
    policy: policy.current,
    sources: granted.get,
    offLimits: () => [policy.path],
  });
  const cleanUps: (() => unknown)[] = [];

  return {
    host,
    workspace,
    granted,
    policy,
    secrets: openKeychain(host.store),
    window: createWindow(host.store),
    onClose: (cleanUp) => void cleanUps.push(cleanUp),
    async close() {
      await Promise.allSettled(cleanUps.map(async (cleanUp) => cleanUp()));
      await host.close();
    },
  };
}
