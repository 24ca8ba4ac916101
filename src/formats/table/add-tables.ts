import { areSerialIds, ID_HEADER, isAnonymousIdHeader } from '../../graph/text/serial-numbers.js';
import { withFileContext } from '../io/parse-error.js';
import { REPORT_REASONS } from '../io/read-report.js';
import { selectRowIds } from './keys/id-column.js';
import { groupIntoIdSpaces, type IdSpace } from './keys/id-spaces.js';
import {
  findReferencedId,
  getIdHeader,
  getTableName,
  isForeignKey,
  type KeyedTable,
  type GraphReaderContext,
} from './keys/keyed-table.js';
import { compareTables, type TableComparison } from './keys/table-comparison.js';
import { groupValuesByAttribute, type TableCells } from './table-cells.js';

/** Selects the table's ids and queues it for `addQueuedTables`, since the scope of an id depends on the other files. */
export function queueTable(cells: TableCells, file: GraphReaderContext): void {
  if (cells.rowCount === 0) return;
  const { column: idColumn, ids } = selectRowIds(cells, file);
  if (idColumn >= 0) file.reporter.idColumn = getColumnName(cells, idColumn);
  const rowsById = new Map<string, number>();
  ids.forEach((id, row) => {
    const earlierRow = rowsById.get(id);
    if (earlierRow === undefined) return void rowsById.set(id, row);
    checkDuplicateRow(cells, earlierRow, row, id);
    file.reporter.record('repeated rows', `line ${cells.lines.at(row)}`);
  });
  file.queuedTables.push({ cells, file, idColumn, ids, rowsById });
}

/** Adds an entity for each row, a literal for each cell, and a triple for each foreign key. */
export async function addQueuedTables(tables: readonly KeyedTable[]): Promise<void> {
  const comparisons = compareTables(tables);
  const idSpaces = groupIntoIdSpaces(tables, comparisons);
  for (const comparison of comparisons) reportAssumption(comparison, idSpaces);
  const forEachTable = async (visit: (table: KeyedTable, idSpace: IdSpace) => void): Promise<void> => {
    for (const idSpace of idSpaces)
      for (const table of idSpace.tables)
        await withFileContext(table.file.source, () => Promise.resolve(visit(table, idSpace)));
  };
  await forEachTable(checkForAmbiguousReferences);
  await forEachTable((table, idSpace) => addRows(table, idSpace, idSpaces));
}

function addRows(table: KeyedTable, idSpace: IdSpace, idSpaces: readonly IdSpace[]): void {
  const { cells, file, idColumn, rowsById } = table;
  const { builder } = file;
  const columnNames = cells.header.map((_, column) => getColumnName(cells, column));
  const otherSpaces = idSpaces.filter((other) => other !== idSpace);
  const referencedSpaces = columnNames.map((_, column) =>
    otherSpaces.find(({ tables }) => isForeignKey(table, column, tables)),
  );
  // A column named `id`, or an unnamed column of serial numbers, provides the ids but no attribute.
  const idHeader = getIdHeader(table);
  const isIdOnly = ID_HEADER.test(idHeader) || (isAnonymousIdHeader(idHeader) && areSerialIds(idHeader, table.ids));
  const skippedColumn = isIdOnly ? idColumn : -1;
  file.reporter.trackDuplicates(builder);
  for (const [rowId, row] of rowsById) {
    const id = idSpace.prefix + rowId;
    builder.addEntity(id);
    if (file.sources.length > 1) checkAgainstOtherFiles(table, row, id);
    for (let cell = cells.getRowStart(row), end = cells.getRowStart(row + 1); cell < end; cell++) {
      const column = cells.columns.at(cell);
      if (column === skippedColumn) continue;
      builder.addLiteral(id, columnNames[column], cells.values[cell]);
      const target = referencedSpaces[column];
      const targetId = target && findReferencedId(cells.values[cell], target.tables);
      if (target && targetId !== undefined) builder.addTriple(id, columnNames[column], target.prefix + targetId);
    }
  }
}

function getColumnName({ header }: TableCells, column: number): string {
  return header[column] || `column ${column + 1}`;
}

function reportAssumption({ tables, relation, commonId }: TableComparison, idSpaces: readonly IdSpace[]): void {
  if (commonId === undefined || relation === 'same' || relation === 'different') return;
  const [earlier, later] = tables;
  const isJoined = idSpaces.some((idSpace) => tables.every((table) => idSpace.tables.includes(table)));
  later.file.reporter.record(
    isJoined ? REPORT_REASONS.assumedSameEntities : REPORT_REASONS.assumedDifferentEntities,
    `the id "${commonId}" of ${earlier.file.source.name}`,
  );
}

/** Throws if another file, such as a triple list, uses an unprefixed id that several tables have. */
function checkForAmbiguousReferences(table: KeyedTable, { prefix }: IdSpace): void {
  const { builder } = table.file;
  const id = prefix === '' ? undefined : table.ids.find((rowId) => builder.hasEntity(rowId));
  if (id === undefined) return;
  throw new Error(
    `another file refers to the id "${id}", but several tables have such ids. Write "${prefix}${id}" there for a row of ${getTableName(table)}. If the tables describe the same entities, give their id columns one specific header, such as person_id`,
  );
}

function checkDuplicateRow(table: TableCells, earlierRow: number, laterRow: number, id: string): void {
  const serializeRow = (row: number): string => JSON.stringify(table.getRowCells(row).sort((a, b) => a[0] - b[0]));
  if (serializeRow(earlierRow) === serializeRow(laterRow)) return;
  const { lines } = table;
  throw new Error(
    `lines ${lines.at(earlierRow)} and ${lines.at(laterRow)} are different rows with the same id, "${id}"`,
  );
}

/** Another file may add columns to an id, but a different value in the same column means a duplicate id. */
function checkAgainstOtherFiles({ cells, file }: KeyedTable, row: number, id: string): void {
  const existingLiterals = file.builder.getLiterals(id);
  if (existingLiterals.length === 0) return;
  const values = groupValuesByAttribute(
    cells.getRowCells(row).map(([column, value]) => ({ attribute: cells.header[column], value })),
  );
  const conflict = existingLiterals.find(({ attribute, value }) => values?.get(attribute)?.has(value) === false);
  if (!conflict) return;
  throw new Error(
    `line ${cells.lines.at(row)}: another file has a different row with the id "${id}" ("${conflict.value}")`,
  );
}
