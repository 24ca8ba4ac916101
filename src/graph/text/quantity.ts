/**
 * A number or a date. A date's `value` is yyyymmdd, with zeros for missing parts. In a `looseDate`, day and month may
 * be swapped.
 */
export interface Quantity {
  readonly kind: 'number' | 'date' | 'looseDate';
  readonly value: number;
}

export const ENGLISH_MONTHS =
  'january february march april may june july august september october november december'.split(' ');
const MAX_QUANTITY_LENGTH = 40;
/** Longer runs of bare digits are phone numbers and the like, to be compared as text. */
const MAX_NUMBER_DIGITS = 8;

const YEAR_FIRST = /^\+?(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:$|[TZ +-])/;
const YEAR_AND_MONTH = /^(\d{4})-(\d\d)$/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?:$| )/;
const MONTH_NAMED = /^(?:(\d\d?)(?:st|nd|rd|th|\.)?[ -])?([a-z]{3,9})\.?[ -](?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})$/i;
const AMOUNT = /^\p{Sc}?\s?([-+]?\d[\d.,'\s]*(?:e[-+]?\d+)?)\s?[\p{Sc}%]?$/iu;

/** A single separator before exactly three digits, as in `1.234`, is a decimal separator or a group separator. */
const AMBIGUOUS_NUMBER = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const DECIMAL_COMMA_NUMBER = /^[-+]?(?:(?:\d+|\d{1,3}(?:\.\d{3})+),\d+|\d{1,3}(?:\.\d{3}){2,})$/;
const DECIMAL_POINT_NUMBER = /^[-+]?(?:(?:\d+|\d{1,3}(?:,\d{3})+)\.\d+|\d{1,3}(?:,\d{3}){2,})$/;

export type DecimalSeparator = '.' | ',';

/**
 * Parses `value` if it is exactly one number or date.
 * @param decimalSeparator The convention of the value's column. It applies only to ambiguous numbers such as `1.234`
 * and `1,234`.
 */
export function readQuantity(value: string, decimalSeparator: DecimalSeparator = '.'): Quantity | undefined {
  if (value.length > MAX_QUANTITY_LENGTH || !/\d/.test(value)) return undefined;
  const text = normalizeQuantityText(value);
  return readDate(text) ?? readNumber(text, decimalSeparator);
}

/** The decimal separator that `value` implies, or undefined if `value` is ambiguous, an integer or no number. */
export function detectDecimalSeparator(value: string): DecimalSeparator | undefined {
  if (value.length > MAX_QUANTITY_LENGTH || !/\d[.,]\d/.test(value)) return undefined;
  const amount = AMOUNT.exec(normalizeQuantityText(value))?.[1].trim();
  if (amount === undefined || AMBIGUOUS_NUMBER.test(amount)) return undefined;
  const digits = amount.replace(/['\s]/g, '');
  if (DECIMAL_COMMA_NUMBER.test(digits)) return ',';
  return DECIMAL_POINT_NUMBER.test(digits) ? '.' : undefined;
}

/** Swaps the day and month of `date`, a number of the form yyyymmdd. */
export function swapDayAndMonth(date: number): number {
  return date - (date % 10_000) + 100 * (date % 100) + (Math.floor(date / 100) % 100);
}

function normalizeQuantityText(text: string): string {
  return text.normalize('NFKC').trim().replace('−', '-');
}

function readDate(text: string): Quantity | undefined {
  const ordered = YEAR_FIRST.exec(text) ?? YEAR_AND_MONTH.exec(text);
  if (ordered) return createDate(Number(ordered[1]), Number(ordered[2]), Number(ordered.at(3) ?? 0));
  const numeric = YEAR_LAST.exec(text);
  if (numeric) {
    const [first, second, year] = numeric.slice(1).map(Number);
    if (second > 12) return createDate(year, first, second);
    return createDate(year, second, first, first <= 12 ? 'looseDate' : 'date');
  }
  const namedMonthMatch = MONTH_NAMED.exec(text);
  const month = namedMonthMatch
    ? ENGLISH_MONTHS.findIndex((name) => name.startsWith(namedMonthMatch[2].toLowerCase())) + 1
    : 0;
  return namedMonthMatch && month > 0
    ? createDate(Number(namedMonthMatch[4]), month, Number(namedMonthMatch.at(1) ?? namedMonthMatch.at(3) ?? 0))
    : undefined;
}

function createDate(year: number, month: number, day: number, kind: Quantity['kind'] = 'date'): Quantity | undefined {
  return month <= 12 && day <= 31 ? { kind, value: 10_000 * year + 100 * month + day } : undefined;
}

function readNumber(text: string, decimalSeparator: DecimalSeparator): Quantity | undefined {
  const digits = AMOUNT.exec(text)?.[1].replace(/['\s]/g, '');
  if (digits === undefined || /^\d+$/.exec(digits)?.[0].at(MAX_NUMBER_DIGITS)) return undefined;
  // A comma is the decimal mark if it comes last and does not start a group of three, as in 1.234,5 and 12,50.
  const hasDecimalComma =
    /,(\d{1,2}|\d{4,})$|\..*,|^-?0,|\..*\./.test(digits) ||
    (decimalSeparator === ',' && (AMBIGUOUS_NUMBER.test(digits) || DECIMAL_COMMA_NUMBER.test(digits)));
  const value = Number(hasDecimalComma ? digits.replaceAll('.', '').replace(',', '.') : digits.replaceAll(',', ''));
  return Number.isFinite(value) ? { kind: 'number', value } : undefined;
}
