import { countLineBreaks } from '../io/lines.js';
import type { FileReporter } from '../io/read-report.js';
import { countFilledCells, isCodeFence, type Row } from '../io/rows.js';

/** The rows of a file. `batches` yields all rows, including the leading `sampleRows`. */
export interface RowStream {
  readonly sampleRows: readonly Row[];
  readonly batches: AsyncIterable<readonly Row[]>;
}

/**
 * Calls `visit` with each row below the header, and reports titles, blank lines, code fences and repeated headers.
 * @param headerIndex The header's index among the non-blank rows, or -1 if there is none.
 */
export async function forEachBodyRow(
  { sampleRows, batches }: RowStream,
  headerIndex: number,
  reporter: FileReporter,
  visit: (row: Row) => void,
): Promise<void> {
  const header = headerIndex < 0 ? undefined : sampleRows[headerIndex].cells;
  let [rowCount, lastLine] = [0, 0];
  for await (const rows of batches) {
    for (const row of rows) {
      const { cells, line } = row;
      if (line > lastLine + 1) reporter.recordBlankLines(lastLine, line - countLineBreaks(cells));
      lastLine = line;
      const rowIndex = rowCount++;
      if (rowIndex < headerIndex) reporter.recordAtLine('titles above the header', line, cells);
      else if (rowIndex === headerIndex) continue;
      else if (isCodeFence(row)) reporter.recordAtLine('code fences', line, cells);
      // Concatenated files repeat their header.
      else if (header && cells.length > 1 && header.every((name, column) => cells[column] === name)) {
        reporter.record('repeated headers', `line ${line}`);
      } else visit(row);
    }
  }
}

/** Throws if the row has a non-empty cell beyond the header's `width`. */
export function checkRowWidth({ cells, line }: Row, width: number): void {
  if (cells.length <= width || countFilledCells(cells.slice(width)) === 0) return;
  throw new Error(
    `line ${line} has ${cells.length} cells, but the header has ${width}. Put quotes around a cell that contains the separator, and give the header a cell for each column`,
  );
}
