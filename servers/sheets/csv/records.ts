import { parse } from 'csv-parse';
import { MAX_ROW_CHARS } from '../sheet.ts';

/**
 * The records that each piece of text completes. All those before a fault are given before it is thrown, so that
 * its line can be counted: in a pipeline, the parser's error would discard them.
 */
export async function* records(text: AsyncIterable<string>, delimiter: string): AsyncGenerator<string[][]> {
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    max_record_size: MAX_ROW_CHARS,
  });
  const parsed: string[][] = [];
  const { state } = parser as unknown as { state: { expectedRecordLength: number } };
  parser.push = (record) => {
    if (!record) return true;
    parsed.push(record);
    // The parser builds an error for each record of another width than the first, which under a title is all of them.
    state.expectedRecordLength = record.length;
    return true;
  };
  // Each fault also reaches the callback of the write that met it.
  parser.on('error', () => {});

  async function* after(feed: (done: (fault?: Error | null) => void) => void): AsyncGenerator<string[][]> {
    const fault = await new Promise(feed);
    yield parsed.splice(0);
    if (fault) throw fault;
  }
  for await (const piece of text) yield* after((done) => parser.write(piece, done));
  yield* after((done) => parser.end(done));
}
