import type { Place } from '../../kit/protocol/sheets.ts';
import type { Inquiry } from '../inquiry.ts';
import { readValue } from '../values/value.ts';
import type { Profile } from './profile.ts';

/** The ways to read a number or a date, in the order of a value's `readings`. */
const CONVENTIONS = {
  number: { topic: 'decimal', answers: ['point', 'comma'], labels: ['Decimal point', 'Decimal comma'] },
  date: { topic: 'dateOrder', answers: ['dmy', 'mdy', 'ymd'], labels: ['Day first', 'Month first', 'Year first'] },
} as const;
const [POINT, DAY_FIRST, YEAR_FIRST] = [0, 0, 2];

type Kind = keyof typeof CONVENTIONS;

export type Surroundings = {
  place: Place;
  inquiry: Inquiry;
  separator?: string;
  from1904?: boolean;
  neighbours: Profile[];
};

/** The conventions under which every value of a column can be read. */
function fitting(kind: Kind, profile: Profile, answered = -1): number[] {
  const spellings = [...profile.spellings[kind].values()];
  const all = [...CONVENTIONS[kind].answers.keys()].filter((way) => spellings.every(({ readings }) => readings[way]));
  // Only with dashes is 25-03-04 likely to start with its year.
  const likely = all.filter((way) => way !== YEAR_FIRST || way === answered || profile.dateMarks.has('-'));
  return likely.length > 0 ? likely : all;
}

/** The one convention that the sheet's other columns prove. */
function proven(kind: Kind, neighbours: Profile[]): number | undefined {
  const proofs = neighbours.map((profile) => fitting(kind, profile)).filter((ways) => ways.length === 1);
  const ways = new Set(proofs.flat());
  return ways.size === 1 ? [...ways][0] : undefined;
}

/** What a spelling means wherever it is in use. */
function customary(kind: Kind, profile: Profile, separator: string | undefined): number | undefined {
  if (kind === 'date') return [...profile.dateMarks].join('') === '.' ? DAY_FIRST : undefined;
  // Commas between values go with decimal points, but a column of nothing but "1,799" may well be prices.
  const spellings = [...profile.spellings.number.values()];
  const onlyCommas = spellings.every(({ samples }) => samples.some(({ cell }) => String(cell).includes(',')));
  const dollars = profile.units.has('$') || profile.units.has('£');
  return separator === ',' && (dollars || !onlyCommas) ? POINT : undefined;
}

/** Which of a value's readings holds in this column. Where that is open, it asks. */
export function convention(
  kind: Kind,
  profile: Profile,
  { place, inquiry, separator, neighbours }: Surroundings,
): number {
  const { topic, answers, labels } = CONVENTIONS[kind];
  const given = inquiry.answers(place)[topic];
  const answered = (answers as readonly unknown[]).indexOf(given);
  const fit = fitting(kind, profile, answered);
  const mixed = fit.length === 0;
  const ways = mixed ? [0, 1] : fit;
  const samples = [...profile.spellings[kind].values()]
    .filter(({ readings }) => new Set(ways.map((way) => readings[way]).filter(Boolean)).size > 1)
    .flatMap((spelling) => spelling.samples);
  const [sample] = samples;
  if (ways.includes(answered)) return answered;
  if (!sample) return ways[0] ?? 0;

  const implied = mixed ? undefined : (proven(kind, neighbours) ?? customary(kind, profile, separator));
  if (implied !== undefined && ways.includes(implied)) {
    inquiry.note(place, `Read with the ${labels[implied]?.toLowerCase()}, going by the rest of the file.`);
    return implied;
  }
  const choices = ways.map((way) => ({
    answer: answers[way],
    label: labels[way] ?? '',
    preview: samples.map(({ cell }) => {
      const value = readValue(cell);
      const read = ('readings' in value && value.readings[way]) || null;
      return { written: cell, read: kind === 'number' ? Number(read) : read };
    }),
  }));
  const meanings = new Set(choices.map(({ preview }) => preview[0]?.read));
  const why = kind === 'date' ? 'the order of day and month is ambiguous' : 'the decimal mark is ambiguous';
  inquiry.ask(place, topic, sample, `could be ${[...meanings].join(' or ')}: ${why}.`, choices);
  return 0;
}
