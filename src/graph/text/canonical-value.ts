import type { Literal } from '../model/knowledge-graph.js';
import { canonicalizeText, normalizeCharacters } from './canonical-text.js';
import { applyDateOrder, DATE_ORDERS, parseTimeSuffix } from './date-parts.js';
import { type DecimalSeparator, readQuantity } from './quantity.js';
import type { ValueFormat } from './value-formats.js';

/** The value of a literal, independent of its notation. */
export interface CanonicalValue {
  readonly key: string;
  /** A currency, a time of day or a custom datatype, which another spelling of the value may omit. Empty if none. */
  readonly qualifier: string;
  /** Set for a date such as 03/04/2020, whose day and month can be swapped. */
  readonly ambiguousDate?: {
    /** The keys of its day-first and month-first readings. */
    readonly readingKeys: readonly [dayFirst: string, monthFirst: string];
    /** Whether `key` is one of those, because the order is known. */
    readonly isResolved: boolean;
  };
}

const MAX_QUANTITY_LENGTH = 64;
const STANDARD_DATATYPE = /^$|^http:\/\/www\.w3\.org\//;
const AMOUNT = /^([-+]?) ?(\p{Sc}?) ?([-+]?)([\d.,][\d.,'’ ]*?)(?:e([-+]?\d{1,3}))? ?(\p{Sc}?)(%?)$/iu;
/** The integer part and the fraction. An integer part with a leading zero is a code, and no number. */
const DECIMALS = {
  '.': /^(0|[1-9]\d*|[1-9]\d{0,2}([,'’ ])\d{3}(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}|(?=\.))(?:\.(\d+))?$/,
  ',': /^(0|[1-9]\d*|[1-9]\d{0,2}([.'’ ])\d{3}(?:\2\d{3})*)(?:,(\d+))?$/,
};
/** As an xsd:date may have it. */
const DATE_ZONE = /(?<=^\d{4}-\d\d-\d\d)(?:Z|[-+]\d\d:\d\d)$/;
const NUMERIC_DATE = /^(?:\+?\d{4}([-/.])\d\d?\1\d\d?|\d{4}-\d\d|\d\d?([-/.])\d\d?\2\d{4})$/;
const NAMED_MONTH_DATE = /^(?:\d\d?[a-z.]{0,2}[ -][a-z]+\.?[ -]|[a-z]+\.?[ -](?:\d\d?[a-z]{0,2},? )?)\d{4}$/i;

/** @param format The format of the literal's attribute. */
export function canonicalizeLiteral({ value, datatype }: Literal, format?: ValueFormat): CanonicalValue {
  const canonical = parseQuantity(value, format) ?? { key: `text ${canonicalizeText(value)}`, qualifier: '' };
  return STANDARD_DATATYPE.test(datatype) ? canonical : { ...canonical, qualifier: canonical.qualifier + datatype };
}

/** Undefined unless all of `value` is one number or one date. */
export function parseQuantity(value: string, format: ValueFormat = {}): CanonicalValue | undefined {
  if (value.length > MAX_QUANTITY_LENGTH || !/\p{Nd}/u.test(value)) return undefined;
  const text = normalizeCharacters(value);
  return parseDate(text, format) ?? parseAmount(text, format);
}

function parseAmount(text: string, { decimalSeparator = '.' }: ValueFormat): CanonicalValue | undefined {
  const match = AMOUNT.exec(text);
  if (!match) return undefined;
  const [, outerSign, prefix, innerSign, digits, exponent = '0', suffix, percent] = match;
  const separators: DecimalSeparator[] = decimalSeparator === '.' ? ['.', ','] : [',', '.'];
  const decimal = DECIMALS[separators[0]].exec(digits) ?? DECIMALS[separators[1]].exec(digits);
  if (!decimal || (outerSign && innerSign)) return undefined;
  // The digits stay a string, since a float would round those beyond the 15th.
  const fraction = decimal.at(3) ?? '';
  const integer = (decimal[1] + fraction).replace(/\D/g, '').replace(/^0+/, '');
  const significand = integer.replace(/0+$/, '');
  const scale = Number(exponent) - fraction.length + integer.length - significand.length;
  const number = significand ? `${outerSign + innerSign === '-' ? '-' : ''}${significand}e${scale}` : '0';
  return { key: `number ${number}${percent}`, qualifier: prefix + suffix };
}

function parseDate(text: string, format: ValueFormat): CanonicalValue | undefined {
  const time = parseTimeSuffix(text);
  const dateText = time?.dateText ?? text.replace(DATE_ZONE, '');
  const date = NUMERIC_DATE.test(dateText) || NAMED_MONTH_DATE.test(dateText) ? readQuantity(dateText) : undefined;
  if (!date || date.kind === 'number') return undefined;
  const qualifier = time ? `${time.secondOfDay} ${time.zone}` : text.slice(dateText.length);
  const [dayFirst, monthFirst] = DATE_ORDERS.map((order) => `date ${applyDateOrder(date.value, order)}`);
  if (date.kind === 'date' || dayFirst === monthFirst) return { key: dayFirst, qualifier };
  const order = format.dateOrder ?? (dateText.includes('.') ? 'dayFirst' : undefined);
  const key = order === undefined ? `ambiguous ${dayFirst}` : `date ${applyDateOrder(date.value, order)}`;
  const ambiguousDate = { readingKeys: [dayFirst, monthFirst] as const, isResolved: order !== undefined };
  return { key, qualifier, ambiguousDate };
}
