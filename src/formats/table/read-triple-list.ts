import { ID_HEADER } from '../../graph/text/serial-numbers.js';
import type { GraphFile } from '../io/graph-file.js';
import { REPORT_REASONS } from '../io/read-report.js';
import { countFilledCells, type Row } from '../io/rows.js';
import { createLiteral, createNamedNode, parseId, type Term } from '../rdf/terms.js';
import { checkRowWidth, forEachBodyRow, type RowStream } from './body-rows.js';
import { HEADER_SEARCH_ROW_COUNT } from './header/detect-header.js';
import { isErrorValue } from './spreadsheet-values.js';

interface TripleHeader {
  readonly rowIndex: number;
  readonly width: number;
  /** The column indexes of the head, the relation and the tail. */
  readonly columns: readonly number[];
  readonly extraColumnNames: readonly string[];
  /** In a Gephi edge list, the columns that may contain the relation or mark the edge as undirected. */
  readonly relationColumns?: readonly number[];
}

const TRIPLE_COLUMN_PATTERNS = [
  /^(head|subject|subj|source|from|start|node ?1|entity ?1|e1|h|s)( ?(id|entity|node))?$/,
  /^(relation|relationship|rel|predicate|pred|edge|r|p)( ?(id|type|label))?$/,
  /^(tail|object|obj|target|to|end|node ?2|entity ?2|e2|t|o)( ?(id|entity|node))?$/,
];
/** The column names of a Gephi edge list. */
const EDGE_COLUMN = /^(source|target|type|kind|label|weight|id|timeset|)$/;
const DIRECTION = /^(un)?directed$/i;
const DEFAULT_RELATION = 'linked to';
const LITERAL = /^"(.*)"(?:@([a-z]+(?:-[a-z\d]+)*)|\^\^(\S+))$/is;
const CAPITALIZED = /^\p{Lu}\p{Ll}+(?!\p{L})/u;
const IRI = /^(\w+:|\/)\S+$/;

/**
 * Whether `sampleRows` are a triple list rather than a table. Throws if they could be either.
 * @param isPlainText Whether the file is a `.txt`, which makes a table less likely.
 */
export function isTripleList(sampleRows: readonly Row[], isPlainText: boolean): boolean {
  if (findTripleHeader(sampleRows)) return true;
  const rows = sampleRows.slice(countTitleRows(sampleRows)).map(({ cells }) => parseTerms(cells));
  if (rows.length === 0 || rows[0].length !== 3 || rows[0].some((cell) => ID_HEADER.test(cell))) return false;
  const [first, ...rest] = rows.filter(
    (cells, row) => cells.length === 3 && (row === 0 || String(cells) !== String(rows[0])),
  );
  const [heads, relations, tails] = [0, 1, 2].map((column) => new Set(rest.map((cells) => cells[column])));
  const isEntity = (cell: string): boolean => heads.has(cell) || tails.has(cell);
  const isAllIris = first.every((cell) => IRI.test(cell));
  // The cells of a header do not recur in the rows below it.
  const hasNoHeader = isAllIris || relations.has(first[1]) || isEntity(first[0]) || isEntity(first[2]);
  const hasLinkedEntities = heads.has(first[2]) || [...tails].some((tail) => tail === first[0] || heads.has(tail));
  if (hasNoHeader && (isAllIris || hasLinkedEntities) && ![...relations].some(isEntity)) return true;
  if (!hasNoHeader && !isPlainText && !(hasLinkedEntities && heads.size < rest.length)) return false;
  // Each row has its own head, and the middle column contains varied proper names, which relations are not.
  const hasEntityRows =
    heads.size === rest.length && !hasLinkedEntities && rest.length > 1 && 2 * relations.size > rest.length;
  if (!isPlainText && hasEntityRows && [first[1], ...relations].every((cell) => CAPITALIZED.test(cell))) return false;
  throw new Error(
    'these three columns could be triples or a table. Name the format (triples, or table if the first row is a header), or add a header: head, relation, tail for triples, or one with id for a table',
  );
}

/** Reads rows of head, relation and tail, in that order unless a header gives another. */
export async function readTripleList(rows: RowStream, { builder, reporter }: GraphFile): Promise<void> {
  const header = findTripleHeader(rows.sampleRows);
  const headerRow = header && rows.sampleRows[header.rowIndex];
  if (headerRow)
    for (const name of header.extraColumnNames)
      reporter.recordAtLine(REPORT_REASONS.extraTripleColumns, headerRow.line, [name]);
  // These are reported at their first value, since a trailing delimiter also creates an unnamed column.
  const unnamedColumns = new Set(headerRow?.cells.flatMap((name, column) => (name.trim() === '' ? column : [])));
  let remainingTitleCount = header ? 0 : countTitleRows(rows.sampleRows);
  await forEachBodyRow(rows, header?.rowIndex ?? -1, reporter, (row) => {
    const { cells, line } = row;
    if (remainingTitleCount-- > 0) return reporter.recordAtLine('titles above the triples', line, cells);
    if (header) checkRowWidth(row, header.width);
    const relationCells = header?.relationColumns?.map((column) => cells.at(column)?.trim() ?? '');
    const tripleCells = header ? header.columns.map((column) => cells.at(column) ?? '') : cells;
    if (relationCells) {
      const [relation = DEFAULT_RELATION, ...unusedValues] = new Set(
        relationCells.filter((cell) => cell !== '' && !DIRECTION.test(cell)),
      );
      tripleCells[1] = relation;
      if (unusedValues.length > 0) reporter.recordAtLine('properties of relationships', line, unusedValues);
    }
    for (const column of unnamedColumns) {
      if (!cells.at(column)?.trim()) continue;
      reporter.recordAtLine(REPORT_REASONS.extraTripleColumns, line, [`column ${column + 1}`]);
      unnamedColumns.delete(column);
    }
    const terms = parseTerms(tripleCells);
    if (terms.length !== 3) {
      throw new Error(`line ${line} should contain a head, a relation and a tail, but contains ${terms.length} cells`);
    }
    if (terms.some(isErrorValue)) return reporter.recordAtLine('triples with an error value', line, cells);
    const value = parseLiteral(terms[2]);
    if (value) builder.addLiteral(terms[0], terms[1], value.value, value.language, value.datatype);
    else builder.addTriple(terms[0], terms[1], terms[2]);
    if (relationCells?.some((cell) => cell.toLowerCase() === 'undirected'))
      builder.addTriple(terms[2], terms[1], terms[0]);
  });
}

/** A tail with a language tag or a datatype is a literal. */
function parseLiteral(tail: string): Term | undefined {
  const match = tail.startsWith('"') && LITERAL.exec(tail);
  if (!match) return undefined;
  return createLiteral(match[1], match.at(2) ?? createNamedNode(parseId(match[3])));
}

function findTripleHeader(sampleRows: readonly Row[]): TripleHeader | undefined {
  const rowIndex = countTitleRows(sampleRows);
  const cells = sampleRows.at(rowIndex)?.cells.map((cell) => cell.trim()) ?? [];
  const names = cells.map((name) => name.toLowerCase().replace(/[_-]/g, ' '));
  const columns = TRIPLE_COLUMN_PATTERNS.map((pattern) => names.findIndex((name) => pattern.test(name)));
  if (names.includes('source') && names.includes('target') && names.every((name) => EDGE_COLUMN.test(name))) {
    const relationColumns = ['label', 'kind', 'type']
      .map((name) => names.indexOf(name))
      .filter((column) => column >= 0);
    const extraColumnNames = cells.filter((_, column) => ['weight', 'timeset', 'id'].includes(names[column]));
    return { rowIndex, columns, extraColumnNames, relationColumns, width: cells.length };
  }
  if (columns.includes(-1)) return undefined;
  const extraColumnNames = cells.filter((name, column) => name !== '' && !columns.includes(column));
  // With extra columns, such as a weight, only an explicit relation header distinguishes triples from a table.
  const isUnambiguous =
    /^(relation|predicate)/.test(names[columns[1]]) && !extraColumnNames.some((name) => ID_HEADER.test(name));
  return extraColumnNames.length === 0 || isUnambiguous
    ? { rowIndex, columns, extraColumnNames, width: cells.length }
    : undefined;
}

/** Counts the leading titles, which have one non-empty cell, and comments, which start with #. */
function countTitleRows(sampleRows: readonly Row[]): number {
  const isTitle = ({ cells }: Row): boolean => countFilledCells(cells) < 2 || /^#( |$)/.test(cells[0]);
  return Math.max(
    0,
    sampleRows.slice(0, HEADER_SEARCH_ROW_COUNT).findIndex((row) => !isTitle(row)),
  );
}

function parseTerms(cells: readonly string[]): string[] {
  return cells.map(parseId).filter((cell) => cell !== '');
}

export function hasTripleHeader(sampleRows: readonly Row[]): boolean {
  return findTripleHeader(sampleRows) !== undefined;
}
