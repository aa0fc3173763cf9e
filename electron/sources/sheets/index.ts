export { importSheets } from './import-sheets.ts';
export { isSheet } from './originals.ts';
export { sheetsSource } from './sheets-source.ts';
