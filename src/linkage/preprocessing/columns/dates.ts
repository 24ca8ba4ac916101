import { type Column, getMedian, type ValueNormalizer } from './column.js';
import { type FieldOrder, findPossibleOrders, formatDate, MIN_FULL_DATE, readDate } from './date-reader.js';

/** The dates of one source, as yyyymmdd, against which the other source's ambiguous dates are resolved. */
interface ReferenceDates {
  readonly dates: ReadonlySet<number>;
  readonly years: ReadonlySet<number>;
  readonly medianYear: number;
}

const CENTURIES = [1900, 2000, 1800];
/** Without any four-digit year, two-digit years are from 1935 to 2034. */
const DEFAULT_MEDIAN_YEAR = 1984.5;
/** The epochs and default dates of databases and spreadsheets. */
const PLACEHOLDER_DATES = [
  17530101, 18000101, 18991230, 18991231, 19000101, 19010101, 19040101, 19691231, 19700101, 20000101, 20991231,
];
/** 1111-11-11 and the years 9000 to 9999. */
const IMPOSSIBLE_DATE = /^(?:11111111|9\d{7})$/;
const ZERO_DATE = /^(?:[-0/.: T]{4,}|0001-01-01.*|9{4,8})$/;
/** A placeholder is this many times as frequent as comparable dates. */
const MIN_PLACEHOLDER_RATIO = 3;
/** Or it is this far from every other date: 10 years as a difference of yyyymmdd. */
const MIN_PLACEHOLDER_DISTANCE = 100_000;
const MIN_YEAR_COLUMN_SIZE = 5;

/** Returns a normalizer for each of `columns`, which are the date columns of both sources. */
export function createDateNormalizers(columns: readonly Column[]): Map<Column, ValueNormalizer> {
  const possibleOrders = new Map(columns.map((column) => [column, findPossibleOrders(column.sample)]));
  const readColumn = ({ values }: Column, order: FieldOrder): (number | undefined)[] =>
    values.map((value) => readDate(value, order));
  const datesByColumn = new Map([...possibleOrders].map(([column, [order]]) => [column, readColumn(column, order)]));
  const normalizers = new Map<Column, ValueNormalizer>();
  // The right source is resolved against the left one's final dates, so that both do not swap day and month.
  for (const side of [0, 1]) {
    let reference: ReferenceDates | undefined;
    const getReference = (): ReferenceDates =>
      (reference ??= collectReferenceDates(
        columns.flatMap((column) => (column.side === side ? [] : (datesByColumn.get(column) ?? []))),
      ));
    for (const [column, orders] of possibleOrders) {
      if (column.side !== side) continue;
      const order = orders.length > 1 ? selectOrder(column, orders, getReference()) : orders[0];
      const dates = (order === orders[0] ? (datesByColumn.get(column) ?? []) : readColumn(column, order)).map((date) =>
        date !== undefined && date < MIN_FULL_DATE ? addCentury(date, getReference()) : date,
      );
      datesByColumn.set(column, dates);
      const formatColumnDate = createDateFormatter(dates, column.counts);
      normalizers.set(column, (value, index) => (ZERO_DATE.test(value) ? '' : formatColumnDate(dates[index])));
    }
  }
  return normalizers;
}

/**
 * Returns a function that formats the `dates` of a column. Placeholders are empty. If all dates are the first of
 * January, only the year is kept.
 * @param counts By index in `dates`: the number of literals.
 */
export function createDateFormatter(
  dates: readonly (number | undefined)[],
  counts: readonly number[],
): (date: number | undefined) => string | undefined {
  const countsByDate = new Map<number, number>();
  dates.forEach((date, index) => date && countsByDate.set(date, (countsByDate.get(date) ?? 0) + counts[index]));
  const distinctDates = [...countsByDate.keys()];
  const hasOnlyYears = distinctDates.length >= MIN_YEAR_COLUMN_SIZE && distinctDates.every(isFirstOfJanuary);
  const placeholders = new Set(PLACEHOLDER_DATES.filter((date) => !hasOnlyYears && isPlaceholder(date, countsByDate)));
  return (date) => {
    if (date === undefined) return undefined;
    if (placeholders.has(date) || IMPOSSIBLE_DATE.test(String(date))) return '';
    return formatDate(hasOnlyYears ? date - 101 : date);
  };
}

function isPlaceholder(candidate: number, countsByDate: ReadonlyMap<number, number>): boolean {
  const count = countsByDate.get(candidate);
  if (count === undefined) return false;
  const otherDates = [...countsByDate].filter(([date]) => !PLACEHOLDER_DATES.includes(date));
  if (otherDates.every(([date]) => Math.abs(date - candidate) > MIN_PLACEHOLDER_DISTANCE)) return true;
  // The first of January often stands for a whole year, so it is also compared with that of nearby years.
  const nearbyYears = otherDates.filter(
    ([date]) => isFirstOfJanuary(date) && Math.abs(date - candidate) <= MIN_PLACEHOLDER_DISTANCE,
  );
  return [otherDates, nearbyYears].every(
    (entries) => count >= MIN_PLACEHOLDER_RATIO * (getMedian(entries.map(([, otherCount]) => otherCount)) ?? 0),
  );
}

function isFirstOfJanuary(date: number): boolean {
  return date % 10_000 === 101;
}

function collectReferenceDates(dates: readonly (number | undefined)[]): ReferenceDates {
  const distinctDates = new Set(dates.filter((date) => date !== undefined));
  const years = [...distinctDates].filter((date) => date >= MIN_FULL_DATE).map((date) => Math.floor(date / 10_000));
  return { dates: distinctDates, years: new Set(years), medianYear: getMedian(years) ?? DEFAULT_MEDIAN_YEAR };
}

/** The first of `orders` in which the column's sample shares the most dates with `reference`. */
function selectOrder({ sample }: Column, orders: readonly FieldOrder[], reference: ReferenceDates): FieldOrder {
  const sharedCounts = orders.map(
    (order) =>
      sample
        .flatMap((value) => readDate(value, order) ?? [])
        .filter((date) => reference.dates.has(date) || reference.dates.has(addCentury(date, reference))).length,
  );
  return orders[sharedCounts.indexOf(Math.max(...sharedCounts))];
}

/** Prefers the century in which `reference` has the date, then the year, then the one nearest to its median year. */
function addCentury(date: number, { dates, years, medianYear }: ReferenceDates): number {
  const shortYear = Math.floor(date / 10_000);
  const getDistance = (century: number): number => Math.abs(century + shortYear - medianYear);
  const centuries = CENTURIES.toSorted((a, b) => getDistance(a) - getDistance(b));
  const century =
    centuries.find((candidate) => dates.has(10_000 * candidate + date)) ??
    centuries.find((candidate) => years.has(candidate + shortYear)) ??
    centuries[0];
  return 10_000 * century + date;
}
