import { approvalsContract } from './approvals.ts';
import { auditContract } from './audit.ts';
import { auditSettingsContract } from './audit-settings.ts';
import { builtInContract } from './built-in.ts';
import type { Client } from './channel.ts';
import { connectionsContract } from './connections.ts';
import { conversationsContract } from './conversations.ts';
import { drillContract } from './drill.ts';
import { mailContract } from './mail.ts';
import { modelsContract } from './model-settings.ts';
import { otherHostsContract } from './other-hosts.ts';
import { policyContract } from './policy-editor.ts';
import { resultsContract } from './results.ts';
import { schemaContract } from './schema.ts';
import { sheetImportContract } from './sheet-import.ts';
import { shellContract } from './shell.ts';
import { sourcesContract } from './sources.ts';

/** Every channel between the page and the main process. */
export const CONTRACTS = {
  policy: policyContract,
  audit: auditContract,
  auditSettings: auditSettingsContract,
  shell: shellContract,
  otherHosts: otherHostsContract,
  mail: mailContract,
  drill: drillContract,
  sources: sourcesContract,
  connections: connectionsContract,
  conversations: conversationsContract,
  approvals: approvalsContract,
  models: modelsContract,
  builtIn: builtInContract,
  results: resultsContract,
  schema: schemaContract,
  sheetImport: sheetImportContract,
};

export type Contracts = typeof CONTRACTS;

/** `window.gatehouse`. */
export type Bridge = { [Feature in keyof Contracts]: Client<Contracts[Feature]> };
