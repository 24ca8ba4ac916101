import { ID_HEADER } from '../../../graph/text/serial-numbers.js';
import type { GraphFile } from '../../io/graph-file.js';
import { parseId } from '../../rdf/terms.js';
import type { TableCells } from '../table-cells.js';

export interface TableIds {
  /** The index of the id column, or -1 if the ids are generated row numbers. */
  readonly column: number;
  /** The id of each row. */
  readonly ids: readonly string[];
}

/**
 * Takes the ids from `options.idColumn`, else from a column named like an id, else from the first column if it is
 * unique. Otherwise the rows are numbered.
 */
export function selectRowIds(table: TableCells, { options: { idColumn }, idScope, sources }: GraphFile): TableIds {
  const { header, lines } = table;
  const namedColumn = idColumn === undefined ? findIdColumn(table, sources.length === 1) : findColumn(header, idColumn);
  const ids = table.getColumnValues(Math.max(namedColumn, 0)).map(parseId);
  const [multiValuedRow, emptyRow] = [findMultiValuedRow(table, Math.max(namedColumn, 0)), ids.indexOf('')];
  if (namedColumn < 0) {
    const isKey = multiValuedRow < 0 && emptyRow < 0 && new Set(ids).size === ids.length;
    return isKey ? { column: 0, ids } : { column: -1, ids: ids.map((_, row) => `row-${idScope}${row + 1}`) };
  }
  if (multiValuedRow >= 0)
    throw new Error(`line ${lines.at(multiValuedRow)} has several ids in the column "${header[namedColumn]}"`);
  if (emptyRow >= 0) throw new Error(`line ${lines.at(emptyRow)} has no id in the column "${header[namedColumn]}"`);
  return { column: namedColumn, ids };
}

/** Prefers a column of IRIs to the table's local ids, unless other files may refer to the local ids. */
function findIdColumn(table: TableCells, isOnlyFile: boolean): number {
  const firstIdColumn = table.header.findIndex((name) => ID_HEADER.test(name));
  const iriColumn = table.header.findIndex((name) => /^[ui]ri$/i.test(name));
  if (!isOnlyFile || iriColumn <= firstIdColumn || findMultiValuedRow(table, iriColumn) >= 0) return firstIdColumn;
  const iris = table.getColumnValues(iriColumn);
  return iris.every((iri) => /^<?(https?|urn):/i.test(iri)) && new Set(iris).size === iris.length
    ? iriColumn
    : firstIdColumn;
}

function findColumn(header: readonly string[], requestedName: string): number {
  const index = header.findIndex((name) => name.toLowerCase() === requestedName.toLowerCase());
  if (index < 0) throw new Error(`there is no column "${requestedName}". The columns are: ${header.join(', ')}`);
  return index;
}

/** Returns the first row with more than one value in `column`, or -1. */
function findMultiValuedRow(table: TableCells, column: number): number {
  for (let row = 0; row < table.rowCount; row++) {
    let count = 0;
    for (let cell = table.getRowStart(row), end = table.getRowStart(row + 1); cell < end; cell++)
      if (table.columns.at(cell) === column) count++;
    if (count > 1) return row;
  }
  return -1;
}
