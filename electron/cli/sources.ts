import { realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { Failure } from '../../servers/kit/problem.ts';
import type { Answers } from '../../servers/kit/protocol/sheets.ts';
import { LOCAL_TENANT, type Policy, type TenantPolicy } from '../contract/policy.ts';
import { type Host, openHost } from '../host/host.ts';
import type { SourceSet } from '../host/open-sources.ts';
import type { Workspace } from '../host/workspace.ts';
import { describeChange } from '../policy/changes.ts';
import { livePolicy } from '../policy/policy-file.ts';
import { type Surface, tenantPolicy } from '../policy/terms.ts';
import { type DatabaseSpec, namedApart, specsOfFiles } from '../sources/database-spec.ts';
import { ensureDemo } from '../sources/demo.ts';
import { specOfUrl } from '../sources/server/url.ts';
import type { Folder } from '../sources/source.ts';
import { dataFolder } from '../store/home.ts';
import { UsageError } from './exit.ts';
import { readingOf, withReading } from './reading.ts';
import { warn } from './warn.ts';

export type SourceOptions = Answers & {
  demo?: boolean;
  db?: string[];
  files?: string[];
  filesRw?: string[];
  system?: boolean;
  mailbox?: string;
  policy?: string;
  tenant?: string;
};

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Adds the SOURCES flags. They bind the model, not the person who types them. */
export const withSources = (command: Command): Command =>
  withReading(
    command
      .optionsGroup('Sources:')
      .option('--demo', 'the demo database')
      .option(
        '--db <path|url>',
        'a SQLite, CSV, TSV or XLSX file, or a postgres:// or mysql:// URL (repeatable)',
        repeated,
      )
      .option('--files <dir>', 'a folder to read (repeatable)', repeated)
      .option('--files-rw <dir>', 'a folder to read and, with consent, change (repeatable)', repeated)
      .option('--system', 'system information and a few read-only commands')
      .option('--mailbox <address>', 'the imported mail of this owner')
      .option('--policy <file>', 'limits, allow rules and tenants, as JSON')
      .option('--tenant <name>', 'act as this tenant of the policy'),
  ).optionsGroup('Options:');

/** The policy that `--policy` names, followed live. Changes go on record. */
export function policyOf({ policy: path }: SourceOptions, host: Host): () => Policy {
  const none = {};
  if (path === undefined) return () => none;
  return livePolicy(resolve(path), {
    changed: (before, after) => host.note({ kind: 'policy', by: path, change: describeChange(before, after) }),
    broken(reason) {
      warn(reason);
      host.note({ kind: 'alert', rule: 'policy', reason });
    },
  });
}

function folder(path: string, writable: boolean): Folder {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Failure(`${path} is not a folder.`);
  return { path: realpathSync(path), writable };
}

/** Any scheme counts: a mistyped URL that passed for a path would be echoed, password and all. */
const isUrl = (text: string): boolean => /^\s*[\w+:]{2,}:\/\//.test(text);

/** What the flags and the tenant's own entry grant. A tenant's own database stands in for the shared ones. */
function sourceSet(options: SourceOptions, own: TenantPolicy, home: string): SourceSet {
  const ofPolicy = (paths: string | string[] = []): string[] =>
    [paths].flat().map((path) => (isUrl(path) ? path : resolve(dirname(options.policy ?? '.'), path)));
  const named = own.db ? ofPolicy(own.db) : [...(options.demo ? [ensureDemo(home)] : []), ...(options.db ?? [])];
  const files = named.filter((name) => !isUrl(name));
  const servers = named.filter(isUrl).map((url) => specOfUrl(url, process.env));
  const databases: DatabaseSpec[] = [];
  for (const spec of [...specsOfFiles(files, readingOf(options)), ...servers]) {
    const taken = databases.map(({ name }) => name);
    databases.push(namedApart(spec, taken));
  }
  const folders = [
    ...[...(options.files ?? []), ...ofPolicy(own.files)].map((path) => folder(path, false)),
    ...[...(options.filesRw ?? []), ...ofPolicy(own.files_rw)].map((path) => folder(path, true)),
  ];
  return { databases, folders, system: options.system ?? false, mailbox: options.mailbox };
}

/** One tenant's workspace under the flags. Its sources follow the policy as that changes. */
export function workspaceFor(host: Host, options: SourceOptions, policy: () => Policy, surface: Surface): Workspace {
  const tenant = options.tenant ?? LOCAL_TENANT;
  let known: { policy: Policy; set: SourceSet } | undefined;
  const sources = (): SourceSet => {
    const now = policy();
    if (known?.policy !== now)
      known = { policy: now, set: sourceSet(options, tenantPolicy(now, tenant, surface) ?? {}, host.home) };
    return known.set;
  };
  const offLimits = options.policy === undefined ? [] : [resolve(options.policy)];
  return host.workspace({ tenant, surface, policy, sources, offLimits });
}

export type Granted = { host: Host; workspace: Workspace } & AsyncDisposable;

/** Opens the host and the workspace that the flags describe. Take it with `await using`. */
export async function openGranted(options: SourceOptions): Promise<Granted> {
  const host = openHost({ home: dataFolder() });
  try {
    const policy = policyOf(options, host);
    if (!tenantPolicy(policy(), options.tenant ?? LOCAL_TENANT, 'command')) {
      throw new Failure(`The policy does not list the tenant "${options.tenant}".`);
    }
    const workspace = workspaceFor(host, options, policy, 'command');
    if (workspace.sources().length === 0)
      throw new UsageError('Name a source, such as --demo, --db FILE or --files DIR.');
    const { enforced, detail } = host.supervisor.confinement;
    if (!enforced) warn(`The sandbox is weak: ${detail}`);
    return { host, workspace, [Symbol.asyncDispose]: host.close };
  } catch (error) {
    await host.close();
    throw error;
  }
}
