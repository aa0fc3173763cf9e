import { Failure } from '../../servers/kit/problem.ts';
import { guardedFiles, sourceSet } from '../cli/source-set.ts';
import type { Policy } from '../contract/policy.ts';
import type { SourceSet } from '../host/open-sources.ts';
import type { Seat } from '../policy/editor/seat.ts';
import type { SeatedPolicy } from '../policy/editor/seated-policy.ts';
import { entryOf } from '../policy/editor/tenant-rules.ts';
import type { Granted } from './granted.ts';

export type SeatedSources = Granted & {
  /** The sources that a tenant has in this window. */
  of(tenant: string): SourceSet;
  /** Without what the policy gives. */
  chosen(): SourceSet;
  offLimits(): string[];
};

/** What the user granted, with the databases and folders that the policy gives the window's tenant. */
export function seatedSources(granted: Granted, policy: SeatedPolicy, seat: Seat): SeatedSources {
  const options = { policy: policy.path };
  const given = (tenant: string): SourceSet => sourceSet(options, entryOf(policy.current(), tenant) ?? {}, seat.home);

  let known: { policy: Policy; own: SourceSet; offLimits: string[] } | undefined;
  function current(): NonNullable<typeof known> {
    const now = policy.current();
    if (known?.policy !== now)
      known = { policy: now, own: given(seat.tenant), offLimits: [seat.root, ...guardedFiles(options, now)] };
    return known;
  }

  function of(tenant: string): SourceSet {
    const set = granted.get();
    const { databases, folders } = tenant === seat.tenant ? current().own : given(tenant);
    const chosen = set.folders.filter(({ path }) => !folders.some((folder) => folder.path === path));
    return { ...set, databases: databases.length > 0 ? databases : set.databases, folders: [...folders, ...chosen] };
  }

  const unlessGiven =
    <Args extends unknown[], Reply>(change: (...args: Args) => Reply, isGiven: (...args: Args) => boolean) =>
    (...args: Args): Reply => {
      if (isGiven(...args))
        throw new Failure(`The policy sets this for the tenant ${seat.tenant}. Change it in ${policy.path}.`);
      return change(...args);
    };
  const ownDatabase = (): boolean => current().own.databases.length > 0;
  const ownFolder = (path: string): boolean => current().own.folders.some((folder) => folder.path === path);

  return {
    ...granted,
    of,
    chosen: granted.get,
    get: () => of(seat.tenant),
    offLimits: () => current().offLimits,
    addDatabase: unlessGiven(granted.addDatabase, ownDatabase),
    updateDatabase: unlessGiven(granted.updateDatabase, ownDatabase),
    removeDatabase: unlessGiven(granted.removeDatabase, ownDatabase),
    addFolder: unlessGiven(granted.addFolder, ({ path }) => ownFolder(path)),
    removeFolder: unlessGiven(granted.removeFolder, ownFolder),
    onChange(listener) {
      granted.onChange(listener);
      policy.onEdit(listener);
    },
  };
}
