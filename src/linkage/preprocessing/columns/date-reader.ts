import { findMonth, parseDate, parseUnseparatedDate, resolveDate } from '../../../graph/text/date-parser.js';
import { DATE_ORDERS } from '../../../graph/text/date-parts.js';
import { foldLetters } from '../../../graph/text/fold.js';

/** The order of the parts of a numeric date. `yearFirst` applies to two-digit years. */
export const FIELD_ORDERS = [...DATE_ORDERS, 'yearFirst'] as const;
export type FieldOrder = (typeof FIELD_ORDERS)[number];

/** A date below this has a two-digit year. */
export const MIN_FULL_DATE = 1_000_000;

const ISO_DATE = /^([1-9]\d{3})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])(?:$|[TZ +-])/;
const SHORT_DATE = /^(\d\d)([-/.]?)(\d\d)\2(\d\d)$/;
/** With the punctuation and the letter that a citation may add: `(1996a).`. */
const YEAR = /^\W{0,2}(?:ca?\.? ?)?([12]\d{3})(?:\.0|[a-e]|(?:-00){2})?\W{0,3}$/;
const SHORT_YEAR = /^['’]?(\d\d)$/;
const YEAR_AND_MONTH = /^([12]\d{3})[-/.年](\d\d?)(?:-00|月)?$/;
const MONTH_AND_YEAR = /^(\d\d?|\p{L}{3,12})\.?(?:[-/., ]+| de )([12]\d{3})$/u;
const UNIX_TIME = /^(1\d{9})(?:\d{3})?$/;

/** Parses a date of any precision as yyyymmdd, with zeros for missing parts. A two-digit year has no century. */
export function readDate(value: string, order: FieldOrder): number | undefined {
  const iso = ISO_DATE.exec(value);
  if (iso) return Number(iso[1] + iso[2] + iso[3]);
  const year = YEAR.exec(value) ?? SHORT_YEAR.exec(value);
  if (year) return 10_000 * Number(year[1]);
  const text = rewriteDigits(value, order);
  const date = parseDate(text) ?? parseUnseparatedDate(text);
  if (date) return resolveDate(date, order === 'monthFirst' ? order : 'dayFirst');
  const parts = YEAR_AND_MONTH.exec(value)?.slice(1) ?? MONTH_AND_YEAR.exec(value)?.slice(1).reverse();
  const month = parts && readMonth(parts[1]);
  return parts && month ? 10_000 * Number(parts[0]) + 100 * month : undefined;
}

/** Parses the number or name of a month. */
export function readMonth(value: string): number | undefined {
  const number = Number(value);
  return Number.isInteger(number) && number >= 1 && number <= 12 ? number : findMonth(foldLetters(value));
}

/** Formats yyyymmdd as `1968-07-16`, `1968-07` or `1968`. */
export function formatDate(date: number): string {
  const digits = String(date).padStart(8, '0');
  if (digits.endsWith('0000')) return digits.slice(0, 4);
  const yearAndMonth = `${digits.slice(0, 4)}-${digits.slice(4, 6)}`;
  return digits.endsWith('00') ? yearAndMonth : `${yearAndMonth}-${digits.slice(6)}`;
}

/** The orders in which all of `values` that are numeric dates are most often valid. */
export function findPossibleOrders(values: readonly string[]): FieldOrder[] {
  const invalidCounts = { dayFirst: 0, monthFirst: 0, yearFirst: 0 };
  let dateCount = 0;
  for (const value of values) {
    const match =
      /^(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{2,4})\b/.exec(value) ?? /^(\d\d)(\d\d)(\d\d|(?:19|20)\d\d)$/.exec(value);
    if (!match) continue;
    const [first, second, third] = match.slice(1).map(Number);
    dateCount++;
    invalidCounts.dayFirst += Number(first > 31 || second > 12);
    invalidCounts.monthFirst += Number(first > 12 || second > 31);
    invalidCounts.yearFirst += Number(third > 31 || third === 0 || second > 12);
  }
  // A few invalid dates are typos, and rule out no order.
  const maxInvalidCount = Math.min(...Object.values(invalidCounts)) + 0.05 * dateCount;
  return dateCount === 0 ? ['dayFirst'] : FIELD_ORDERS.filter((order) => invalidCounts[order] <= maxInvalidCount);
}

/** Rewrites the notations that `parseDate` lacks: Unix time, a serial with a time of day, and six digits. */
function rewriteDigits(value: string, order: FieldOrder): string {
  const unixTime = UNIX_TIME.exec(value);
  if (unixTime) return new Date(1000 * Number(unixTime[1])).toISOString();
  return value.replace(/^(\d{5})\.\d+$/, '$1').replace(SHORT_DATE, order === 'yearFirst' ? '$4-$3-$1' : '$1-$3-$4');
}
