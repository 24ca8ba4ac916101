import { formatDelimitedCell } from '../io/delimited-cell.js';
import { streamRowBatches } from '../io/delimited.js';
import { unescapeFormula } from '../io/formula-escaping.js';
import { forEachLine } from '../io/lines.js';
import { decodeText, readBytes, type Source } from '../io/source.js';
import { type FlatTable, formatCells, type TableCell, type TableRow } from './table.js';

const CHARACTERS_PER_CHUNK = 1 << 16;

/** Writes no byte order mark, which most programs would read as part of the first column's name. */
export function encodeDelimited({ columns, rows }: FlatTable, delimiter: '\t' | ','): AsyncGenerator<string> {
  const formatRow = (cells: readonly TableCell[]): string =>
    `${cells.map((cell) => formatDelimitedCell(String(cell ?? ''), delimiter)).join(delimiter)}\n`;
  return encodeRows(formatRow(columns.map(({ name }) => name)), rows, formatRow);
}

export function encodeJsonLines({ columns, rows }: FlatTable): AsyncGenerator<string> {
  // An object would move keys such as `2024` to the front.
  const keys = columns.map(({ name }) => JSON.stringify(name));
  const formatRow = (cells: readonly TableCell[]): string =>
    `{${cells.map((cell, index) => `${keys[index]}:${JSON.stringify(cell)}`).join(',')}}\n`;
  return encodeRows('', rows, formatRow);
}

export async function* readDelimited(source: Source, delimiter: '\t' | ','): AsyncGenerator<TableRow> {
  let header: string[] | undefined;
  for await (const rows of streamRowBatches(decodeText(readBytes(source), {}), [delimiter])) {
    for (const { cells, line } of rows) {
      const values = delimiter === ',' ? cells.map(unescapeFormula) : cells;
      if (header) {
        const entries = header.map((name, index) => [name, values.at(index) ?? ''] as const);
        yield { location: `line ${line}`, cells: Object.fromEntries(entries) };
      }
      header ??= values;
    }
  }
}

export async function* readJsonLines(source: Source): AsyncGenerator<TableRow> {
  const rows: TableRow[] = [];
  await forEachLine(decodeText(readBytes(source), {}), (line, lineNumber) => {
    const row: unknown = JSON.parse(line);
    if (typeof row !== 'object' || row === null || Array.isArray(row)) throw new Error('expected a JSON object');
    rows.push({ location: `line ${lineNumber}`, cells: formatCells(row) });
  });
  yield* rows;
}

async function* encodeRows(
  header: string,
  rows: FlatTable['rows'],
  formatRow: (cells: readonly TableCell[]) => string,
): AsyncGenerator<string> {
  let chunk = header;
  for await (const cells of rows) {
    chunk += formatRow(cells);
    if (chunk.length < CHARACTERS_PER_CHUNK) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}
