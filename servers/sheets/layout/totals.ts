import { filled, type Row } from '../sheet.ts';
import type { Value } from '../values/value.ts';

const WORD =
  '(?:grand |sub-? ?)?totals?|sum|totale|totaal|(?:gesamt|zwischen)?summe|gesamt(?:ergebnis)?|合計|合计|итого';
const IS_TOTAL = new RegExp(`^(?:${WORD}) ?:?$`, 'i');
const HAS_TOTAL = new RegExp(`^(?:${WORD})[ :]| (?:${WORD}):?$`, 'i');

/** A column's sum, under each decimal mark. */
type Sums = { rows: number; columns: [number, number][] };

/** Tells a row of totals from data, by adding up the rows above it. Kept as data, it would double each sum. */
export class Totals {
  readonly #all: Sums = { rows: 0, columns: [] };
  #group: Sums = { rows: 0, columns: [] };
  #last: Row | undefined;

  add(row: Row, values: Value[]): void {
    this.#last = row;
    for (const sums of [this.#all, this.#group]) {
      sums.rows++;
      values.forEach((value, column) => {
        if (value.kind !== 'number') return;
        const [point, comma] = value.readings;
        sums.columns[column] ??= [0, 0];
        sums.columns[column][0] += Number(point ?? comma);
        sums.columns[column][1] += Number(comma ?? point);
      });
    }
  }

  endGroup(): void {
    this.#group = { rows: 0, columns: [] };
  }

  /** `labelled` is a row that calls itself a total and does not add up. */
  judge(row: Row, values: Value[]): 'data' | 'total' | 'labelled' {
    const at = values.findIndex(({ kind }) => kind === 'text');
    const label = String(row.cells[at] ?? '');
    const exact = IS_TOTAL.test(label);
    if (!exact && !HAS_TOTAL.test(label)) return 'data';
    if (values.some(({ kind }, column) => column !== at && (kind === 'text' || kind === 'date'))) return 'data';
    // "North Total" under rows of North.
    const ofGroup = this.#last && filled(this.#last).some((cell) => label.replace(HAS_TOTAL, '').trim() === cell);
    const matches = this.#matches(values, exact || ofGroup ? 1 : 2);
    if (matches.length === 0) return 'data';
    if (exact || ofGroup ? matches.includes(true) : !matches.includes(false)) return 'total';
    return exact ? 'labelled' : 'data';
  }

  /** Whether a row holds nothing but sums, with no label where the row above has one. */
  isBareSum(row: Row, values: Value[]): boolean {
    const first = this.#last?.cells.findIndex((cell) => cell !== null) ?? 0;
    if (values[first]?.kind !== 'empty' || values.some(({ kind }) => kind !== 'number' && kind !== 'empty'))
      return false;
    return this.#matches(values, 3).filter(Boolean).length === filled(row).length;
  }

  /** For each number in a row, whether it is the sum of its column or of its group. */
  #matches(values: Value[], fewestRows: number): boolean[] {
    return values.flatMap((value, column) => {
      if (value.kind !== 'number') return [];
      return [this.#all, this.#group].some(
        ({ rows, columns }) =>
          rows >= fewestRows &&
          value.readings.some((reading, mark) => {
            const sum = columns[column]?.[mark];
            return sum && Math.abs(Number(reading) - sum) <= 0.011 + Math.abs(sum) * 1e-9;
          }),
      );
    });
  }
}
