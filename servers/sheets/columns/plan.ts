import type { Cell } from '../sheet.ts';
import { CENTURY_PIVOT, compactDay, MIDNIGHT } from '../values/date.ts';
import { serialDate } from '../values/serial-date.ts';
import { readValue, type Value } from '../values/value.ts';
import { convention, type Surroundings } from './convention.ts';
import type { Profile } from './profile.ts';

const TYPED = ['number', 'date', 'time', 'boolean'] as const;
type Typed = (typeof TYPED)[number];

export type ColumnPlan = { type: string; convert(cell: string | number): Cell };

const TEXT: ColumnPlan = { type: 'TEXT', convert: String };

const namedAsDate = (name = ''): boolean =>
  /^day$|(?:^|(?<!(?:^|[ _-])to)[ _-])(?:date(?:time)?|timestamp|datum|fecha)$/i.test(
    name.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').replace(/date time$/i, 'datetime'),
  );

/** Day counts from 1970 to 2064, as in a column of dates that lost its format. */
const holdsSerials = ({ least, most, units }: Profile): boolean => least >= 25_569 && most < 60_000 && units.size === 0;

/** The kind that more than half of a column's values have. */
export function mainKind({ kinds }: Profile): Typed | undefined {
  const present = [...kinds].reduce((sum, [kind, { count }]) => sum + (kind === 'missing' ? 0 : count), 0);
  return TYPED.find((kind) => (kinds.get(kind)?.count ?? 0) * 2 > present);
}

/** Decides a column's type from all of its values. */
export function planColumn(profile: Profile, around: Surroundings): ColumnPlan {
  const { place, inquiry } = around;
  const kind = mainKind(profile);
  if (!kind) return TEXT;
  const units = [...profile.units];
  if (kind === 'number' && (units.length > 1 || (units[0] === '%' && profile.unitless))) {
    inquiry.note(place, `Kept as text, since its numbers are not all in ${units[0]}.`);
    return TEXT;
  }

  const others = [...profile.kinds]
    .filter(([other]) => other !== kind && other !== 'missing')
    .map(([, tally]) => tally);
  const strays = others.flatMap(({ samples }) => samples).toSorted((a, b) => a.line - b.line);
  if (strays[0]) {
    const { strayText } = inquiry.answers(place);
    // Nobody adds up ids, times or truth values, so as text they mislead no one.
    const harmless = kind === 'number' ? profile.identifiers : kind !== 'date';
    if (harmless || strayText === 'keep') return TEXT;
    const count = others.reduce((sum, tally) => sum + tally.count, 0);
    if (strayText) inquiry.note(place, `Read ${count} as empty that are not ${kind}s, first in row ${strays[0].line}.`);
    else {
      const preview = (keep: boolean) => strays.map(({ cell }) => ({ written: cell, read: keep ? cell : null }));
      const more = count > 1 ? ` Nor are ${count - 1} more.` : '';
      inquiry.ask(place, 'strayText', strays[0], `is not a ${kind}, as most of this column is.${more}`, [
        { answer: 'empty', label: 'Read such values as empty', preview: preview(false) },
        { answer: 'keep', label: 'Keep the whole column as text', preview: preview(true) },
      ]);
    }
  }

  const missing = profile.kinds.get('missing');
  if (missing) inquiry.note(place, `Read markers such as ${missing.samples[0]?.cell} as empty (${missing.count}).`);
  const { type, read } = typed(kind, profile, around);
  return { type, convert: (cell) => read(readValue(cell)) ?? null };
}

function typed(
  kind: Typed,
  profile: Profile,
  around: Surroundings,
): { type: string; read(value: Value): Cell | undefined } {
  if (kind === 'boolean')
    return { type: 'BOOLEAN', read: (value) => (value.kind === kind ? Number(value.truth) : null) };
  if (kind === 'time') return { type: 'TIME TEXT', read: (value) => (value.kind === kind ? value.text : null) };

  const way = convention(kind, profile, around);
  const pick = ({ readings }: { readings: (string | undefined)[] }) => readings[way] ?? readings.find(Boolean);
  const note = (text: string): void => around.inquiry.note(around.place, text);
  const dated = kind === 'number' && namedAsDate(around.place.column);
  if (dated && profile.compactDays) {
    return { type: 'DATE TEXT', read: (value) => (value.kind === 'number' ? compactDay(pick(value)) : null) };
  }
  if (dated && holdsSerials(profile)) {
    note("Its numbers are read as a spreadsheet's count of days.");
    return {
      type: profile.fractional[way] ? 'DATETIME TEXT' : 'DATE TEXT',
      read: (value) => (value.kind === 'number' ? serialDate(Number(pick(value)), around.from1904 ?? false) : null),
    };
  }
  if (kind === 'number') {
    for (const unit of profile.units)
      note(unit === '%' ? 'Percentages are fractions: 12% is 0.12.' : `Its numbers are in ${unit}.`);
    const type = profile.fractional[way] ? 'REAL' : 'INTEGER';
    return { type, read: (value) => (value.kind === kind ? Number(pick(value)) : null) };
  }
  if (profile.shortYears) note(`Two-digit years are read as ${1900 + CENTURY_PIVOT} to ${1999 + CENTURY_PIVOT}.`);
  // Declared as DATE alone, a column would compare with '2025' as a number, and every day would come after it.
  return profile.timed
    ? {
        type: 'DATETIME TEXT',
        read: (value) => (value.kind === kind ? `${pick(value)} ${value.time ?? MIDNIGHT}` : null),
      }
    : { type: 'DATE TEXT', read: (value) => (value.kind === kind ? pick(value) : null) };
}
