import { foldText } from '../../../graph/text/fold.js';
import { isNameAttribute } from '../../../graph/text/names.js';
import { ID_HEADER } from '../../../graph/text/serial-numbers.js';
import { countLineBreaks } from '../../io/lines.js';
import { countFilledCells, type Row } from '../../io/rows.js';
import { isTypedColumn, isTypedValue } from '../cell-types.js';

export const HEADER_SEARCH_ROW_COUNT = 20;

/** Whether `cell` is like a country code. Note that "ID" matches too. */
export function isUpperCaseCode(cell: string): boolean {
  return /^[A-Z]{2,3}$/.test(cell.trim());
}

/**
 * Finds the header by its id column, or else by cell counts: titles have one or two cells, while the header names most
 * columns.
 */
export function findHeaderByShape(rows: readonly Row[], idColumn: string | undefined): number {
  const isRequestedIdColumn = (cell: string): boolean => cell.trim().toLowerCase() === idColumn?.toLowerCase();
  const requestedIndex = rows
    .slice(0, HEADER_SEARCH_ROW_COUNT)
    .findIndex(({ cells }) => cells.some(isRequestedIdColumn));
  if (requestedIndex >= 0) return requestedIndex;

  // Below the first row, "ID" indicates a header only in the first column, and not between other upper-case codes.
  const isIdHeader = (cell: string): boolean => ID_HEADER.test(cell.trim());
  const startsWithCode = (row: number): boolean => isUpperCaseCode(rows.at(row)?.cells[0] ?? '');
  const idHeaderIndex = rows.slice(0, HEADER_SEARCH_ROW_COUNT).findIndex(({ cells }, row) => {
    if (row === 0) return cells.some(isIdHeader);
    // Uri and Iri are given names.
    return (
      isIdHeader(cells[0]) &&
      !/^[UI]ri$/.test(cells[0].trim()) &&
      !(startsWithCode(row) && (startsWithCode(row - 1) || startsWithCode(row + 1)))
    );
  });
  if (idHeaderIndex >= 0) return idHeaderIndex;

  const filledCounts = rows.slice(0, HEADER_SEARCH_ROW_COUNT).map(({ cells }) => countFilledCells(cells));
  const medianCount = filledCounts.toSorted((a, b) => a - b)[filledCounts.length >> 1];
  // A header may leave one column unnamed, but it has a cell for each.
  const isHeader = (count: number, row: number): boolean => {
    const { cells } = rows[row];
    return (
      count >= medianCount ||
      (count === medianCount - 1 && cells.length >= medianCount && (cells[0] === '' || count > 2))
    );
  };
  const index = filledCounts.findIndex(isHeader);
  return index > 0 && isShortHeader(rows[index - 1], rows[index]) ? index - 1 : index;
}

/**
 * Whether a row of plain names, directly above slightly wider rows, is the header. The wider rows are then malformed.
 */
function isShortHeader({ cells, line }: Row, next: Row): boolean {
  const missingCellCount = next.cells.length - cells.length;
  if (next.line > line + 1 || missingCellCount < 1 || missingCellCount > 2 || countFilledCells(cells) < cells.length)
    return false;
  if (cells.length === 1) return /^\w+$/.test(cells[0]) && isNameAttribute(cells[0]);
  return !cells.some((cell) => /^#|:$/.test(cell) || (cells.length === 2 && /\b\d/.test(cell)));
}

/** The position and column names of a table's header. */
export interface HeaderLayout {
  /** The index of its first row among the non-blank rows. */
  readonly rowIndex: number;
  readonly names: readonly string[];
  /** Whether the header has a second row: of more names, labels, units or dashes. */
  readonly hasSecondRow?: boolean;
  /** A row that is read as data, but may be the actual header or a part of it. */
  readonly suspectedHeaderRow?: Row;
}

type Cells = readonly string[];

const COMPARED_ROW_COUNT = 20;
const MAX_WIDE_TITLE_ROWS = 5;
const MIN_LABEL_ROW_SIGNALS = 3;
/** The number of leading rows that `detectHeader` needs. */
export const HEADER_SAMPLE_ROW_COUNT = HEADER_SEARCH_ROW_COUNT + MAX_WIDE_TITLE_ROWS + COMPARED_ROW_COUNT + 1;
const NAME_HEADER = /^(name|title|\w+_name|(first|last|full) ?name)$/i;
const TITLE_PATTERN = /^#|:( |$)|\b(19|20)\d\d\b/;
const HORIZONTAL_RULE = /^[-=+:]{2,}$/;

/**
 * Finds the header by the shape of the rows, and then corrects that choice by their content.
 * @param sampleRows At least the first `HEADER_SAMPLE_ROW_COUNT` non-blank rows, if the file has as many.
 * @param idColumn The id column's name, if the user gave one.
 */
export function detectHeader(sampleRows: readonly Row[], idColumn: string | undefined): HeaderLayout {
  const rows = sampleRows.slice(0, HEADER_SAMPLE_ROW_COUNT).map(({ cells }) => cells.map((cell) => cell.trim()));
  const shapeIndex = findHeaderByShape(sampleRows, idColumn);
  for (let rowIndex = 0; rowIndex <= shapeIndex; rowIndex++) {
    const names = mergeStackedHeader(rows.slice(rowIndex));
    if (names) return { rowIndex, names, hasSecondRow: true };
  }

  const alternativeIndex = shapeIndex + findAlternativeHeader(rows.slice(shapeIndex));
  const followsBlankLine = (row: number): boolean =>
    row < sampleRows.length &&
    sampleRows[row].line - countLineBreaks(sampleRows[row].cells) > sampleRows[row - 1].line + 1;
  const classification = classifyAlternativeHeader(
    rows.slice(shapeIndex, alternativeIndex),
    rows.slice(alternativeIndex),
    followsBlankLine(alternativeIndex) && !followsBlankLine(alternativeIndex + 1),
  );
  const rowIndex = classification === 'header' ? alternativeIndex : shapeIndex;
  if (isRuleOrUnitRow(rows.slice(rowIndex + 1)) || isLabelRow(rows.slice(rowIndex)))
    return { rowIndex, names: rows[rowIndex], hasSecondRow: true };
  return {
    rowIndex,
    names: rows[rowIndex],
    suspectedHeaderRow: classification === 'ambiguous' ? sampleRows[alternativeIndex] : undefined,
  };
}

/** Returns the column names of a two-row header with column groups, such as `id,Name,,born` above `,first,last,`. */
function mergeStackedHeader([upper, lower = [], ...body]: readonly Cells[]): string[] | undefined {
  const startsGroup = (name: string, column: number): boolean =>
    column > 0 && name !== '' && !upper[column + 1] && !!lower[column] && !!lower[column + 1];
  if (!upper[0] || lower[0] || !upper.some(startsGroup) || lower.some(isTypedValue) || !isColumnFilled(body, 0))
    return undefined;
  return Array.from(
    { length: Math.max(upper.length, lower.length) },
    (_, column) => lower[column] || (upper.at(column) ?? ''),
  );
}

/**
 * Returns the offset of the second candidate for the header: the first row with a key column name, or 1 if that is row
 * 0 or there is none.
 */
function findAlternativeHeader(rows: readonly Cells[]): number {
  const offset = rows.slice(0, MAX_WIDE_TITLE_ROWS + 1).findIndex((_, index) => hasKeyColumnName(rows.slice(index)));
  return Math.max(1, offset);
}

/**
 * Classifies the first of `rows`. One signal may be chance, such as a price of "free", so it takes two to skip
 * `rowsAbove` as titles.
 */
function classifyAlternativeHeader(
  rowsAbove: readonly Cells[],
  rows: readonly Cells[],
  followsBlankLine: boolean,
): 'header' | 'ambiguous' | 'data' {
  const [alternative = [], ...body] = rows;
  // A repeated header is skipped by `forEachBodyRow`.
  if (body.length === 0 || alternative.some(isTypedValue) || String(alternative) === String(rowsAbove[0]))
    return 'data';
  const isWord = (cell: string): boolean => foldText(cell) !== '' && !/^\d|\d{3}/.test(cell);
  const isAboveTypedColumn = alternative.some(
    (cell, column) => isWord(cell) && isTypedColumn(sampleColumn(body, column)),
  );
  const previousRow = rowsAbove[rowsAbove.length - 1];
  if (previousRow.some(isKeyName) || rowsAbove[0].some(isKeyName)) return isAboveTypedColumn ? 'ambiguous' : 'data';

  const hasKeyName = hasKeyColumnName(rows);
  // A header may leave its last column unnamed.
  const continuesGroup = (column: number): boolean =>
    previousRow[column]
      ? previousRow[column] === previousRow[column - 1]
      : column === 1 || column < alternative.length - 1;
  const isUnderGroups =
    alternative.every(Boolean) && alternative.some((_, column) => column > 0 && continuesGroup(column));
  const isTitle = (cells: Cells): boolean => cells.some((cell) => TITLE_PATTERN.test(cell));
  const isUnderTitle = followsBlankLine || rowsAbove.some(isTitle);
  const isUnderMergedCell = previousRow.length > 1 && previousRow.every((cell) => cell === previousRow[0]);
  const signalCount = [
    hasKeyName,
    isAboveTypedColumn,
    isUnderGroups,
    hasKeyName && isUnderTitle,
    isUnderMergedCell,
  ].filter(Boolean).length;
  // Unless they look like titles, `rowsAbove` may be data that produced the signals by chance.
  const mayDropData =
    rowsAbove.length > 1 &&
    !followsBlankLine &&
    !(rowsAbove.slice(0, -1).every(isTitle) && (isTitle(previousRow) || isUnderGroups));
  if (signalCount > 1 && !mayDropData) return 'header';
  return hasKeyName || isAboveTypedColumn ? 'ambiguous' : 'data';
}

function isKeyName(cell: string): boolean {
  return ID_HEADER.test(cell) || NAME_HEADER.test(cell);
}

/** Whether the first row has a name such as `id` or `name` that differs in kind from the cells below it. */
function hasKeyColumnName([row, ...body]: readonly Cells[]): boolean {
  const isSimilar = (name: string, cell: string): boolean =>
    isKeyName(cell) || (isUpperCaseCode(name) && isUpperCaseCode(cell));
  return row.some(
    (name, column) => isKeyName(name) && !sampleColumn(body, column).some((cell) => isSimilar(name, cell)),
  );
}

/**
 * Whether the first row consists of dashes or of units. A unit row has words only above typed columns, and is empty in
 * its first column and in one that is otherwise filled.
 */
function isRuleOrUnitRow([row = [], ...body]: readonly Cells[]): boolean {
  if (row.length > 0 && row.every((cell) => HORIZONTAL_RULE.test(cell))) return true;
  const isUnit = (cell: string, column: number): boolean =>
    !/^\d/.test(cell) && !isTypedValue(cell) && isTypedColumn(sampleColumn(body, column));
  if (body.length === 0 || row[0] || !row.every((cell, column) => cell === '' || isUnit(cell, column))) return false;
  return body[0].some((_, column) => !row[column] && isColumnFilled(body, column));
}

/** Whether the row below the header describes the columns: it has no value of their types, and may repeat their names. */
function isLabelRow([header, row = [], ...body]: readonly Cells[]): boolean {
  if (row.some((cell) => isTypedValue(cell) || /\d/.test(cell)) || new Set(row).size < header.length) return false;
  const typeViolations = row.filter(
    (cell, column) => foldText(cell) !== '' && isTypedColumn(sampleColumn(body, column)),
  );
  const repeatedNames = row.filter(
    (cell, column) => header[column] && ` ${foldText(cell)} `.includes(` ${foldText(header[column])} `),
  );
  return typeViolations.length > 0 && typeViolations.length + repeatedNames.length >= MIN_LABEL_ROW_SIGNALS;
}

function sampleColumn(body: readonly Cells[], column: number): string[] {
  return body.slice(0, COMPARED_ROW_COUNT).map((cells) => cells.at(column) ?? '');
}

/** Ignores the last row, which may be a total or a note. */
function isColumnFilled(body: readonly Cells[], column: number): boolean {
  return (
    body.length > 0 &&
    sampleColumn(body, column)
      .slice(0, Math.max(1, body.length - 1))
      .every(Boolean)
  );
}
