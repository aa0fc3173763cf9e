import type { Column } from '../protocol/rows.ts';

const NUMERIC_TYPE =
  /\b(?:(?:tiny|small|medium|big)?int(?:eger|\d)?|(?:new)?decimal|numeric|number|real|float\d?|double|long(?:long)?)\b(?!.*\[)/i;

/** Whether a column's strings stand for numbers, as exact decimals and 64-bit integers do. */
export const isNumeric = ({ type }: Column): boolean => NUMERIC_TYPE.test(type);

/** Its groups are the sign, the whole part, the fraction and the exponent. */
export const DECIMAL = /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d{1,4}))?$/i;
