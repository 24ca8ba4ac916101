import { getOrCreate } from '../../../common/memoize.js';
import { ID_HEADER } from '../../../graph/text/serial-numbers.js';
import { isTypedColumn, isTypedValue } from '../cell-types.js';
import type { TableCells } from '../table-cells.js';
import { parseSummaryLabel } from './summary-labels.js';

export interface NoteRows {
  /** Rows that cannot be records of this table. */
  readonly verified: Set<number>;
  /** Rows that resemble a note, but can be records. */
  readonly unverified: Set<number>;
}

const SAMPLE_ROW_COUNT = 1000;
const MAX_FOOTER_ROWS = 20;
const NOTE_PATTERN =
  /^((data )?sources?|notes?|quelle|stand|(last )?updated|exported|generated|printed) ?:( |$)|^((report|file) )?(exported|generated|printed) (on |at |by |from |\d)|^[*#†] |^©|^(confidential|copyright)( [-–©(\d]|$)|all rights reserved|^end of (report|list|file|data)$/i;
/** A horizontal rule or a page number. */
const LAYOUT_PATTERN = /^([-=_*]{3,}$|page \d+ of \d+$)/i;

/**
 * Finds notes and section headings. Wording alone proves nothing: a row is verified if it has no record's cells and
 * either violates the type of its column or is in a block of notes that a blank line separates from the table.
 */
export function findNoteRows(table: TableCells, idColumnName: string | undefined): NoteRows {
  const rows: NoteRows = { verified: new Set(), unverified: new Set() };
  const violatesColumnType = createTypeCheck(table, idColumnName);
  const footerStart = findFooterStart(table);
  let isBelowNote = false;
  for (let row = 0; row < table.rowCount; row++) {
    if (!hasNoteShape(table, row)) continue;
    const text = table.values[table.getRowStart(row)];
    const isInFooter = row >= footerStart;
    // Row counts such as `(6 rows)` are verified as summary rows.
    if (parseSummaryLabel(text)?.number !== undefined) continue;
    const hasNoteWording = NOTE_PATTERN.test(text);
    if (LAYOUT_PATTERN.test(text) || violatesColumnType(row) || (isInFooter && (hasNoteWording || isBelowNote))) {
      rows.verified.add(row);
      // In a single column, every record has the shape of a note.
      isBelowNote ||= isInFooter && hasNoteWording && table.header.length > 1;
    } else if (hasNoteWording || (isInFooter && !isTypedValue(text))) rows.unverified.add(row);
  }
  return rows;
}

/** One cell, or two if the first starts a note such as `Source: Payroll, 2024` and the table is wider. */
function hasNoteShape(table: TableCells, row: number): boolean {
  const cellCount = table.getRowStart(row + 1) - table.getRowStart(row);
  if (cellCount !== 2) return cellCount === 1;
  const text = table.values[table.getRowStart(row)];
  return text.includes(':') && NOTE_PATTERN.test(text) && (table.header.length > 2 || text.endsWith(':'));
}

/** The first row of the trailing note-shaped rows that follow a blank line, or `rowCount` if there are none. */
function findFooterStart(table: TableCells): number {
  const followsBlankLine = (row: number): boolean => row > 0 && table.lines.at(row) > table.lines.at(row - 1) + 1;
  let start = table.rowCount;
  const firstRow = Math.max(1, table.rowCount - MAX_FOOTER_ROWS);
  for (let row = table.rowCount - 1; row >= firstRow && hasNoteShape(table, row); row--)
    if (followsBlankLine(row)) start = row;
  // A blank line separates nothing in a table that has one after every row.
  return followsBlankLine(start - 1) ? table.rowCount : start;
}

/** Returns a test of whether a note-shaped row cannot be a record. */
function createTypeCheck(table: TableCells, idColumnName: string | undefined): (row: number) => boolean {
  const recordRows = [...Array(Math.min(table.rowCount, SAMPLE_ROW_COUNT)).keys()].filter(
    (row) => !hasNoteShape(table, row) && !parseSummaryLabel(table.getValue(row, 0)),
  );
  const idColumn = table.header.findIndex((name) =>
    idColumnName === undefined ? ID_HEADER.test(name) : name.toLowerCase() === idColumnName.toLowerCase(),
  );
  const columnTypes = new Map<number, 'data' | 'code' | 'text'>();
  const inferType = (column: number): 'data' | 'code' | 'text' => {
    const cells = recordRows.map((row) => table.getValue(row, column));
    if (isTypedColumn(cells)) return 'data';
    return cells.length > 1 && cells.every((cell) => /^\S*\d\S*$/.test(cell)) ? 'code' : 'text';
  };
  return (row) => {
    const [[column, text]] = table.getRowCells(row);
    if (recordRows.length === 0 || isTypedValue(text)) return false;
    const isLabel = NOTE_PATTERN.test(text) || parseSummaryLabel(text) !== undefined;
    // A record that lacks its id is an error, not a note.
    if (idColumn >= 0 && column !== idColumn) return isLabel && table.getValue(row, idColumn) === '';
    if (!isLabel && !text.includes(' ')) return false;
    const type = getOrCreate(columnTypes, column, () => inferType(column));
    return type === 'data'
      ? isLabel || column === 0 || column === idColumn
      : type === 'code' && (isLabel || column === idColumn);
  };
}
