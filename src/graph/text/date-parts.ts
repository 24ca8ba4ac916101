import { swapDayAndMonth } from './quantity.js';

/** The order of day and month in a numeric date that has its year last. */
export const DATE_ORDERS = ['dayFirst', 'monthFirst'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** A time of day at the end of a text. */
export interface TimeSuffix {
  /** The text before the time and its separator. */
  readonly dateText: string;
  readonly secondOfDay: number;
  /** As `+0100`, or `Z` for UTC. Empty if the text has none. */
  readonly zone: string;
}

const TIME_SUFFIX =
  /(?:T|,?\s+)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(?:([ap])m)?\s*(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;
const UTC_ZONE = /^(?:Z|UTC|GMT|[+-]00(?::?00)?)$/i;

/** The order that a date's `first` and `second` numbers imply. Undefined unless exactly one of them exceeds 12. */
export function detectDateOrder(first: number, second: number): DateOrder | undefined {
  if (first > 12 === second > 12) return undefined;
  return first > 12 ? 'dayFirst' : 'monthFirst';
}

/** Reads an ambiguous date in `order`. `dayFirstDate` and the result are numbers of the form yyyymmdd. */
export function applyDateOrder(dayFirstDate: number, order: DateOrder): number {
  return order === 'monthFirst' ? swapDayAndMonth(dayFirstDate) : dayFirstDate;
}

/** Undefined unless `text` ends in a time such as `T15:00:00Z` or `, 3:00 PM`. */
export function parseTimeSuffix(text: string): TimeSuffix | undefined {
  const match = TIME_SUFFIX.exec(text);
  if (!match) return undefined;
  const [, hour, minute, second = '0', meridiem = '', zone = ''] = match;
  const hourOfDay = meridiem ? (Number(hour) % 12) + (meridiem.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  return {
    dateText: text.slice(0, match.index),
    secondOfDay: 3600 * hourOfDay + 60 * Number(minute) + Number(second),
    zone: UTC_ZONE.test(zone) ? 'Z' : zone.replace(':', '').replace(/^[+-]\d\d$/, '$&00'),
  };
}
