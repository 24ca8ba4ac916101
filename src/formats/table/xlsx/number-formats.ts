import { format, getFormatDateInfo, isDateFormat } from 'numfmt';
import { detachString } from '../../../graph/collections/interner.js';
import type { XlsxArchive } from './archive.js';

/** Converts the stored text of a number cell to its value. */
export type NumberStyle = (storedText: string) => string;

/** `dateOrTime` is a date in some locales and a time of day in others, and a workbook does not record its locale. */
type TemporalKind = 'date' | 'time' | 'dateOrTime' | 'duration';

/** The built-in date and time formats of ECMA-376 Part 1, 18.8.30, including its Chinese, Japanese, Korean and Thai ones. */
const BUILT_IN_FORMAT_IDS: readonly (readonly [TemporalKind, readonly number[]])[] = [
  ['date', [14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 77, 81]],
  ['time', [18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80]],
  ['dateOrTime', [34, 35, 52, 53, 55, 56]],
  ['duration', [46, 79]],
];
const MAX_FORMAT_LENGTH = 255;
/** The serial numbers of 0001-01-01 and 10000-01-01 in the 1900 date system. */
const SERIAL_RANGE = { min: -693_593, end: 2_958_466 };
const DAYS_FROM_1900_TO_1904 = 1462;
/** A larger value in a time format is a timestamp whose date is not displayed. */
const MAX_TIME_DAYS = 366;
/** Spreadsheets store 17 significant digits and display at most 15. */
const DISPLAYED_DIGITS = 15;

/**
 * Reads the workbook's number styles, by cell style index.
 * @param path The styles part.
 * @param uses1904Epoch Whether the workbook uses the 1904 date system.
 */
export async function readNumberStyles(
  archive: XlsxArchive,
  path: string,
  uses1904Epoch: boolean,
): Promise<NumberStyle[]> {
  const epochOffset = uses1904Epoch ? DAYS_FROM_1900_TO_1904 : 0;
  const styleById = new Map(
    BUILT_IN_FORMAT_IDS.flatMap(([kind, ids]) =>
      ids.map((id) => [id, createTemporalStyle(kind, epochOffset)] as const),
    ),
  );
  const styles: NumberStyle[] = [];
  let listName = '';
  await archive.readPart(path, {
    onOpenTag: (name, { numFmtId, formatCode = '' }) => {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) listName = name;
      if (name === 'numFmt' && listName === 'numFmts')
        styleById.set(Number(numFmtId), createCustomStyle(formatCode.slice(0, MAX_FORMAT_LENGTH), epochOffset));
      if (name === 'xf' && listName === 'cellXfs') styles.push(styleById.get(Number(numFmtId)) ?? formatPlainNumber);
    },
  });
  return styles;
}

export function formatPlainNumber(storedText: string): string {
  if (/^-?\d+$/.test(storedText) || !Number.isFinite(Number(storedText))) return detachString(storedText);
  return String(Number(Number(storedText).toPrecision(DISPLAYED_DIGITS)));
}

function createCustomStyle(pattern: string, epochOffset: number): NumberStyle {
  if (isDateFormat(pattern)) return createTemporalStyle(getTemporalKind(pattern), epochOffset);
  // A format that pads with zeros marks a code, such as a postal code or a phone number, which is read as displayed.
  const padsWithZeros = /^0+1$/.test(format(pattern, 1, { throws: false }).replace(/\D/g, ''));
  if (!padsWithZeros) return formatPlainNumber;
  return (storedText) => {
    const value = Number(storedText);
    return Number.isSafeInteger(value) && value >= 0 ? format(pattern, value).trim() : formatPlainNumber(storedText);
  };
}

function getTemporalKind(pattern: string): TemporalKind {
  if (/\[(h+|m+|s+)\]/i.test(pattern)) return 'duration';
  const { year, month, day, seconds } = getFormatDateInfo(pattern);
  // numfmt reports the minutes of `mm:ss` as a month.
  return year || day || (month && !seconds) ? 'date' : 'time';
}

/** Dates and times become ISO 8601, whatever their display format. */
function createTemporalStyle(kind: TemporalKind, epochOffset: number): NumberStyle {
  return (storedText) => {
    const days = Number(storedText);
    const serial = days + epochOffset;
    if (!(serial >= SERIAL_RANGE.min && serial < SERIAL_RANGE.end)) return formatPlainNumber(storedText);
    const isTime =
      kind === 'duration' ||
      (kind === 'time' && Math.abs(days) <= MAX_TIME_DAYS) ||
      (kind === 'dateOrTime' && days >= 0 && days < 1);
    if (isTime) return format('[hh]:mm:ss', days);
    // Excel counts a 29 February 1900. It has no dates before serial 1, where other programs count from 1899-12-30.
    const leap1900 = epochOffset === 0 && serial >= 1;
    return format(Number.isInteger(days) ? 'yyyy-mm-dd' : 'yyyy-mm-dd"T"hh:mm:ss', serial, { leap1900 });
  };
}
