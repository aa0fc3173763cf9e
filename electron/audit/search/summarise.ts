import type { Facets, Summary } from '../../contract/audit.ts';
import type { AuditFilter, AuditLine, State } from '../../contract/audit-lines.ts';
import { matcher, termsOf } from '../filter.ts';
import { findLines } from './find-lines.ts';
import type { RecordIndex } from './record-index.ts';
import { ALL_TIME, floorTo, GRAINS } from './tallies.ts';

/** Text and sessions have no tallies, so their lines are counted one by one, up to this many. */
const MOST_COUNTED = 1000;
const MOST_BARS = 90;
const FEWEST_BARS = 30;

type Count = { start: number; verdict: State | undefined; count: number };

const countOf = (line: AuditLine): Count => ({
  start: Date.parse(line.time) || 0,
  verdict: line.kind === 'call' ? line.verdict : undefined,
  count: 1,
});

const grainFor = (span: number): number =>
  GRAINS.find((grain) => span / grain < MOST_BARS) ??
  Math.max(...GRAINS) * Math.ceil(span / MOST_BARS / Math.max(...GRAINS));

/** Counts by verdict, and their spread over time. */
export async function summarise(index: RecordIndex, filter: AuditFilter, signal?: AbortSignal): Promise<Summary> {
  if (filter.session !== undefined || termsOf(filter).length > 0) {
    const found = await findLines(index, { filter, limit: MOST_COUNTED + 1, signal }, countOf);
    return { ...laidOut(found.slice(0, MOST_COUNTED)), capped: found.length > MOST_COUNTED };
  }
  await index.catchUp();
  const extent = index.tallies.extent() ?? { from: 0, to: 0 };
  const from = Math.max(filter.from ?? ALL_TIME.from, extent.from);
  const to = Math.min(filter.to ?? ALL_TIME.to, extent.to);
  const shapes = index.shapes(filter);
  const grain = grainFor(to - from);
  const settled = index.tallies
    .covering(from, to, grain)
    .flatMap(({ shape, start, count }) =>
      shapes.has(shape) ? [{ start, count, verdict: shapes.get(shape)?.verdict }] : [],
    );
  const running = index.running().filter(matcher(filter)).map(countOf);
  return { ...laidOut([...settled, ...running], grain), capped: false };
}

function laidOut(counts: Count[], finest = 0): Omit<Summary, 'capped'> {
  const oldest = counts.reduce((least, { start }) => Math.min(least, start), ALL_TIME.to);
  const newest = counts.reduce((most, { start }) => Math.max(most, start), ALL_TIME.from);
  const grain = Math.max(finest, grainFor(newest - oldest));
  const end = floorTo(newest, grain);
  const length = counts.length === 0 ? 0 : Math.max(FEWEST_BARS, (end - floorTo(oldest, grain)) / grain + 1);
  const bars = Array.from({ length }, (_, at) => ({ start: end - (length - 1 - at) * grain, pass: 0, deny: 0 }));
  const verdicts = { pass: 0, deny: 0, error: 0, pending: 0, unknown: 0 };
  for (const { start, verdict, count } of counts) {
    if (verdict) verdicts[verdict] += count;
    const bar = bars.at((floorTo(start, grain) - end) / grain - 1);
    if (bar && (verdict === 'pass' || verdict === 'deny')) bar[verdict] += count;
  }
  return { lines: counts.reduce((sum, { count }) => sum + count, 0), verdicts, grain, bars };
}

/** The values that each filter can take. */
export function facetsOf(index: RecordIndex): Facets {
  const present = new Set(index.tallies.covering(ALL_TIME.from, ALL_TIME.to).map(({ shape }) => shape));
  const shapes = [...index.shapes({})].flatMap(([id, shape]) => (present.has(id) ? [shape] : []));
  const distinct = (values: (string | undefined)[]) =>
    [...new Set(values)].filter((value) => value !== undefined).sort();
  return {
    tool: distinct(shapes.map(({ tool }) => tool)),
    rule: distinct(shapes.map(({ rule }) => rule)),
    tenant: distinct(shapes.map(({ tenant }) => tenant)),
    source: distinct(shapes.flatMap(({ sources }) => sources)),
  };
}
