import { getOrCreate } from '../../common/memoize.js';
import { applyDateOrder, type DateOrder, detectDateOrder, parseTimeSuffix } from './date-parts.js';
import { foldLetters } from './fold.js';
import { ENGLISH_MONTHS, readQuantity } from './quantity.js';

/** A calendar date, as one value gives it. */
export interface ParsedDate {
  /** As yyyymmdd. If `isOrderAmbiguous`, this is the day-first reading. */
  readonly date: number;
  /** The order of day and month in a numeric date with the year last, where the value itself shows it. */
  readonly order?: DateOrder;
  readonly isOrderAmbiguous: boolean;
  readonly hasCentury: boolean;
  /** The second of the day. Empty for none and for midnight. */
  readonly time: string;
}

const MAX_DATE_LENGTH = 60;
/** Three numbers with nothing else but separators. The last separator is as in 1980年1月25日. */
const NUMERIC_DATE = /^\+?(\d{1,4})\s?[-/. 年년]\s?(\d\d?)\s?[-/. 月월]\s?(\d{1,4})[.日일]?$/;
/** The words that a date may contain besides its numbers and the month name. */
const FILLER_WORD = /^(st|nd|rd|th|er|of|de|del|г|(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?)$/;
const MONTH_NAME_LOCALES = ['de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'da', 'pl', 'tr', 'ru'];
const MIN_MONTH_NAME_LENGTH = 3;
/** A spreadsheet's serial date counts days from here. */
const SPREADSHEET_EPOCH_MILLISECONDS = Date.UTC(1899, 11, 30);
const MILLISECONDS_PER_DAY = 86_400_000;

let monthsByPrefix: ReadonlyMap<string, ReadonlySet<number>> | undefined;

/** Parses a value that is a whole date and nothing else, apart from a time of day. */
export function parseDate(value: string): ParsedDate | undefined {
  if (value.length > MAX_DATE_LENGTH) return undefined;
  const text = value.normalize('NFKC').trim();
  const time = parseTimeSuffix(text);
  const dateText = time?.dateText ?? text.replace(/Z$/i, '');
  const parts = NUMERIC_DATE.exec(dateText)?.slice(1);
  const date = parts ? parseNumericDate(parts) : parseNamedMonthDate(dateText);
  return date && { ...date, time: time?.secondOfDay ? String(time.secondOfDay) : '' };
}

/** Parses `19800125`, `25011980`, `01251980` or a spreadsheet's `29245`, which only their column shows to be dates. */
export function parseUnseparatedDate(value: string): ParsedDate | undefined {
  const digits = value.trim().replace(/\.0$/, '');
  if (/^[1-9]\d{4}$/.test(digits))
    return parseDate(new Date(SPREADSHEET_EPOCH_MILLISECONDS + Number(digits) * MILLISECONDS_PER_DAY).toISOString());
  if (!/^\d{8}$/.test(digits)) return undefined;
  const yearFirstDate = parseDate(digits.replace(/^(1[89]\d\d|20\d\d)(..)(..)$/, '$1-$2-$3'));
  return yearFirstDate ?? parseDate(digits.replace(/^(..)(..)(1[89]\d\d|20\d\d)$/, '$1/$2/$3'));
}

/** The date as yyyymmdd, in a column whose dates are written in `order`. */
export function resolveDate({ date, isOrderAmbiguous }: ParsedDate, order: DateOrder): number {
  return isOrderAmbiguous ? applyDateOrder(date, order) : date;
}

function parseNumericDate([first, second, third]: readonly string[]): Omit<ParsedDate, 'time'> | undefined {
  if (first.length === 4 || Number(first) > 31) return third.length <= 2 ? createDate(first, second, third) : undefined;
  const order = detectDateOrder(Number(first), Number(second));
  const date = order === 'monthFirst' ? createDate(third, first, second) : createDate(third, second, first);
  return date && { ...date, order, isOrderAmbiguous: order === undefined };
}

function parseNamedMonthDate(text: string): Omit<ParsedDate, 'time'> | undefined {
  const tokens: string[] = foldLetters(text).match(/\d+|\p{L}+/gu) ?? [];
  const numbers = tokens.filter((token) => /^\d/.test(token));
  const words = tokens.filter((token) => !/^\d/.test(token) && !FILLER_WORD.test(token));
  const month = numbers.length === 2 && words.length === 1 ? findMonth(words[0]) : undefined;
  if (month === undefined) return undefined;
  const [day, year] = numbers[0].length === 4 ? numbers.toReversed() : numbers;
  return createDate(year, String(month), day);
}

function createDate(year: string, month: string, day: string): Omit<ParsedDate, 'time'> | undefined {
  if ((year.length !== 2 && year.length !== 4) || Number(month) === 0 || Number(day) === 0) return undefined;
  const quantity = readQuantity(`${year.padStart(4, '0')}-${month}-${day}`);
  return quantity && { date: quantity.value, isOrderAmbiguous: false, hasCentury: year.length === 4 };
}

/** `word` is a month's name or an abbreviation of at least three letters that fits only one month. */
export function findMonth(word: string): number | undefined {
  if (word.length < MIN_MONTH_NAME_LENGTH) return undefined;
  // English comes first, since loading the other locales takes tens of milliseconds.
  const englishMonth = ENGLISH_MONTHS.findIndex((name) => name.startsWith(word)) + 1;
  if (englishMonth > 0) return englishMonth;
  monthsByPrefix ??= indexMonthNames();
  const months = monthsByPrefix.get(word);
  return months?.size === 1 ? [...months][0] : undefined;
}

function indexMonthNames(): Map<string, Set<number>> {
  const index = new Map<string, Set<number>>();
  for (const locale of MONTH_NAME_LOCALES)
    for (const [name, month] of [...listMonthNames(locale, 'long'), ...listMonthNames(locale, 'short')])
      for (let length = MIN_MONTH_NAME_LENGTH; length <= name.length; length++)
        getOrCreate(index, name.slice(0, length), () => new Set()).add(month);
  return index;
}

function listMonthNames(locale: string, month: 'long' | 'short'): (readonly [name: string, month: number])[] {
  const format = new Intl.DateTimeFormat(locale, { day: 'numeric', month, timeZone: 'UTC' });
  return Array.from({ length: 12 }, (_, index) => {
    const name = format.formatToParts(Date.UTC(2000, index)).find(({ type }) => type === 'month')?.value ?? '';
    return [foldLetters(name), index + 1];
  });
}
