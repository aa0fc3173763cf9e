import { serve } from '../kit/mcp-serve.ts';
import { SortConfig } from '../kit/protocol/sort.ts';
import { sortSpool } from './sort-spool.ts';

await serve({
  name: 'sort',
  config: SortConfig,
  open: (config) => ({ streams: { rows: () => sortSpool(config) } }),
});
