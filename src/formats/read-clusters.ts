// Reads a crosswalk or a gold standard: a table with the columns id, cluster and optionally source.
import type { ClusterAssignment } from '../graph/model/record-reference.js';
import { readTableRows } from './flat-table.js';
import { readRows } from './io/delimited.js';
import { getFormatExtension } from './io/file-extensions.js';
import { unescapeFormula } from './io/formula-escaping.js';
import { withFileContext } from './io/parse-error.js';
import { readText, type Source, type TextOptions, toSource } from './io/source.js';
import { checkRowWidth } from './table/body-rows.js';
import { HEADER_SEARCH_ROW_COUNT } from './table/header/detect-header.js';

/** The index of each column. That of `source` is -1 if there is none. */
type ColumnIndexes = Record<keyof ClusterAssignment, number>;

/** The names of each column, in order of precedence. They are compared in lower case, without separators. */
const COLUMN_NAMES: Record<keyof ClusterAssignment, readonly string[]> = {
  source: ['source', 'sourcename', 'sourcedataset', 'dataset'],
  id: ['id', 'recordid', 'recid', 'uniqueid', 'sourceid', 'record'],
  cluster: ['cluster', 'clusterid', 'entity', 'entityid', 'group', 'groupid', 'label'],
};

/** The layouts of a table without a header, by its number of columns. */
const HEADERLESS_LAYOUTS: Partial<Record<number, ColumnIndexes>> = {
  2: { source: -1, id: 0, cluster: 1 },
  3: { source: 0, id: 1, cluster: 2 },
};

/** The header of a link file, which would otherwise be read as the first record of a table without a header. */
const LINK_HEADER = /^(?:left(?:_?id)?,right(?:_?id)?|id_?1,id_?2)(?:,|$)/i;

/** Reads the cluster of each record from CSV, TSV, JSON Lines or Parquet. CSV and TSV need no header. */
export function readClusters(file: string, options: TextOptions = {}): Promise<ClusterAssignment[]> {
  const source = toSource(file);
  const hasNamedCells = ['.jsonl', '.parquet'].includes(getFormatExtension(file));
  return withFileContext(source, () => (hasNamedCells ? readNamedCells(file) : readDelimitedRows(source, options)));
}

async function readNamedCells(file: string): Promise<ClusterAssignment[]> {
  const assignments: ClusterAssignment[] = [];
  for await (const { location, cells } of readTableRows(file)) {
    const columns = findColumns(Object.keys(cells));
    if (!columns) throw createColumnsError(location, Object.keys(cells));
    assignments.push(createAssignment(Object.values(cells), columns, location));
  }
  return assignments;
}

async function readDelimitedRows(source: Source, options: TextOptions): Promise<ClusterAssignment[]> {
  const rows = await readRows(readText(source, options));
  if (rows.length === 0) return [];
  const headerIndex = rows.slice(0, HEADER_SEARCH_ROW_COUNT).findIndex(({ cells }) => findColumns(cells));
  const { cells: firstCells, line: firstLine } = rows[Math.max(headerIndex, 0)];
  const hasHeader = findColumnNames(firstCells).some((index) => index >= 0);
  const columns = hasHeader ? findColumns(firstCells) : HEADERLESS_LAYOUTS[firstCells.length];
  if (!columns || LINK_HEADER.test(firstCells.join())) throw createColumnsError(`line ${firstLine}`, firstCells);
  const isEscaped = getFormatExtension(source.name) === '.csv';
  const isRepeatedHeader = (cells: readonly string[]): boolean =>
    hasHeader && firstCells.every((name, column) => cells[column] === name);
  return rows.slice(headerIndex + 1).flatMap((row) => {
    if (isRepeatedHeader(row.cells)) return [];
    checkRowWidth(row, firstCells.length);
    const cells = row.cells.map((cell) => (isEscaped ? unescapeFormula(cell) : cell));
    return createAssignment(cells, columns, `line ${row.line}`);
  });
}

/** Returns the index in `cells` of each column of `COLUMN_NAMES`, or -1. */
function findColumnNames(cells: readonly string[]): number[] {
  const names = cells.map((cell) => cell.toLowerCase().replace(/[\s_.-]/g, ''));
  return Object.values(COLUMN_NAMES).map(
    (candidates) => candidates.map((name) => names.indexOf(name)).find((index) => index >= 0) ?? -1,
  );
}

/** Returns undefined unless `cells` are a complete header. Of two columns, one suffices to identify the other. */
function findColumns(cells: readonly string[]): ColumnIndexes | undefined {
  const [source, id, cluster] = findColumnNames(cells);
  if (id >= 0 && cluster >= 0) return { source, id, cluster };
  if (cells.length !== 2 || cells.includes('') || source >= 0 || Math.max(id, cluster) < 0) return undefined;
  return id >= 0 ? { source: -1, id, cluster: 1 - id } : { source: -1, id: 1 - cluster, cluster };
}

function createAssignment(cells: readonly string[], columns: ColumnIndexes, location: string): ClusterAssignment {
  const getCell = (column: keyof ColumnIndexes): string => {
    const value = cells.at(columns[column]);
    if (!value?.trim()) throw new Error(`${location} has no ${column}`);
    return value;
  };
  const [id, cluster] = [getCell('id'), getCell('cluster').trim()];
  return columns.source < 0 ? { id, cluster } : { source: getCell('source').trim(), id, cluster };
}

function createColumnsError(location: string, names: readonly string[]): Error {
  return new Error(
    `${location}: expected the columns id, cluster and optionally source, but found: ${names.join(', ')}`,
  );
}
