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
import { newlyNamed } from './widening.ts';

export type Editor = {
  read(): PolicyView;
  saveTenant(edit: { name: string; rules: TenantRules; was?: TenantRules }): Promise<void>;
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

  async function schemas({ name, schema }: { name: string; schema?: string }): Promise<Schemas> {
    const set = sources(name);
    // The desktop user picks from all that there is. A tenant's user picks from what the tenant sees now.
    const rules = seat === LOCAL_TENANT ? { schema, tables: { '*': {} } } : rulesOf(policy.current(), seat);
    const open = await schemasFrom(host, { tenant: seat, policy: withRules({}, seat, rules), sources: set });
    return { open, closed: set.closed ?? [] };
  }

  /** `*` leaves out what could show rows past a rule, such as a materialized view. Naming it would let it in. */
  async function requireSeen({ tables }: TenantRules): Promise<void> {
    const named = seat === LOCAL_TENANT ? [] : newlyNamed(rulesOf(policy.current(), seat).tables, tables);
    if (named.length === 0) return;
    const seen = (await schemas({ name: seat })).open.flatMap((schema) =>
      'tables' in schema ? schema.tables.flatMap(({ name }) => [name, `${schema.source}.${name}`]) : [],
    );
    const unseen = named.filter((key) => !seen.includes(key));
    if (unseen.length === 0) return;
    const reason = `You may only narrow your policy. This would show ${unseen.join(', ')}.`;
    host.note({ kind: 'alert', tenant: seat, rule: 'config_update', reason });
    throw new Refusal('config_update', reason);
  }

  return {
    schemas,
    read: () => policyView(policy.current(), seat),

    async saveTenant({ name, rules, was }) {
      await requireSeen(rules);
      policy.edit((now) => {
        if (seat === LOCAL_TENANT && !was && (name === LOCAL_TENANT || entryOf(now, name))) {
          throw new Failure(`There is a tenant called ${name} already.`);
        }
        if (was && (seat === LOCAL_TENANT || name === seat) && !isDeepStrictEqual(was, rulesOf(now, name))) {
          throw new Failure('The policy file changed while you were editing. Close this and start again.');
        }
        return withRules(now, name, rules);
      });
    },

    removeTenant: (name) =>
      policy.edit((now) => {
        delete now.tenants?.[name];
        return now;
      }),

    saveLimits: (limits) => policy.edit((now) => ({ ...now, limits })),

    async viewAs({ name, rules, source, sql }) {
      const set = sources(name);
      await requireSeen(rules);
      const now = policy.current();
      const draft = withRules(now, name, rules);
      requireNarrowing(now, draft, seat);
      return glimpseFrom(host, { tenant: name, policy: draft, sources: set }, source, sql);
    },
  };
}
