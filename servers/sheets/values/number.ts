/** A double holds 15 digits exactly. More, with no fraction, is an id. */
const MAX_DIGITS = 15;
const MAX_CHARS = 60;

const UNITS = 'kg g mg t lb lbs oz km m cm mm mi ft l ml h hrs min s ms kWh pcs °C °F kr kr. zł Kč Ft Fr.'.split(' ');
const NAMED_UNITS = new Set([...UNITS, ...Intl.supportedValuesOf('currency')]);
const SYMBOL = /^(?:%|[A-Z]{0,2}\p{Sc})$/u;

const PARTS =
  /^([+-]?) ?([^\d.,+ -]*\.?(?= )|[^\d.,+ -]*)( ?)([+-]?)([.,]?\d(?:[\d.,' ]*\d)?)(e[+-]?\d{1,3})?(-?)( ?)([^\d ]*)$/i;
const WITH_POINT = /^(\d*|[1-9]\d{0,2}([,' ])\d{3}(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(?<fraction>\d+))?$/;
const WITH_COMMA = /^(\d*|[1-9]\d{0,2}([.' ])\d{3}(?:\2\d{3})*)(?:,(?<fraction>\d+))?$/;
const IP_ADDRESS = /^(?:(?:1?\d?\d|2[0-4]\d|25[0-5])(?:\.|$)){4}$/;

export type NumberValue = {
  kind: 'number';
  /** As JavaScript would spell it, read with a decimal point and with a decimal comma. */
  readings: (string | undefined)[];
  unit?: string;
};

/** Whether digits name something rather than count it: a leading zero, a long id, a phone number. */
export const isCode = (text: string): boolean => /^(?:0\d[\d., ]*|-?\d{16,}|\+\d[\d ]{7,})$/.test(text);

export function readNumber(written: string): NumberValue | undefined {
  if (/^-?(?:0|[1-9]\d{0,14})$/.test(written)) return { kind: 'number', readings: [written, written] };
  if (written.length > MAX_CHARS || isCode(written) || IP_ADDRESS.test(written)) return undefined;
  const text = written
    .normalize('NFKC')
    .replace(/[−–]/g, '-')
    .replaceAll('’', "'")
    // Accountants put a negative number in brackets, and a lone dash for zero.
    .replace(/^([^\d(]*)\(([^()]+)\)([^\d)]*)$/, '-$1$2$3')
    .replace(/^(\p{Sc}) *-$|^- *(\p{Sc})$/u, (_, before, after) => `${before ?? after}0`);
  const parts = PARTS.exec(text);
  if (!parts) return undefined;
  const [, outer, before = '', gapBefore, inner, digits = '', exponent = '', trailing, gapAfter, after = ''] = parts;
  const sign = `${outer}${inner}${trailing}`;
  const unit = before || after;
  if (sign.length > 1 || (before && after)) return undefined;
  // Without its space, 12m or ALL5 may as well be a code.
  if (unit && !SYMBOL.test(unit) && !(NAMED_UNITS.has(unit) && (before ? gapBefore : gapAfter))) return undefined;
  if (exponent && (unit || !/^\d(?:[.,]\d+)?$/.test(digits))) return undefined;

  const readings = [WITH_POINT, WITH_COMMA].map((form) => {
    const match = form.exec(digits);
    if (!match) return undefined;
    const whole = match[1]?.replace(/\D/g, '') || '0';
    const fraction = match.groups?.fraction;
    if (whole.length > MAX_DIGITS) return undefined;
    const reading = `${sign === '-' ? '-' : ''}${whole}${fraction ? `.${fraction}` : ''}${unit === '%' ? 'e-2' : exponent}`;
    return Number.isFinite(Number(reading)) ? reading : undefined;
  });
  return readings.some(Boolean) ? { kind: 'number', readings, unit: unit || undefined } : undefined;
}
