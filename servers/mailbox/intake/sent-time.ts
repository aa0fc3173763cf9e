import { LATEST_TIME } from '../store.ts';

const MONTH = /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|\d{4}[-/]\d\d?[-/]\d/i;
/** Names that mail programs write although RFC 5322 lacks them. Those with two meanings, such as IST, are left out. */
const ZONES: Record<string, string> = {
  BST: '+0100',
  CET: '+0100',
  MET: '+0100',
  CEST: '+0200',
  MEST: '+0200',
  EET: '+0200',
  EEST: '+0300',
  MSK: '+0300',
  HKT: '+0800',
  JST: '+0900',
  KST: '+0900',
  AEST: '+1000',
  AEDT: '+1100',
};

/** `Date.parse` finds a date in almost anything and reads 01/02/2024 the American way, so the month must be clear. */
function timeOf(text: string): number | undefined {
  if (text.length > 200 || !MONTH.test(text) || !/\d{4}|\d:\d\d/.test(text)) return undefined;
  const plain = text.replace(/\(.*\)/, '').trim();
  const time = Date.parse(plain.replace(/([+-]\d{4}) [A-Z]+$/, '$1').replace(/[A-Z]+$/, (zone) => ZONES[zone] ?? zone));
  return time > 0 && time < LATEST_TIME ? time : undefined;
}

/** When a message was sent: by its Date header or, where that is missing or senseless, by when it arrived. */
export function sentTime(headers: { key: string; value: string }[], delivered = ''): number | null {
  const named = (name: string): string[] => headers.filter(({ key }) => key === name).map(({ value }) => value);
  const received = named('received').map((value) => value.slice(value.lastIndexOf(';') + 1));
  return [...named('date'), ...received, delivered].map(timeOf).find((time) => time !== undefined) ?? null;
}
