import { parseDate } from '../../../graph/text/date-parser.js';
import { hasPhoneNotation, PHONE_HEADER } from '../../../graph/text/phone-parser.js';
import type { ColumnType } from '../../task/column-types.js';
import { isCode, isSexColumn } from './codes.js';
import { type Column, getMedian, measureFraction } from './column.js';
import { isPrecisePoint, parsePoint } from './coordinates.js';
import { readDate } from './date-reader.js';
import { HEADERS } from './headers.js';
import { isEmail, isUrl, normalizeUrl } from './internet-addresses.js';
import { parsePhones } from './phones.js';
import { parseMeasurement } from './quantities.js';
import { isStreetAddress } from './words/addresses.js';
import { hasLegalForm } from './words/organizations.js';
import { isPersonName } from './words/person-names.js';

type Predicate = Parameters<typeof measureFraction>[1];

/** The fraction of a sample that must parse as a type, with and without a header that suggests the type. */
const MIN_FRACTION = { withHeader: 0.5, withoutHeader: 0.8 };
/** The fraction that must have a known given name, legal form or street type. Many real values have none. */
const MIN_KEYWORD_FRACTION = { personName: 0.25, organization: 0.2, address: 0.4 };
const MIN_SHARED_DATE_FRACTION = 0.2;
const INTEGER = /^\d+(?:\.0)?$/;
const PLAUSIBLE_YEAR = /^(?:1[6-9]|20)\d\d(?:\.0)?$/;
const MIN_CODE_LENGTH = 5;
/** By inferred type: the types that replace it if the other source's column of the same name has them. */
const MORE_SPECIFIC_TYPES: Partial<Record<ColumnType, readonly ColumnType[]>> = {
  text: ['person-name', 'organization', 'address', 'phone', 'email', 'url', 'date', 'coordinates'],
  number: ['quantity', 'code', 'phone', 'date'],
  code: ['text', 'address', 'phone', 'date', 'quantity'],
  'person-name': ['organization'],
};

/**
 * Returns the type of each of `columns`, which are those of both sources.
 * @param fixedTypes The types that are declared or otherwise known.
 */
export function inferColumnTypes(
  columns: readonly Column[],
  fixedTypes: ReadonlyMap<Column, ColumnType>,
): Map<Column, ColumnType> {
  const ownTypes = new Map(columns.map((column) => [column, fixedTypes.get(column) ?? inferType(column)]));
  const types = new Map(ownTypes);
  for (const side of [0, 1]) {
    const [ownColumns, otherColumns] = [side, 1 - side].map((index) => columns.filter((c) => c.side === index));
    const findCounterpart = createCounterpartFinder(ownColumns, otherColumns);
    const inferredColumns = ownColumns.filter((column) => !fixedTypes.has(column));
    for (const column of inferredColumns) {
      const counterpart = findCounterpart(column);
      const otherType = counterpart && counterpart.sample.length > 0 ? ownTypes.get(counterpart) : undefined;
      if (otherType && MORE_SPECIFIC_TYPES[ownTypes.get(column) ?? 'text']?.includes(otherType))
        types.set(column, otherType);
    }
    if (ownColumns.some((column) => types.get(column) === 'date')) continue;
    const numericColumns = inferredColumns.filter((column) => /^(?:number|code)$/.test(types.get(column) ?? ''));
    const dateColumns = otherColumns.filter((column) => ownTypes.get(column) === 'date');
    for (const column of findSerialDateColumns(numericColumns, dateColumns)) types.set(column, 'date');
  }
  return types;
}

/** The type that the header and values of `column` suggest. */
function inferType(column: Column): ColumnType {
  const { header } = column;
  const isMostly = (predicate: Predicate): boolean => measureFraction(column, predicate) >= MIN_FRACTION.withoutHeader;
  const isSuggested = (pattern: RegExp, predicate: Predicate): boolean =>
    pattern.test(header) && measureFraction(column, predicate) >= MIN_FRACTION.withHeader;
  const isDate = (value: string): boolean => readDate(value, 'dayFirst') !== undefined;
  const hasCodeHeader = (HEADERS.code.test(header) || HEADERS.postcode.test(header)) && !HEADERS.measure.test(header);

  if (isSexColumn(column)) return 'code';
  if (measureFraction(column, isEmail) >= MIN_FRACTION.withHeader) return 'email';
  if (isMostly(isUrl) || isSuggested(/url|web|homepage|domain/, normalizeUrl)) return 'url';
  if (measureFraction(column, /\d/) < MIN_FRACTION.withHeader) return inferWordType(column);
  if (
    isMostly(isPrecisePoint) ||
    isSuggested(HEADERS.coordinates, (value) => /\..*\./.test(value) && parsePoint(value))
  )
    return 'coordinates';
  if (isSuggested(PHONE_HEADER, (value) => parsePhones(value).length > 0)) return 'phone';
  if (isSuggested(HEADERS.year, isDate) || isSuggested(HEADERS.date, (value) => value.length > 2 && isDate(value)))
    return 'date';
  if (!hasCodeHeader) {
    if (isMostly((value) => (/^\d{8}$|^\d{4}-\d\d\b/.test(value) ? isDate(value) : parseDate(value)))) return 'date';
    if (isMostly(PLAUSIBLE_YEAR) && !HEADERS.measure.test(header)) return 'date';
  }
  if (measureFraction(column, hasPhoneNotation) >= MIN_FRACTION.withHeader) return 'phone';
  if (hasCodeHeader && measureFraction(column, isCode) >= MIN_FRACTION.withHeader) return 'code';
  if (isMostly(parseMeasurement) || isSuggested(HEADERS.measure, parseMeasurement)) {
    if (measureFraction(column, (value) => parseMeasurement(value)?.dimension) >= 0.1) return 'quantity';
    return !HEADERS.measure.test(header) && isMostly(INTEGER) && hasCodeDigits(column) ? 'code' : 'number';
  }
  return isMostly(isCode) && !(column.isName && measureFraction(column, / /) > 0) ? 'code' : inferWordType(column);
}

function inferWordType(column: Column): ColumnType {
  const { header } = column;
  if (HEADERS.personName.test(header)) return 'person-name';
  if (HEADERS.address.test(header) || measureFraction(column, isStreetAddress) >= MIN_KEYWORD_FRACTION.address)
    return 'address';
  if (HEADERS.organization.test(header) || measureFraction(column, hasLegalForm) >= MIN_KEYWORD_FRACTION.organization)
    return 'organization';
  if (HEADERS.personRole.test(header) || measureFraction(column, isPersonName) >= MIN_KEYWORD_FRACTION.personName)
    return 'person-name';
  return 'text';
}

/** Whether the integers in `column` have zero padding, or are long and nearly all of one length. */
function hasCodeDigits(column: Column): boolean {
  const countDigits = (value: string): number => value.replace(/\.0$/, '').length;
  const medianLength = getMedian(column.sample.map(countDigits)) ?? 0;
  const sameLengthFraction = measureFraction(column, (value) => countDigits(value) === medianLength);
  return (
    measureFraction(column, /^0\d/) >= 0.05 ||
    (medianLength >= MIN_CODE_LENGTH && sameLengthFraction >= MIN_FRACTION.withoutHeader)
  );
}

/** A column's counterpart has the same header, or both are their source's only name column. */
function createCounterpartFinder(
  ownColumns: readonly Column[],
  otherColumns: readonly Column[],
): (column: Column) => Column | undefined {
  const sortedColumns = otherColumns.toSorted((a, b) => (a.attribute < b.attribute ? -1 : 1));
  const columnsByHeader = new Map(sortedColumns.map((column) => [column.header, column]));
  const [ownNames, otherNames] = [ownColumns, otherColumns].map((columns) => columns.filter(({ isName }) => isName));
  const nameCounterpart = ownNames.length === 1 && otherNames.length === 1 ? otherNames[0] : undefined;
  return ({ header, isName }) => columnsByHeader.get(header) ?? (isName ? nameCounterpart : undefined);
}

/** Those of `numericColumns` whose digits, read as spreadsheet serials, are dates that `dateColumns` have. */
function findSerialDateColumns(numericColumns: readonly Column[], dateColumns: readonly Column[]): Column[] {
  const candidates = numericColumns.filter(
    (column) =>
      ![HEADERS.postcode, HEADERS.code, HEADERS.measure].some((pattern) => pattern.test(column.header)) &&
      measureFraction(column, /^\d{5}(?:\.0)?$/) >= MIN_FRACTION.withoutHeader,
  );
  if (candidates.length === 0) return [];
  const dates = new Set(
    dateColumns.flatMap(({ values }) => values.flatMap((value) => readDate(value, 'dayFirst') ?? [])),
  );
  const isShared = (value: string): boolean => dates.has(readDate(value, 'dayFirst') ?? NaN);
  return candidates.filter((column) => measureFraction(column, isShared) >= MIN_SHARED_DATE_FRACTION);
}
