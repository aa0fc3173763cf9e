import type { Sample } from '../inquiry.ts';
import type { Cell } from '../sheet.ts';
import { compactDay, MIDNIGHT } from '../values/date.ts';
import { isCode } from '../values/number.ts';
import type { Value } from '../values/value.ts';

const SAMPLES = 3;
const MAX_UNITS = 5;
/** Such as A17, 12b or 4-100. */
const IDENTIFIER = /^(?:[A-Z]{1,4}|(?=.*\d)[\p{L}\d]+(?:[-_/][\p{L}\d]+)*)$/u;

export type Tally = { count: number; samples: Sample[] };

/** Values whose readings exist, and agree with each other, in the same way. */
export type Spelling = Tally & { readings: (string | undefined)[] };

function count<T extends Tally>(tallies: Map<string, T>, key: string, fresh: () => T, line: number, cell: Cell): void {
  const tally = tallies.get(key) ?? fresh();
  if (tally.count++ === 0) tallies.set(key, tally);
  if (tally.samples.length < SAMPLES && !tally.samples.some((sample) => sample.cell === cell))
    tally.samples.push({ line, cell });
}

/** What all the values of one column have shown, in a fixed amount of memory. */
export class Profile {
  readonly kinds = new Map<string, Tally>();
  readonly spellings = { number: new Map<string, Spelling>(), date: new Map<string, Spelling>() };
  readonly units = new Set<string>();
  readonly dateMarks = new Set<string>();
  /** Under each decimal mark, whether some number is not whole. */
  readonly fractional = [false, false];
  /** Whether each number is bare digits, and each other value an identifier. */
  identifiers = true;
  /** Whether some number is written with no unit, which does not go with percentages. */
  unitless = false;
  /** Whether each number could be a day such as 20250304. */
  compactDays = true;
  least = Number.POSITIVE_INFINITY;
  most = Number.NEGATIVE_INFINITY;
  timed = false;
  shortYears = false;

  add(line: number, cell: Cell, value: Value): void {
    if (value.kind === 'empty') return;
    count(this.kinds, value.kind, () => ({ count: 0, samples: [] }), line, cell);
    if (this.identifiers && value.kind !== 'missing') {
      const text = String(cell);
      this.identifiers =
        value.kind === 'number' ? /^\d+$/.test(text) : text.length < 100 && (isCode(text) || IDENTIFIER.test(text));
    }
    if (value.kind !== 'number' && value.kind !== 'date') return;

    const { readings } = value;
    let pattern = '';
    for (const reading of readings) pattern += reading === undefined ? '-' : readings.indexOf(reading);
    count(this.spellings[value.kind], pattern, () => ({ count: 0, samples: [], readings }), line, cell);
    if (value.kind === 'date') {
      if (value.mark) this.dateMarks.add(value.mark);
      this.timed ||= value.time !== undefined && value.time !== MIDNIGHT;
      this.shortYears ||= value.shortYear === true;
      return;
    }
    const [point, comma] = readings;
    this.fractional[0] ||= !isWhole(point ?? comma);
    this.fractional[1] ||= !isWhole(comma ?? point);
    this.compactDays &&= compactDay(point) !== undefined;
    const number = Number(point ?? comma);
    this.least = Math.min(this.least, number);
    this.most = Math.max(this.most, number);
    if (value.unit && this.units.size < MAX_UNITS) this.units.add(value.unit);
    this.unitless ||= !value.unit && typeof cell === 'string' && number !== 0;
  }
}

const isWhole = (reading = ''): boolean => /^-?\d{1,15}$/.test(reading);
