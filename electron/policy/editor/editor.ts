import { isDeepStrictEqual } from 'node:util';
import { Failure, Refusal } from '../../../servers/kit/problem.ts';
import { LOCAL_TENANT } from '../../contract/policy.ts';
import type { Glimpse, Limits, PolicyView, Schemas, TenantRules } from '../../contract/policy-editor.ts';
import type { Host } from '../../host/host.ts';
import type { SourceSet } from '../../host/open-sources.ts';
import { requireNarrowing } from './check-edit.ts';
import { glimpseFrom, schemasFrom } from './inspect.ts';
import type { SeatedPolicy } from './seated-policy.ts';
import { entryOf, policyView, rulesOf, withRules } from './tenant-rules.ts';

export type Editor = {
  read(): PolicyView;
  saveTenant(edit: { name: string; rules: TenantRules; was?: TenantRules }): void;
  removeTenant(name: string): void;
  saveLimits(limits: Limits): void;
  schemas(of: { name: string; schema?: string }): Promise<Schemas>;
  viewAs(look: { name: string; rules: TenantRules; source: string; sql?: string }): Promise<Glimpse>;
};

/** What the window's policy editor does. `sourcesOf` gives the sources that a tenant has here. */
export function policyEditor(host: Host, policy: SeatedPolicy, sourcesOf: (tenant: string) => SourceSet): Editor {
  const seat = policy.tenant;

  function sources(name: string): SourceSet {
    if (seat !== LOCAL_TENANT && name !== seat) throw new Refusal('config_update', 'That is not your tenant.');
    return sourcesOf(name);
  }

  return {
    read: () => policyView(policy.current(), seat),

    saveTenant: ({ name, rules, was }) =>
      policy.edit((now) => {
        if (seat === LOCAL_TENANT && !was && (name === LOCAL_TENANT || entryOf(now, name))) {
          throw new Failure(`There is a tenant called ${name} already.`);
        }
        if (was && (seat === LOCAL_TENANT || name === seat) && !isDeepStrictEqual(was, rulesOf(now, name))) {
          throw new Failure('The policy file changed while you were editing. Close this and start again.');
        }
        return withRules(now, name, rules);
      }),

    removeTenant: (name) =>
      policy.edit((now) => {
        delete now.tenants?.[name];
        return now;
      }),

    saveLimits: (limits) => policy.edit((now) => ({ ...now, limits })),

    async schemas({ name, schema }) {
      const set = sources(name);
      // The desktop user picks from all that there is. A tenant's user picks from what the tenant sees now.
      const rules = seat === LOCAL_TENANT ? { schema } : rulesOf(policy.current(), seat);
      const open = await schemasFrom(host, { tenant: seat, policy: withRules({}, seat, rules), sources: set });
      return { open, closed: set.closed ?? [] };
    },

    viewAs({ name, rules, source, sql }) {
      const set = sources(name);
      const now = policy.current();
      const draft = withRules(now, name, rules);
      requireNarrowing(now, draft, seat);
      return glimpseFrom(host, { tenant: name, policy: draft, sources: set }, source, sql);
    },
  };
}
