import { isAnonymousIdHeader } from '../../../graph/text/serial-numbers.js';
import type { GraphFile } from '../../io/graph-file.js';
import { REPORT_REASONS } from '../../io/read-report.js';
import type { Row } from '../../io/rows.js';
import { checkRowWidth, forEachBodyRow, type RowStream } from '../../table/body-rows.js';
import { parseSummaryLabel } from '../../table/non-data-rows/summary-labels.js';
import { reportIfErrorValue } from '../../table/spreadsheet-values.js';
import { groupValuesByAttribute } from '../../table/table-cells.js';
import { addNodeLabel } from '../node-labels.js';
import type { Neo4jHeader } from './find-header.js';
import type { HeaderField } from './header-fields.js';

const LIST_SEPARATOR = ';';
const RELATIONSHIP_ROLES: readonly HeaderField['role'][] = ['START_ID', 'END_ID', 'TYPE'];

/** Reads a node or relationship file in the format of `neo4j-admin database import`. */
export async function readNeo4jAdminCsv(rows: RowStream, header: Neo4jHeader, file: GraphFile): Promise<void> {
  const { fields } = header;
  const hasRelationships = fields.some(({ role }) => RELATIONSHIP_ROLES.includes(role));
  const addRow = hasRelationships ? createRelationshipReader(header, file) : createNodeReader(header, file);
  // With a separate header file, skipped columns are reported at the first line of this file.
  const headerLine = rows.sampleRows.at(Math.max(header.rowIndex, 0))?.line ?? 1;
  for (const [column, { role, name }] of fields.entries()) {
    const skipColumn = (reason: string): void =>
      file.reporter.recordAtLine(reason, headerLine, [name || `column ${column + 1}`]);
    if (role === 'IGNORE') skipColumn(':IGNORE columns');
    else if (
      hasRelationships &&
      !RELATIONSHIP_ROLES.includes(role) &&
      (name || rows.sampleRows.some(({ cells }) => cells[column]))
    )
      skipColumn('properties of relationships');
  }
  await forEachBodyRow(rows, header.rowIndex, file.reporter, (row) => {
    checkRowWidth(row, fields.length);
    addRow(row);
  });
}

function createNodeReader(header: Neo4jHeader, { builder, reporter }: GraphFile): (row: Row) => void {
  const { fields } = header;
  const readId = createIdReader(header, 'ID');
  reporter.idColumn = fields.find(({ role }) => role === 'ID')?.name || ':ID';
  const labels = fields.flatMap(({ label }) => label ?? []);
  const names = fields.map(({ name }, column) => name || `column ${column + 1}`);
  // An :ID column without a specific name provides the ids but no attribute.
  const isValueColumn = fields.map(
    ({ role, name }) => role === 'PROPERTY' || (role === 'ID' && !isAnonymousIdHeader(name)),
  );
  return (row) => {
    const id = readId(row);
    // neo4j-admin imports every row as a node, so a row of totals is only reported.
    if (row.cells.includes('') && parseSummaryLabel(row.cells[0])?.kind === 'total')
      reporter.recordAtLine(REPORT_REASONS.suspectedFooter, row.line, row.cells);
    const existingValues = groupValuesByAttribute(builder.getLiterals(id));
    for (const label of labels) addNodeLabel(builder, id, label);
    for (let column = 0; column < Math.min(row.cells.length, fields.length); column++) {
      const [{ role, datatype, isList }, cell] = [fields[column], row.cells[column].trim()];
      if (role === 'LABEL') for (const label of splitList(cell)) addNodeLabel(builder, id, label);
      if (cell === '' || (role === 'PROPERTY' && reportIfErrorValue(cell, row.line, names[column], reporter))) continue;
      if (!isValueColumn[column]) continue;
      const existing = existingValues?.get(names[column]);
      for (const value of isList ? splitList(cell) : [cell]) {
        if (!existing) builder.addLiteral(id, names[column], value, '', datatype);
        else if (existing.has(value)) reporter.record('repeated triples and values', `${id} ${names[column]} ${value}`);
        else throw new Error(`line ${row.line}: a different node has the id "${id}" too ("${[...existing][0]}")`);
      }
    }
  };
}

function createRelationshipReader(header: Neo4jHeader, { builder }: GraphFile): (row: Row) => void {
  const [readStartId, readEndId] = [createIdReader(header, 'START_ID'), createIdReader(header, 'END_ID')];
  const [typeColumn] = findColumns(header, 'TYPE');
  return (row) => builder.addTriple(readStartId(row), getRequiredCell(row, typeColumn, 'TYPE'), readEndId(row));
}

/** An id may span several columns. It has the form `space:id` if the graph has several id spaces. */
function createIdReader(header: Neo4jHeader, role: HeaderField['role']): (row: Row) => string {
  const columns = findColumns(header, role);
  const { idSpace } = header.fields[columns[0]];
  const prefix = header.hasMultipleIdSpaces && idSpace !== '' ? `${idSpace}:` : '';
  if (columns.length === 1) return (row) => prefix + getRequiredCell(row, columns[0], role);
  // Relationships refer to a node by its concatenated parts, so a separator cannot distinguish (1, 23) from (12, 3).
  const partsById = new Map<string, string>();
  return (row) => {
    const parts = columns.map((column) => getRequiredCell(row, column, role));
    const [id, serializedParts] = [parts.join(''), JSON.stringify(parts)];
    const previousParts = partsById.get(id) ?? serializedParts;
    if (previousParts !== serializedParts)
      throw new Error(
        `line ${row.line}: the ids ${previousParts} and ${serializedParts} both concatenate to "${id}". Give the nodes one :ID column`,
      );
    partsById.set(id, serializedParts);
    return prefix + id;
  };
}

function findColumns({ fields }: Neo4jHeader, role: HeaderField['role']): number[] {
  const columns = [...fields.keys()].filter((column) => fields[column].role === role);
  if (columns.length === 0) throw new Error(`the header has no column :${role}`);
  return columns;
}

function getRequiredCell({ cells, line }: Row, column: number, role: string): string {
  const cell = cells.at(column)?.trim();
  if (!cell) throw new Error(`line ${line} has no :${role}`);
  return cell;
}

function splitList(cell: string): string[] {
  return cell
    .split(LIST_SEPARATOR)
    .map((item) => item.trim())
    .filter((item) => item !== '');
}
