import { isNameAttribute } from './names.js';

/** A header that marks a table's id column. */
export const ID_HEADER = /^([_@]?id|uri|iri|.*:id(\([^()]*\))?)$/i;

/** A value that ends in a number, such as `P1001`. */
export interface SerialNumber {
  readonly prefix: string;
  readonly number: number;
}

/** Values that differ only in a number at their end. */
interface Series {
  readonly prefix: string;
  readonly numbers: Float64Array;
  readonly min: number;
  readonly max: number;
}

const ID_LIKE_HEADER = /(^|[^a-z])(id|pk|key|no\.?|nr\.?|number|index|row|rowid)$|#$|[a-z]I[dD]$/;
/** The header of an unnamed column, as it is written and as pandas, R and the table reader rename it. */
const UNNAMED_HEADER = /^(|unnamed: \d+(\.\d+)?|column ?\d+|\.{3}\d+|level_0|__index_level_\d+__)$/i;
/** Headers that name no kind of entity. Case and punctuation are removed first. */
const COUNTER_HEADER =
  /^(|[inx]|id|pk|idx|ix|index|rn|pos|position|counter|ordinal|rank|obs|rownames?|objectid|fid|sn|lp|stt|sırano|пп|序号|序號|順番|순번|(s|sl|sr|serial|seq|sequence|row|line|record|rec|lfd)?(no|nr|num|number|id|index)?)$/;
/** Registries whose numbers are global identifiers, although values such as Q42 and Q7251 look like serial numbers. */
const REGISTRY =
  /(^|[^a-z])(wikidata|orcid|isbn|issn|isni|doi|cas|gtin|ean|upc|viaf|gnd|pmid|pubmed|geonames?|imdb|chebi)(id)?([^a-z]|$)/i;
/** Spreadsheets and data frames write 7 as `7.` and `7.0` too. */
const NUMBERED = /^(|.{0,40}?\D)(\d{1,15})(?:\.0?)?$/;
const SHORT_NUMBER = /^\D{0,12}\d{1,7}$/;
const MAX_SERIAL_ID_RANGE = 1e7;
const MIN_RUN_LENGTH = 3;
/**
 * The minimum fraction of the numbers between a run's minimum and maximum that it contains. Deleted rows leave gaps.
 */
const MIN_DENSITY = { underAnyHeader: 0.8, underIdHeader: 0.5 };
const YEARS = { from: 1500, to: 2100 };

export function parseSerialNumber(value: string): SerialNumber | undefined {
  // A fast path: most values do not end in a digit.
  const match = value[value.length - 1] <= '9' ? NUMBERED.exec(value) : null;
  return match ? { prefix: match[1], number: Number(match[2]) } : undefined;
}

/** Returns the text before the trailing number of `value`, or undefined if it has none. */
export function getSerialPrefix(value: string): string | undefined {
  return parseSerialNumber(value)?.prefix;
}

export function isShortNumber(value: string): boolean {
  return SHORT_NUMBER.test(value);
}

/** Whether `header` says only that its column numbers the rows, as `no`, `index` and an empty header do. */
export function isCounterHeader(header: string): boolean {
  return isAnonymousIdHeader(header) || COUNTER_HEADER.test(header.toLowerCase().replace(/[\s._/#№°º-]/g, ''));
}

/** Whether an id column with this header has no name to keep its values under, as `id` and an empty header. */
export function isAnonymousIdHeader(header: string): boolean {
  return ID_HEADER.test(header) || UNNAMED_HEADER.test(header);
}

/** Whether any of `values` has the number 0 or 1. */
export function startsAtFirstRow(values: readonly string[]): boolean {
  return values.some((value) => (parseSerialNumber(value)?.number ?? Infinity) <= 1);
}

/** Whether `ids` were assigned by a counter, unlike e-mail addresses or ISBNs. They may have gaps. */
export function areSerialIds(header: string, ids: readonly string[]): boolean {
  if (ids.length === 0) return false;
  if (REGISTRY.test(header)) return ids.length >= MIN_RUN_LENGTH && isConsecutive(header, ids);
  if ((ids.length === 1 || isIdLike(header)) && ids.every(isShortNumber)) return true;
  const series = parseSeries(ids);
  // A sample of rows has gaps, but a narrower range than globally assigned numbers have.
  return series !== undefined && series.max - series.min < MAX_SERIAL_ID_RANGE && !isMeaningful(header, series);
}

/** Whether `values` are all different and make a dense run, from whatever start. */
export function isConsecutive(header: string, values: readonly string[]): boolean {
  const series = parseSeries(values);
  if (!series || isMeaningful(header, series)) return false;
  const { numbers, min, max } = series;
  const density = numbers.length / (max - min + 1);
  const isRun = isIdLike(header)
    ? density >= MIN_DENSITY.underIdHeader && (numbers.length > 1 || min <= 1)
    : density >= MIN_DENSITY.underAnyHeader && numbers.length >= (min <= 1 ? 2 : MIN_RUN_LENGTH);
  // A data frame's index has no name, and keeps its numbers when rows are filtered out.
  if (!isRun && !isAnonymousIdHeader(header)) return false;
  return numbers.sort().every((number, index) => index === 0 || number > numbers[index - 1]);
}

function isIdLike(header: string): boolean {
  return isAnonymousIdHeader(header) || ID_LIKE_HEADER.test(header) || ID_LIKE_HEADER.test(header.toLowerCase());
}

/** Whether the series is data, such as years or the names Apollo 11 and Apollo 12. */
function isMeaningful(header: string, { prefix, min, max }: Series): boolean {
  if (prefix.endsWith(' ')) return isNameAttribute(header);
  return prefix === '' && min >= YEARS.from && max <= YEARS.to && !isIdLike(header);
}

function parseSeries(values: readonly string[]): Series | undefined {
  const prefix = getSerialPrefix(values.at(0) ?? '');
  if (prefix === undefined) return undefined;
  const numbers = new Float64Array(values.length);
  let [min, max] = [Infinity, 0];
  for (let index = 0; index < values.length; index++) {
    const serial = parseSerialNumber(values[index]);
    if (serial?.prefix !== prefix) return undefined;
    numbers[index] = serial.number;
    min = Math.min(min, serial.number);
    max = Math.max(max, serial.number);
  }
  // 4.1, 4.2 and 4.3 are measurements.
  return /^-?\d+[.,]$/.test(prefix) ? undefined : { prefix, numbers, min, max };
}
