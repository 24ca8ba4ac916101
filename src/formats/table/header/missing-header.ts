import { foldText } from '../../../graph/text/fold.js';
import { getSerialPrefix, ID_HEADER } from '../../../graph/text/serial-numbers.js';
import type { Row } from '../../io/rows.js';
import { EMAIL_PATTERN, isTypedColumn, isTypedValue } from '../cell-types.js';
import { containsColumnWord, isColumnName } from './column-names.js';
import { HEADER_SEARCH_ROW_COUNT } from './detect-header.js';

const NUMBER = /^-?\d[\d.,:/-]*$/;

/** Several words, of which the first and the last are capitalized. */
const PROPER_NAME = /^\p{Lu}\S* (.* )?\p{Lu}\S*$/u;
const LOWER_CASE_NAME = /^\p{Ll}+( \p{Ll}+)+$/u;

/** A one-word cell above this many names that all have several words is more likely a header than a name. */
const MIN_MULTIWORD_NAME_COUNT = 5;

type FirstRowKind = 'header' | 'ambiguous' | 'name' | 'value';

/**
 * Classifies the row at `rowIndex` as a `header`, or as the first record of a table without one, which starts with a
 * `name` or a `value`. A single column has a header only on evidence, since a wrong guess would lose a record. Several
 * columns have one unless the row resembles the rows below it.
 */
export function classifyFirstRow(sampleRows: readonly Row[], rowIndex: number): FirstRowKind {
  const [firstRow, ...rows] = sampleRows
    .slice(rowIndex, rowIndex + HEADER_SEARCH_ROW_COUNT)
    .map(({ cells }) => cells.map((cell) => cell.trim()));
  if (firstRow[0] === '') return 'header';
  // A repeated header is no evidence that its cells are values.
  const body = rows.filter((cells) => String(cells) !== String(firstRow));
  const columns = firstRow.map((_, column) => body.map((cells) => cells.at(column) ?? '').filter(Boolean));
  if (firstRow.length === 1) return classifyFirstCell(firstRow[0], columns[0]);
  return body.length === 0 ? 'header' : classifyCells(firstRow, columns);
}

function classifyFirstCell(cell: string, values: readonly string[]): FirstRowKind {
  if (isHeaderCell(cell, values)) return 'header';
  if (isTypedValue(cell)) return 'value';
  const isOnlySingleWord =
    !cell.includes(' ') && values.length >= MIN_MULTIWORD_NAME_COUNT && values.every((value) => value.includes(' '));
  // A name such as `adidas` or `Cher` has these styles too.
  return isOnlySingleWord || differsInStyle(cell, values) ? 'ambiguous' : 'name';
}

/** Weighs the cells of `row` that look like column names against those that look like the values of their `columns`. */
function classifyCells(row: readonly string[], columns: readonly (readonly string[])[]): FirstRowKind {
  const countCells = (predicate: (cell: string, values: readonly string[]) => boolean): number =>
    row.filter((cell, column) => cell !== '' && predicate(cell, columns[column])).length;
  const [firstCell] = row;
  const isHalfOfRow = (cellCount: number): boolean => 2 * cellCount >= countCells(() => true);
  const violatesColumnType = countCells((cell, values) => isHeaderCell(cell, values) && isTypedColumn(values)) > 0;
  const headerCellCount = countCells(isHeaderCell);
  if (violatesColumnType || isHeaderCell(firstCell, columns[0]) || isHalfOfRow(headerCellCount)) return 'header';

  const isLikeMostValues = (style: RegExp): boolean =>
    style.test(firstCell) && 2 * columns[0].filter((value) => style.test(value)).length >= columns[0].length;
  const startsWithName = [PROPER_NAME, LOWER_CASE_NAME].some(isLikeMostValues) && !containsColumnWord(firstCell);
  if (startsWithName && headerCellCount <= 1) return 'name';
  if (headerCellCount > 0 || countCells(differsInStyle) > 0) return 'header';
  const hasRecurringValue = countCells((cell, values) => /\p{L}/u.test(cell) && values.includes(cell)) > 0;
  return hasRecurringValue && !/\d/.test(firstCell) ? 'name' : 'ambiguous';
}

/** Whether `cell` is worded like a column name, or differs in type from all the `values` below it. */
function isHeaderCell(cell: string, values: readonly string[]): boolean {
  if (cell === '' || isTypedValue(cell)) return false;
  // A placeholder such as `unknown` fits a column of any type.
  if (isTypedColumn(values)) return !/\p{L}/u.test(cell) || foldText(cell) !== '';
  // A word that recurs below, as a `Customer` in a column of roles does, is a value.
  if (values.includes(cell) && values.some((value) => value !== cell) && !ID_HEADER.test(cell) && !/name/i.test(cell))
    return false;
  return ID_HEADER.test(cell) || isColumnName(cell);
}

/** Whether `cell` alone is lower case, snake case, upper case or free of digits. */
function differsInStyle(cell: string, values: readonly string[]): boolean {
  const isUnique = (style: RegExp): boolean => style.test(cell) && !values.some((value) => style.test(value));
  return values.length > 0 && [/^\p{Ll}{2}[\p{L}\d_.]*$/u, /^\S*_\S*$/, /^\p{Lu}{5,}$/u, /^\D+$/].some(isUnique);
}

/**
 * Throws if the row at `rowIndex` has a cell with the same pattern as all cells below it, since a table without a
 * header would lose its first record.
 */
export function checkIsHeader(sampleRows: readonly Row[], rowIndex: number, hasColumnNames: boolean): void {
  const [names, ...body] = sampleRows
    .slice(rowIndex, rowIndex + HEADER_SEARCH_ROW_COUNT)
    .map(({ cells }) => cells.map((cell) => cell.trim()));
  const numbers = names.filter((name) => NUMBER.test(name)).map(Number);
  // Consecutive numbers are valid column names: years, or a data frame's 0, 1, 2.
  const isSeries =
    numbers.length > 1 && numbers.every((number, index) => index === 0 || number === numbers[index - 1] + 1);
  if (body.length === 0 || isSeries) return;
  const getCellPattern = (cell: string, column: number): string | undefined => {
    if (EMAIL_PATTERN.test(cell)) return '@';
    if (column === 0) return getSerialPrefix(cell);
    return (numbers.length === 1 || !hasColumnNames) && NUMBER.test(cell) ? cell.replace(/\d/g, '0') : undefined;
  };
  const value = names.find((name, column) => {
    const pattern = getCellPattern(name, column);
    return pattern !== undefined && body.every((cells) => getCellPattern(cells.at(column) ?? '', column) === pattern);
  });
  if (value === undefined) return;
  throw new Error(
    `the table seems to have no header: "${value}" on line ${sampleRows[rowIndex].line} is like the cells below it. Add a row that names the columns or, if this is one, name the id column`,
  );
}
