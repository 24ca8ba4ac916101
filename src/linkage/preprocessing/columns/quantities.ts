import { getOrCreate } from '../../../common/memoize.js';
import { findDecimalCommaColumns } from '../../../graph/text/decimal-separators.js';
import { type DecimalSeparator, readQuantity } from '../../../graph/text/quantity.js';
import { type Column, getMedian, type ValueNormalizer } from './column.js';
import { type Dimension, formatNumber, type Unit, UNITS } from './units.js';

/** A number, in the base unit of its dimension if it has one. */
export interface Measurement {
  readonly amount: number;
  readonly dimension?: Dimension | 'money';
}

const MAX_MEASUREMENT_LENGTH = 40;
const PLAIN_NUMBER = /^-?\d+(?:\.\d+)?$/;
const CLOCK_DURATION = /^(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)$/;
const CURRENCY =
  /(?:\b(?:us|[acr]))?\p{Sc}|(?<![a-z])(?:usd|eur|gbp|jpy|chf|cad|aud|cny|inr|[sdn][eko]k|pln|brl|rub|euros?|dollars?|kr)(?![a-z])/gu;
const MAGNITUDES: Readonly<Record<string, number>> = { k: 1e3, m: 1e6, million: 1e6, bn: 1e9, billion: 1e9 };
const MAGNITUDE_SUFFIX = / ?(k|m|million|bn|billion)$/;
/** A number and its unit. A measurement is one or more terms, as in `5 ft 11 in`. */
const TERM = /(-?[\d.,]*\d(?: \d{3})*) ?((?:fl|sq)\.? ?[a-z]+|[a-zμ]+(?:2$)?|[%"”'’])\.? ?/gy;
/** In a header, these are more often words or abbreviations than units. */
const AMBIGUOUS_HEADER_UNIT = /^(?:[st]|min|days?|second)$/;

/** Parses a number with an optional unit or currency, or a duration such as `3:15`. */
export function parseMeasurement(value: string, decimalSeparator: DecimalSeparator = '.'): Measurement | undefined {
  if (value.length > MAX_MEASUREMENT_LENGTH) return undefined;
  if (decimalSeparator === '.' && PLAIN_NUMBER.test(value)) return { amount: Number(value) };
  if (!/\d/.test(value)) return undefined;
  const text = value.normalize('NFKC').toLowerCase();
  const clock = CLOCK_DURATION.exec(text);
  if (clock)
    return {
      amount: 3600 * Number(clock.at(1) ?? 0) + 60 * Number(clock[2]) + Number(clock[3]),
      dimension: 'duration',
    };
  const amount = parseNumber(text, decimalSeparator);
  const textWithoutCurrency = text.replace(CURRENCY, '').trim();
  if (textWithoutCurrency !== text) return parseMoney(textWithoutCurrency, decimalSeparator);
  if (amount === undefined) return parseTerms(text, decimalSeparator);
  return text.endsWith('%') ? { amount, dimension: 'ratio' } : { amount };
}

/**
 * Returns a function that gives a value's amount in the base unit of its dimension.
 * @param otherColumns The number and quantity columns of the other source.
 */
export function createMeasurementNormalizer(column: Column, otherColumns: readonly Column[]): ValueNormalizer {
  const { decimalSeparator } = getProfile(column);
  const impliedFactor = findImpliedUnit(column, otherColumns)?.factor ?? 1;
  return (value) => {
    const measurement = parseMeasurement(value, decimalSeparator);
    return measurement && formatNumber(measurement.amount * (measurement.dimension ? 1 : impliedFactor));
  };
}

/** What the header and the sample of a column show about its numbers. */
interface MeasurementProfile {
  readonly decimalSeparator: DecimalSeparator;
  readonly headerUnit: Unit | undefined;
  /** The dimension of most values, else that of `headerUnit`. */
  readonly dimension: Measurement['dimension'];
  /** In the base unit, unless the column has no unit at all. */
  readonly medianAmount: number;
}

const profiles = new WeakMap<Column, MeasurementProfile>();

function getProfile(column: Column): MeasurementProfile {
  return getOrCreate(profiles, column, () => {
    const hasDecimalComma = findDecimalCommaColumns((visit) => {
      for (const value of column.sample) visit(column, /\d[\d.,]*/.exec(value)?.[0] ?? '');
    }).has(column);
    const decimalSeparator = hasDecimalComma ? ',' : '.';
    const measurements = column.sample.flatMap((value) => parseMeasurement(value, decimalSeparator) ?? []);
    const dimensions = measurements.map(({ dimension }) => dimension).sort();
    const lastWord = / (\S+(?: 2)?)$/.exec(column.header)?.[1].replace(' ', '') ?? '';
    const isAmbiguous = AMBIGUOUS_HEADER_UNIT.test(lastWord) && !/time|duration|length/.test(column.header);
    const headerUnit = isAmbiguous ? undefined : UNITS.get(lastWord);
    const amounts = measurements.map(({ amount, dimension }) => amount * (dimension ? 1 : (headerUnit?.factor ?? 1)));
    // If one dimension has the majority, it is the median.
    const dimension = dimensions.at(dimensions.length >> 1) ?? headerUnit?.dimension;
    return { decimalSeparator, headerUnit, dimension, medianAmount: getMedian(amounts) ?? 0 };
  });
}

/**
 * The unit of the bare numbers in `column`. That of the header applies only if the other source has the same dimension,
 * so `runtime_minutes` still equals a bare `runtime`. Without one, it is the unit that brings the median closest to
 * that of the other source's column with the same header.
 */
function findImpliedUnit(column: Column, otherColumns: readonly Column[]): Unit | undefined {
  const { headerUnit, dimension, medianAmount } = getProfile(column);
  if (headerUnit)
    return otherColumns.some((other) => getProfile(other).dimension === dimension) ? headerUnit : undefined;
  const counterpart = otherColumns.find(({ header }) => header === column.header);
  if (dimension !== undefined || !counterpart) return undefined;
  const otherProfile = getProfile(counterpart);
  const getError = ({ factor }: Unit): number =>
    Math.abs(Math.log((factor * medianAmount) / otherProfile.medianAmount));
  return [...UNITS.values()]
    .filter((unit) => unit.dimension === otherProfile.dimension && getError(unit) < 1)
    .sort((a, b) => getError(a) - getError(b))
    .at(0);
}

/** Also accepts `.5`, and the `(12.50)` of accounting for a negative number. */
function parseNumber(text: string, decimalSeparator: DecimalSeparator): number | undefined {
  if (/^-?\d+$/.test(text)) return Number(text);
  const signedText = text
    .replace(/^\( ?([\d.,]+[.,]\d\d) ?\)$/, '-$1')
    .replace(/^(-?) ?(?=[.,]\d+$)/, (_, sign: string) => `${sign}0`);
  const quantity = readQuantity(signedText, decimalSeparator);
  return quantity?.kind === 'number' ? quantity.value : undefined;
}

function parseMoney(text: string, decimalSeparator: DecimalSeparator): Measurement | undefined {
  const magnitude = MAGNITUDE_SUFFIX.exec(text);
  const amount = parseNumber(text.slice(0, magnitude?.index).replace(/^- /, '-'), decimalSeparator);
  if (amount === undefined) return undefined;
  return { amount: amount * (magnitude ? MAGNITUDES[magnitude[1]] : 1), dimension: 'money' };
}

function parseTerms(text: string, decimalSeparator: DecimalSeparator): Measurement | undefined {
  const terms = [...text.matchAll(TERM)];
  if (terms.map(([term]) => term).join('') !== text) return undefined;
  const spellings = terms.map((term) => term[2].replace(/[. ]/g, ''));
  // Beside hours or seconds, `m` is minutes.
  const isDuration = spellings.some((spelling) => UNITS.get(spelling)?.dimension === 'duration');
  const units = spellings.map((spelling) => UNITS.get(isDuration && spelling === 'm' ? 'min' : spelling));
  let amount = 0;
  for (const [index, unit] of units.entries()) {
    const number = parseNumber(terms[index][1], decimalSeparator);
    if (!unit || number === undefined || unit.dimension !== units[0]?.dimension) return undefined;
    amount += number * unit.factor;
  }
  return { amount, dimension: units[0]?.dimension };
}
