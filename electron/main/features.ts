import { CONTRACTS, type Contracts } from '../contract/hub.ts';
import { approvalsFeature } from './approvals.ts';
import { auditFeature } from './audit.ts';
import { auditSettingsFeature } from './audit-settings.ts';
import { builtInFeature } from './built-in.ts';
import { connectionsFeature } from './connections.ts';
import { conversationsFeature } from './conversations.ts';
import type { Desk, Feature } from './desk.ts';
import type { Door } from './door.ts';
import { drillFeature } from './drill.ts';
import { mailFeature } from './mail.ts';
import { modelsFeature } from './models.ts';
import { otherHostsFeature } from './other-hosts.ts';
import { policyFeature } from './policy.ts';
import { resultsFeature } from './results.ts';
import { schemaFeature } from './schema.ts';
import { sheetImportFeature } from './sheet-import.ts';
import { shellFeature } from './shell.ts';
import { sourcesFeature } from './sources.ts';

const FEATURES: { [Name in keyof Contracts]: Feature<Contracts[Name]> } = {
  audit: auditFeature,
  policy: policyFeature,
  auditSettings: auditSettingsFeature,
  shell: shellFeature,
  otherHosts: otherHostsFeature,
  mail: mailFeature,
  drill: drillFeature,
  sources: sourcesFeature,
  connections: connectionsFeature,
  conversations: conversationsFeature,
  approvals: approvalsFeature,
  models: modelsFeature,
  builtIn: builtInFeature,
  results: resultsFeature,
  schema: schemaFeature,
  sheetImport: sheetImportFeature,
};

export function mountFeatures(desk: Desk, door: Door): void {
  function mount<Name extends keyof Contracts>(name: Name): void {
    const contract = CONTRACTS[name];
    door.answer(name, contract, FEATURES[name](desk, door.emitters(name, contract)));
  }
  for (const name of Object.keys(CONTRACTS)) mount(name as keyof Contracts);
}
