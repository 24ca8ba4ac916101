import { IntList } from '../../graph/collections/int-list.js';
import { createLimitError, MAX_ENTITIES, MAX_STATEMENTS } from '../../graph/collections/size-limits.js';

const MAX_COLUMN_COUNT = 100_000;

/**
 * The non-empty cells of a table, in row-major sparse form. They are buffered because the id column is known only after
 * the last row; the graph then shares the same strings. A row may have several values in one column.
 */
export class TableCells {
  readonly header: string[] = [];
  readonly values: string[] = [];
  /** The column index of each of `values`. */
  readonly columns = new IntList();
  /** The line number of each row. */
  readonly lines = new IntList();
  private readonly rowStarts = new IntList();

  get rowCount(): number {
    return this.rowStarts.length;
  }

  addColumn(name: string): number {
    if (this.header.length === MAX_COLUMN_COUNT) throw createLimitError(MAX_COLUMN_COUNT, 'columns');
    return this.header.push(name) - 1;
  }

  addRow(line: number): void {
    if (this.rowCount === MAX_ENTITIES) throw createLimitError(MAX_ENTITIES, 'rows');
    this.rowStarts.push(this.values.length);
    this.lines.push(line);
  }

  addCell(column: number, text: string): void {
    const value = text.trim();
    if (value === '') return;
    if (this.values.push(value) > MAX_STATEMENTS) throw createLimitError(MAX_STATEMENTS, 'cells');
    this.columns.push(column);
  }

  /** Removes `rows` in place. The remaining rows keep their order and their line numbers. */
  removeRows(rows: ReadonlySet<number>): void {
    if (rows.size === 0) return;
    const [columns, lines, rowStarts] = [this.columns.view(), this.lines.view(), this.rowStarts.view()];
    let [rowCount, cellCount] = [0, 0];
    for (let row = 0; row < this.rowCount; row++) {
      if (rows.has(row)) continue;
      const [start, end] = [this.getRowStart(row), this.getRowStart(row + 1)];
      lines[rowCount] = lines[row];
      rowStarts[rowCount++] = cellCount;
      for (let cell = start; cell < end; cell++) {
        columns[cellCount] = columns[cell];
        this.values[cellCount++] = this.values[cell];
      }
    }
    this.values.length = this.columns.length = cellCount;
    this.lines.length = this.rowStarts.length = rowCount;
  }

  /** The index in `values` of the row's first cell. Its cells end at `getRowStart(row + 1)`. */
  getRowStart(row: number): number {
    return row < this.rowCount ? this.rowStarts.at(row) : this.values.length;
  }

  getRowCells(row: number): [column: number, value: string][] {
    const start = this.getRowStart(row);
    return this.values
      .slice(start, this.getRowStart(row + 1))
      .map((value, offset) => [this.columns.at(start + offset), value]);
  }

  /** The row's first value in `column`, or the empty string. */
  getValue(row: number, column: number): string {
    for (let cell = this.getRowStart(row), end = this.getRowStart(row + 1); cell < end; cell++) {
      if (this.columns.at(cell) === column) return this.values[cell];
    }
    return '';
  }

  getColumnValues(getColumnValues: number): string[] {
    return Array.from({ length: this.rowCount }, (_, row) => this.getValue(row, getColumnValues));
  }
}

/** Returns undefined for no `literals`, to avoid an allocation in the common case. */
export function groupValuesByAttribute(
  literals: readonly { attribute: string; value: string }[],
): Map<string, Set<string>> | undefined {
  if (literals.length === 0) return undefined;
  const values = new Map<string, Set<string>>();
  for (const { attribute, value } of literals)
    values.set(attribute, (values.get(attribute) ?? new Set<string>()).add(value));
  return values;
}
