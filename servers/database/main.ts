import { serve } from '../kit/mcp-serve.ts';
import { DatabaseConfig } from '../kit/protocol/database.ts';
import { openEngine } from './engine.ts';
import { offer } from './offer.ts';
import { offerChores } from './server/chores.ts';

await serve({
  name: 'database',
  config: DatabaseConfig,
  open: async (config) =>
    'task' in config && config.task === 'chores' ? offerChores(config) : offer(await openEngine(config)),
});
