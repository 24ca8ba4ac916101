import { REPORT_REASONS } from '../io/read-report.js';
import type { Row } from '../io/rows.js';
import { queueTable } from './add-tables.js';
import { checkRowWidth, forEachBodyRow, type RowStream } from './body-rows.js';
import { detectHeader, type HeaderLayout } from './header/detect-header.js';
import { checkIsHeader, classifyFirstRow } from './header/missing-header.js';
import type { GraphReaderContext } from './keys/keyed-table.js';
import { removeNonDataRows } from './non-data-rows/remove-non-data-rows.js';
import { isErrorValue, reportDateSerials, reportIfErrorValue } from './spreadsheet-values.js';
import { TableCells } from './table-cells.js';

/** Reads a table with one entity per row and one attribute per column, and queues it in `file.queuedTables`. */
export async function readTable(rows: RowStream, file: GraphReaderContext): Promise<void> {
  if (rows.sampleRows.length === 0) return;
  const { reporter } = file;
  const { rowIndex, names, hasSecondRow, isMissing } = resolveHeader(rows.sampleRows, file);
  const secondRow = hasSecondRow ? rows.sampleRows[rowIndex + 1] : undefined;
  const table = new TableCells();
  for (const name of names) table.addColumn(name);
  const addRow = (row: Row): void => {
    const { cells, line } = row;
    if (row === secondRow) return reporter.recordAtLine('second rows of the header', line, cells);
    checkRowWidth(row, names.length);
    if (cells.every((cell) => cell === '' || isErrorValue(cell.trim())))
      return reporter.recordAtLine('rows of error values', line, cells);
    table.addRow(line);
    for (let column = 0; column < cells.length; column++) {
      const cell = cells[column].trim();
      if (!reportIfErrorValue(cell, line, names[column], reporter)) table.addCell(column, cell);
    }
  };
  if (isMissing) addRow(rows.sampleRows[rowIndex]);
  await forEachBodyRow(rows, rowIndex, reporter, addRow);
  removeNonDataRows(table, file);
  reportDateSerials(table, reporter);
  queueTable(table, file);
}

/** Detects the header and reports any ambiguity. If `isMissing`, the row at `rowIndex` is the first record. */
function resolveHeader(
  sampleRows: readonly Row[],
  { reporter, options }: GraphReaderContext,
): HeaderLayout & { isMissing?: boolean } {
  const layout = detectHeader(sampleRows, options.idColumn);
  const { line, cells } = sampleRows[layout.rowIndex];
  if (options.idColumn === undefined && options.format !== 'table' && !layout.hasSecondRow) {
    const firstRowKind = classifyFirstRow(sampleRows, layout.rowIndex);
    if (firstRowKind === 'name' || firstRowKind === 'value') {
      reporter.recordAtLine(REPORT_REASONS.missingHeader, line, cells);
      const names = cells.map((_, column) =>
        column === 0 && firstRowKind === 'name' ? 'name' : `column ${column + 1}`,
      );
      return { rowIndex: layout.rowIndex, names, isMissing: true };
    }
    checkIsHeader(sampleRows, layout.rowIndex, firstRowKind === 'header');
    if (firstRowKind === 'ambiguous') reporter.recordAtLine(REPORT_REASONS.uncertainHeader, line, cells);
  }
  if (layout.suspectedHeaderRow)
    reporter.recordAtLine(
      REPORT_REASONS.suspectedHeader,
      layout.suspectedHeaderRow.line,
      layout.suspectedHeaderRow.cells,
    );
  return layout;
}
