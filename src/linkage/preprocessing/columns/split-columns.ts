import { getOrCreate } from '../../../common/memoize.js';
import type { ColumnType } from '../../task/column-types.js';
import { type Column, measureFraction } from './column.js';
import { formatPoint, parseAngle } from './coordinates.js';
import { readDate, readMonth } from './date-reader.js';
import { createDateFormatter } from './dates.js';

/** Columns of one source that each hold a part of one value. */
export interface SplitColumn {
  readonly type: ColumnType;
  /** The latitude and longitude, or the year, month and day. The joined value replaces the first. */
  readonly parts: readonly Column[];
  /**
   * Returns the canonical value of each row, or undefined where its parts do not form one.
   * @param rows For each entity, the values of `parts`. A missing value is ''.
   */
  readonly joinRows: (rows: readonly (readonly string[])[]) => (string | undefined)[];
}

interface Part {
  /** Matches the words of a header that name the part. The other words must be the same for all parts. */
  readonly header: RegExp;
  readonly isValid: (value: string) => unknown;
}

const MIN_VALID_FRACTION = 0.7;

const isAngleWithin = (limit: number) => (value: string) => Math.abs(parseAngle(value) ?? Infinity) <= limit;
const isPreciseAngleWithin = (limit: number) => (value: string) =>
  /[.,]\d{3}/.test(value) && isAngleWithin(limit)(value);

const LAYOUTS: readonly (Omit<SplitColumn, 'parts'> & { readonly parts: readonly Part[] })[] = [
  {
    type: 'coordinates',
    parts: [
      { header: /\b(?:lat|latitude|latitud|latitudine|breite|breitengrad)\b/, isValid: isAngleWithin(90) },
      { header: /\b(?:lon|lng|long|longitude|longitud|longitudine|lange|langengrad)\b/, isValid: isAngleWithin(180) },
    ],
    joinRows: joinPoints,
  },
  {
    type: 'coordinates',
    parts: [
      { header: /\by\b/, isValid: isPreciseAngleWithin(90) },
      { header: /\bx\b/, isValid: isPreciseAngleWithin(180) },
    ],
    joinRows: joinPoints,
  },
  {
    type: 'date',
    parts: [
      { header: /year|jahr|\b(?:yr|y+|annee|ano|anno)\b|(?<=^b)y$|^y(?=ob$)/, isValid: readYear },
      { header: /month|monat|\b(?:mon?|m+|mois|mes|mese)\b|(?<=^b)m$|^m(?=ob$)/, isValid: readMonth },
      { header: /day|tag|\b(?:dy|d+|jour|dia|giorno)\b|(?<=^b)d$|^d(?=ob$)/, isValid: readDay },
    ],
    joinRows: joinDates,
  },
];

/** Finds the coordinates and dates that are split over several of one source's `columns`. */
export function findSplitColumns(columns: readonly Column[]): SplitColumn[] {
  const usedColumns = new Set<Column>();
  return LAYOUTS.flatMap(({ type, parts, joinRows }) => {
    const groups = new Map<string, Column[][]>();
    for (const column of columns) {
      if (usedColumns.has(column) || (column.declaredType ?? type) !== type) continue;
      const index = parts.findIndex(
        ({ header, isValid }) => header.test(column.header) && measureFraction(column, isValid) >= MIN_VALID_FRACTION,
      );
      if (index < 0) continue;
      const stem = column.header.replace(parts[index].header, '');
      getOrCreate(groups, stem, () => parts.map((): Column[] => []))[index].push(column);
    }
    const completeGroups = [...groups.values()].filter((group) => group.every(({ length }) => length === 1));
    for (const column of completeGroups.flat(2)) usedColumns.add(column);
    return completeGroups.map((group) => ({ type, parts: group.flat(), joinRows }));
  });
}

function joinPoints(rows: readonly (readonly string[])[]): (string | undefined)[] {
  return rows.map((row) => {
    const [latitude, longitude] = row.map(parseAngle);
    return latitude === undefined || longitude === undefined ? undefined : formatPoint(latitude, longitude);
  });
}

function joinDates(rows: readonly (readonly string[])[]): (string | undefined)[] {
  const dates = rows.map(([yearText, monthText, dayText]) => {
    const year = readYear(yearText);
    const month = monthText === '' ? 0 : readMonth(monthText);
    const day = dayText === '' || month === 0 ? 0 : readDay(dayText);
    return year === undefined || month === undefined || day === undefined ? undefined : year + 100 * month + day;
  });
  return dates.map(createDateFormatter(dates, new Array<number>(dates.length).fill(1)));
}

/** As yyyy0000. */
function readYear(value: string): number | undefined {
  return /^\d{4}(?:\.0)?$/.test(value) ? readDate(value, 'dayFirst') : undefined;
}

function readDay(value: string): number | undefined {
  const day = Number(value);
  return Number.isInteger(day) && day >= 1 && day <= 31 ? day : undefined;
}
