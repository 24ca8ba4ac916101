/** Null is a missing value. */
export type TableCell = string | number | null;

export interface TableColumn {
  readonly name: string;
  readonly type: 'string' | 'number';
}

/** A table to be written. Its rows are consumed one at a time, and each has a cell for each of `columns`. */
export interface FlatTable {
  readonly columns: readonly TableColumn[];
  readonly rows: Iterable<readonly TableCell[]> | AsyncIterable<readonly TableCell[]>;
}

/** A row that was read from a file. */
export interface TableRow {
  /** For messages: `line 3`, or `row 2` in a binary format. */
  readonly location: string;
  /** By column name. A missing value is the empty string. */
  readonly cells: Readonly<Record<string, string>>;
}

/** Converts the values of a parsed JSON or Parquet row to text. */
export function formatCells(row: object): TableRow['cells'] {
  const formatValue = (value: unknown): string =>
    typeof value === 'string' || typeof value === 'bigint' ? String(value) : value == null ? '' : JSON.stringify(value);
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, formatValue(value)]));
}
