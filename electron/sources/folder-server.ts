import { randomUUID } from 'node:crypto';
import type { Wall } from '../../servers/kit/protocol/catalog.ts';
import type { Grant } from '../../servers/kit/protocol/files.ts';
import type { Preview } from '../../servers/kit/protocol/preview.ts';
import type { Plan } from '../supervisor/child.ts';
import { serverEntry } from '../supervisor/installation.ts';
import type { Server } from '../supervisor/server.ts';
import { type Survey, survey } from './folder-survey.ts';
import type { FolderContext } from './source.ts';

/** Previews that were denied are never redeemed, so the oldest are forgotten. */
const OPEN_PREVIEWS = 10_000;

/** A server over granted folders, whose child is replaced whenever what it must not see has moved. */
export function folderServer(
  name: string,
  folders: Grant[],
  context: FolderContext,
  plan: (found: Survey) => Pick<Plan, 'config' | 'grants'>,
): Server {
  return context.supervisor.server({ server: name, source: name, tenant: context.tenant }, () => {
    const found = survey(folders, context);
    const { config, grants } = plan(found);
    return {
      entry: serverEntry(name),
      config,
      grants: { ...grants, hide: found.hide },
      stale: () => survey(folders, context).signature !== found.signature,
    };
  });
}

export function folderWalls({ reach, open }: Survey, mayWrite: boolean): Wall[] {
  return reach.folders.map((folder) => {
    const name = `folder ${folder.name}`;
    if (!open.includes(folder)) {
      return {
        name,
        state: 'down',
        detail: "It holds credentials or lies among Gatehouse's own files, so nothing in it can be reached.",
      };
    }
    const access = mayWrite && folder.writable ? 'Read and write, with Undo' : 'Read only';
    return {
      name,
      state: 'up',
      detail: `${access}. Real paths are checked; credentials and open sources are out of reach.`,
    };
  });
}

/**
 * Makes each preview good for one call. The server's fingerprint says what was shown, but cannot count: its child may
 * be replaced at any time.
 */
export function singleUse(): { issue(preview: Preview): Preview; redeem(approved?: string): string | undefined } {
  const open = new Map<string | undefined, string>();
  return {
    issue({ effect, fingerprint }) {
      const ticket = randomUUID();
      open.set(ticket, fingerprint);
      if (open.size > OPEN_PREVIEWS) open.delete(open.keys().next().value);
      return { effect, fingerprint: ticket };
    },
    redeem(approved) {
      const fingerprint = open.get(approved);
      open.delete(approved);
      return fingerprint;
    },
  };
}
