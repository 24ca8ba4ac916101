import { basename } from 'node:path';
import { detectDelimiter, parseSampleRows } from '../../io/delimited.js';
import { stripGzipExtension } from '../../io/file-extensions.js';
import type { GraphFile } from '../../io/graph-file.js';
import { peekStream } from '../../io/peek.js';
import { countFilledCells } from '../../io/rows.js';
import { readText, type Source } from '../../io/source.js';
import { HEADER_SEARCH_ROW_COUNT } from '../../table/header/detect-header.js';
import { type HeaderField, isNeo4jHeader, parseHeaderField } from './header-fields.js';

type Rows = readonly (readonly string[])[];

export interface Neo4jHeader {
  readonly fields: readonly HeaderField[];
  /** Its index among the file's rows, or -1 if it is in a separate file. */
  readonly rowIndex: number;
  /** Whether the graph's files have several id spaces, so that an id alone may be ambiguous. */
  readonly hasMultipleIdSpaces: boolean;
}

/** The first rows of a file. */
export interface FileSample {
  readonly rows: Rows;
  readonly delimiter: string;
}

const HEADER_FILE_MARKER = /[-_. ]?headers?[-_. ]?/i;

/** Caches the samples of a graph's files, so that each file is sampled once. */
const samplesBySources = new WeakMap<readonly Source[], Promise<Map<Source, FileSample>>>();

/** Finds `people-header.csv` for `people.csv` and `people-part2.csv`, if it contains only a neo4j-admin header. */
export async function findHeaderFile(file: GraphFile): Promise<FileSample | undefined> {
  const getStem = ({ name }: Source): string => basename(stripGzipExtension(name)).replace(/\.\w+$/, '');
  const getDataFileStem = (source: Source): string => getStem(source).replace(HEADER_FILE_MARKER, '');
  const candidates = file.sources
    .filter((other) => other !== file.source && HEADER_FILE_MARKER.test(getStem(other)))
    .filter((other) => getStem(file.source).startsWith(getDataFileStem(other)))
    .sort((a, b) => getDataFileStem(b).length - getDataFileStem(a).length);
  const sample = candidates.length > 0 ? (await sampleFiles(file)).get(candidates[0]) : undefined;
  return sample?.rows.length === 1 && isNeo4jHeader(sample.rows[0]) ? sample : undefined;
}

/** Returns the neo4j-admin header in the file's leading `rows`, or else that of `headerFile`. */
export async function findNeo4jHeader(
  rows: Rows,
  headerFile: FileSample | undefined,
  file: GraphFile,
): Promise<Neo4jHeader | undefined> {
  const rowIndex = findHeaderIndex(rows);
  const fields = parseHeaderFields(rowIndex < 0 && headerFile ? headerFile.rows : rows);
  if (fields.length === 0) return undefined;
  const samples = file.sources.length > 1 ? [...(await sampleFiles(file)).values()] : [];
  const idFields = [...fields, ...samples.flatMap((sample) => parseHeaderFields(sample.rows))].filter(({ role }) =>
    role.endsWith('ID'),
  );
  return { fields, rowIndex, hasMultipleIdSpaces: new Set(idFields.map(({ idSpace }) => idSpace)).size > 1 };
}

function findHeaderIndex(rows: Rows): number {
  // Only titles, which have one or two non-empty cells, may precede the header.
  const rowIndex = rows
    .slice(0, HEADER_SEARCH_ROW_COUNT)
    .findIndex((cells) => isNeo4jHeader(cells) || countFilledCells(cells) > 2);
  if (rowIndex < 0 || !isNeo4jHeader(rows[rowIndex])) return -1;
  // Below the first row, a cell such as `:type` is more likely data.
  return rowIndex === 0 || rows[rowIndex].some((cell) => cell.includes('ID')) ? rowIndex : -1;
}

function parseHeaderFields(rows: Rows): HeaderField[] {
  const rowIndex = findHeaderIndex(rows);
  return rowIndex < 0 ? [] : rows[rowIndex].map(parseHeaderField);
}

function sampleFiles({ sources, sourceFormats, options }: GraphFile): Promise<Map<Source, FileSample>> {
  const readSample = async (source: Source): Promise<FileSample> => {
    const { peeked, stream } = await peekStream(readText(source, options), 1);
    await stream.return?.();
    const text = peeked.join('');
    const delimiter = detectDelimiter(text);
    return { rows: parseSampleRows(text, delimiter), delimiter };
  };
  const readAll = async (): Promise<Map<Source, FileSample>> => {
    const samples = new Map<Source, FileSample>();
    for (const [index, source] of sources.entries()) {
      if (['delimited', 'neo4j-admin'].includes(sourceFormats[index])) samples.set(source, await readSample(source));
    }
    return samples;
  };
  const samples = samplesBySources.get(sources) ?? readAll();
  samplesBySources.set(sources, samples);
  return samples;
}
