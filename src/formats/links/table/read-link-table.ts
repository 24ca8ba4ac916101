import { type Side, SIDES } from '../../../graph/model/side.js';
import { getFormatExtension } from '../../io/file-extensions.js';
import { countFilledCells, type Row } from '../../io/rows.js';
import type { Source } from '../../io/source.js';
import { parseId } from '../../rdf/terms.js';
import { isKnownId, type LinkOptions, type LinkRecord, type LinkRecordList } from '../link-records.js';
import { checkUnmappedColumns, describeColumns, findIdColumns, mapColumns } from './columns.js';
import { unescapeFormula } from '../../io/formula-escaping.js';
import { type FieldValues, RowInterpreter } from './row-interpreter.js';

export const LINK_HEADER_SEARCH_ROW_COUNT = 10;
const COLUMN_NAME = /^(id|uri|iri|key|left|right|source|target|entity)|(id|uri|iri|key)$/i;
const ID_CHARACTER = /[\d:]/;

/** Reads a table whose header has a left and a right id column, or a table of just two id columns. */
export function readLinkTable(rows: readonly Row[], source: Source, options: LinkOptions): LinkRecordList {
  const headerIndex = rows
    .slice(0, LINK_HEADER_SEARCH_ROW_COUNT)
    .findIndex(({ cells }) => findIdColumns(describeColumns(cells, () => [])));
  if (headerIndex < 0) return readTwoColumnTable(rows, source, options);

  const header = rows[headerIndex];
  // Concatenated files repeat their header.
  const body = rows.slice(headerIndex + 1).filter((row) => !repeatsHeader(row, header));
  const columns = describeColumns(header.cells, (index) => body.map(({ cells }) => cells.at(index) ?? ''));
  const mapping = mapColumns(columns);
  const warning = checkUnmappedColumns(columns, mapping);
  const interpreter = new RowInterpreter(mapping);
  const escapedFields =
    getFormatExtension(source.name) === '.csv'
      ? ([...SIDES, 'leftSource', 'rightSource', 'author', 'note'] as const)
      : [];
  const records = body.map((row) => {
    const fields: FieldValues = selectCells(row, header, interpreter.columnIndexes);
    for (const name of escapedFields) fields[name] &&= unescapeFormula(fields[name]);
    for (const side of SIDES) fields[side] = resolveId(side, fields[side] ?? '', options);
    return interpreter.createRecord(fields, row.line);
  });
  return { records, warnings: warning ? [`${source.name}: ${warning}`] : [] };
}

/** The header of a later file may start with that file's byte order mark, which `trim` removes. */
export function repeatsHeader({ cells }: Row, header: Row): boolean {
  return header.cells.every((name, index) => (cells.at(index) ?? '').trim() === name.trim());
}

/** The cells of `row` at `columnIndexes`, by name. */
export function selectCells<Name extends string>(
  { cells, line }: Row,
  header: Row,
  columnIndexes: readonly (readonly [name: Name, index: number])[],
): Partial<Record<Name, string>> {
  if (countFilledCells(cells.slice(header.cells.length)) > 0)
    throw new Error(`line ${line} has more cells than the header`);
  const cellsByName: Partial<Record<Name, string>> = {};
  for (const [name, index] of columnIndexes) cellsByName[name] = cells.at(index) ?? '';
  return cellsByName;
}

/** Strips whitespace and angle brackets from `cell`, unless the graph on `side` has exactly that id. */
function resolveId(side: Side, cell: string, { ids }: LinkOptions): string {
  return ids?.[side].has(cell) ? cell : parseId(cell);
}

function readTwoColumnTable(rows: readonly Row[], { name }: Source, options: LinkOptions): LinkRecordList {
  const { ids } = options;
  // Skip title rows, which have one non-empty cell.
  const titleRowCount = Math.max(
    0,
    rows.slice(0, LINK_HEADER_SEARCH_ROW_COUNT).findIndex((row) => countFilledCells(row.cells) > 1),
  );
  const records = rows.slice(titleRowCount).map(({ cells, line }) => {
    const filledCells = cells.filter((cell) => parseId(cell) !== '');
    if (filledCells.length !== 2) {
      const hint = filledCells.length > 2 ? '. A wider table needs the headers left and right' : '';
      throw new Error(`line ${line} should contain two ids, but contains ${filledCells.length}${hint}`);
    }
    const [left, right] = SIDES.map((side, column) => resolveId(side, filledCells[column], options));
    return { left, right, verdict: 'SAME', line } satisfies LinkRecord;
  });
  const columns = SIDES.map((side) => records.map((record) => record[side]));
  const startsWithHeader = (column: string[]): boolean =>
    ids ? column.length > 1 && !isKnownId(column[0], ids) : startsWithHeaderCell(column);
  const headerRowCount = Number(columns.every(startsWithHeader));
  // Two unknown words may be a header, or a link between entities that the graphs lack.
  const isAmbiguous = (index: number): boolean => index === titleRowCount && !columns.every(startsWithColumnName);
  const warnings = rows
    .slice(0, titleRowCount + headerRowCount)
    .filter(({ cells }, index) => !ids || isAmbiguous(index) || cells.some((cell) => isKnownId(parseId(cell), ids)))
    .map(({ cells, line }) => `${name}: read line ${line} as a header: ${cells.join(' ').trim()}`);
  return { records: records.slice(headerRowCount), warnings };
}

/** Without entity ids to look up, a header is recognized only by differing from every cell below it. */
function startsWithHeaderCell([first, ...rest]: readonly string[]): boolean {
  if (rest.length === 0) return false;
  if (!ID_CHARACTER.test(first) && rest.every((id) => ID_CHARACTER.test(id))) return true;
  return startsWithColumnName([first, ...rest]);
}

function startsWithColumnName([first, ...rest]: readonly string[]): boolean {
  return !first.includes(':') && COLUMN_NAME.test(first) && !rest.some((id) => COLUMN_NAME.test(id));
}
