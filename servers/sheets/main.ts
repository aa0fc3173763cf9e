import { serve } from '../kit/mcp-serve.ts';
import { SheetsConfig } from '../kit/protocol/sheets.ts';
import { importFiles } from './import-files.ts';

await serve({
  name: 'sheets',
  config: SheetsConfig,
  open: (config) => ({ streams: { import: () => importFiles(config) } }),
});
