import { DATE_ORDERS, type DateOrder } from '../../../graph/text/date-parts.js';
import { type ParsedDate, parseDate, parseUnseparatedDate, resolveDate } from '../../../graph/text/date-parser.js';
import { type IdentifierColumn, isMostly, type Normalizer } from './normalizer.js';

/** yyyymmdd modulo this is yymmdd. */
const CENTURY_MODULUS = 1_000_000;

/** Undefined unless one of `columns` holds dates. Dates are compared at the precision that both graphs have. */
export function createDateNormalizer(columns: readonly IdentifierColumn[]): Normalizer | undefined {
  if (!columns.some((column) => isMostly(column, (value) => parseDate(value) !== undefined))) return undefined;
  const datesByValue = new Map<string, ParsedDate | undefined>();
  for (const { values } of columns)
    for (const value of values)
      if (!datesByValue.has(value)) datesByValue.set(value, parseDate(value) ?? parseUnseparatedDate(value));
  const dates = columns.map(({ values }) => values.flatMap((value) => datesByValue.get(value) ?? []));
  const dateColumns = dates.filter(({ length }) => length > 0);
  const comparesTime = dateColumns.every((column) => column.some(({ time }) => time !== ''));
  const hasShortYears = dateColumns.some((column) => column.some(({ hasCentury }) => !hasCentury));
  const formatKey = (date: ParsedDate, order: DateOrder): string =>
    `${resolveDate(date, order) % (hasShortYears ? CENTURY_MODULUS : Infinity)} ${comparesTime ? date.time : ''}`;

  const possibleOrders = dates.map(findPossibleOrders);
  const likeliestOrders: DateOrder[] = [];
  // A column that allows both orders takes the one in which it shares more dates with the other graph.
  columns.forEach(({ side }, index) => {
    const otherKeys = new Set(
      dates.flatMap((otherDates, otherIndex) => {
        const orders = otherIndex < index ? [likeliestOrders[otherIndex]] : possibleOrders[otherIndex];
        if (columns[otherIndex].side === side) return [];
        return orders.flatMap((order) => otherDates.map((date) => formatKey(date, order)));
      }),
    );
    const countShared = (order: DateOrder): number =>
      dates[index].filter((date) => otherKeys.has(formatKey(date, order))).length;
    likeliestOrders.push(possibleOrders[index].toSorted((a, b) => countShared(b) - countShared(a))[0]);
  });

  return (value, column) => {
    const date = datesByValue.get(value);
    const index = columns.indexOf(column);
    return (
      date && {
        type: 'date',
        exactKey: formatKey(date, likeliestOrders[index]),
        compatibleKeys: possibleOrders[index].map((order) => formatKey(date, order)),
      }
    );
  };
}

/** Both orders, unless all unambiguous dates of the column have the same one. */
function findPossibleOrders(dates: readonly ParsedDate[]): readonly DateOrder[] {
  const orders = DATE_ORDERS.filter((order) => dates.some((date) => date.order === order));
  return orders.length === 1 ? orders : DATE_ORDERS;
}
