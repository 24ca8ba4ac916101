import { swapDayAndMonth } from '../../../graph/text/quantity.js';
import { type AgreementLevel, CLOSE, DIFFERENT, DISTANT, EQUAL, SIMILAR } from './agreement.js';

/** The place values of the year and the month in a date of the form yyyymmdd. An unknown month or day is 0. */
const YEAR_UNIT = 10_000;
const MONTH_UNIT = 100;

/** Grades two numbers by their relative difference. */
export function compareNumbers(a: number, b: number): AgreementLevel {
  if (a === b) return EQUAL;
  const difference = Math.abs(a - b) / Math.max(Math.abs(a), Math.abs(b));
  return difference < 0.001 ? CLOSE : difference < 0.05 ? SIMILAR : difference < 0.3 ? DISTANT : DIFFERENT;
}

/**
 * Grades two dates, each of the form yyyymmdd or yyyy. They are close if they are equal at the precision of the less
 * precise one, or if day and month are swapped.
 * @param isOrderAmbiguous Whether either text could be read as day-first or month-first. Then a swap is equal.
 */
export function compareDates(leftDate: number, rightDate: number, isOrderAmbiguous: boolean): AgreementLevel {
  const a = leftDate < YEAR_UNIT ? leftDate * YEAR_UNIT : leftDate;
  const b = rightDate < YEAR_UNIT ? rightDate * YEAR_UNIT : rightDate;
  const isSwapped = swapDayAndMonth(a) === b;
  if (a === b || (isOrderAmbiguous && isSwapped)) return EQUAL;
  const unit = Math.max(getPrecisionUnit(a), getPrecisionUnit(b));
  if (isSwapped || Math.floor(a / unit) === Math.floor(b / unit)) return CLOSE;
  const yearDifference = Math.abs(Math.floor(a / YEAR_UNIT) - Math.floor(b / YEAR_UNIT));
  return yearDifference === 0 ? SIMILAR : yearDifference === 1 ? DISTANT : DIFFERENT;
}

function getPrecisionUnit(date: number): number {
  return date % YEAR_UNIT === 0 ? YEAR_UNIT : date % MONTH_UNIT === 0 ? MONTH_UNIT : 1;
}
