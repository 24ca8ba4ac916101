import { foldText } from '../../graph/text/fold.js';
import { readQuantity } from '../../graph/text/quantity.js';
import { isErrorValue } from './spreadsheet-values.js';

export const EMAIL_PATTERN = /^[^\s@]+@[^\s@]+\.\w+$/;
const URL_PATTERN = /^<?(https?|urn):\S+$/i;
const NUMERIC_PATTERN = /^[^\p{L}\d]*\d\P{L}*$/u;

/** Whether `cell` is a number, a date, an email address or a URL, which is rarely a column name and never a note. */
export function isTypedValue(cell: string): boolean {
  return (
    NUMERIC_PATTERN.test(cell) || EMAIL_PATTERN.test(cell) || URL_PATTERN.test(cell) || readQuantity(cell) !== undefined
  );
}

/** Whether `cells` has at least two typed values, and otherwise only empty cells, placeholders and error values. */
export function isTypedColumn(cells: readonly string[]): boolean {
  return (
    cells.every((cell) => isTypedValue(cell) || foldText(cell) === '' || isErrorValue(cell)) &&
    cells.filter(isTypedValue).length > 1
  );
}
