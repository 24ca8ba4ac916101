import type { GraphFile } from '../../io/graph-file.js';
import { REPORT_REASONS } from '../../io/read-report.js';
import type { TableCells } from '../table-cells.js';
import { findNoteRows } from './note-rows.js';
import { findSummaryRows } from './summary-rows.js';

/** Removes the rows that are provably notes or totals. A row that only resembles one is kept. Both are reported. */
export function removeNonDataRows(table: TableCells, { reporter, options }: GraphFile): void {
  const noteRows = findNoteRows(table, options.idColumn);
  const summaryRows = findSummaryRows(table, noteRows.verified);
  const reportRows = (reason: string, rows: Iterable<number>): void => {
    for (const row of [...rows].sort((a, b) => a - b))
      reporter.recordAtLine(
        reason,
        table.lines.at(row),
        table.values.slice(table.getRowStart(row), table.getRowStart(row + 1)),
      );
  };
  const removedRows = new Set([...summaryRows.verified, ...noteRows.verified]);
  const suspectRows = new Set([...summaryRows.unverified, ...noteRows.unverified]);
  reportRows('rows of totals', summaryRows.verified);
  reportRows('notes and section headings', noteRows.verified);
  reportRows(
    REPORT_REASONS.suspectedFooter,
    [...suspectRows].filter((row) => !removedRows.has(row)),
  );
  table.removeRows(removedRows);
}
