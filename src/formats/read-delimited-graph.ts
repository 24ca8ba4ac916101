import { DELIMITERS, streamRowBatches } from './io/delimited.js';
import { getFormatExtension } from './io/file-extensions.js';
import { peekStream } from './io/peek.js';
import { findHeaderFile, findNeo4jHeader } from './neo4j/admin-csv/find-header.js';
import { readNeo4jAdminCsv } from './neo4j/admin-csv/read-admin-csv.js';
import type { GraphReaderContext } from './table/keys/keyed-table.js';
import { readTable } from './table/read-table.js';
import { isTripleList, readTripleList } from './table/read-triple-list.js';

/** Enough rows to find an entity that occurs both as a head and as a tail of a triple list. */
const SAMPLE_ROW_COUNT = 5000;

/**
 * Reads CSV or TSV. Unless `options.format` is set, the first rows decide between a neo4j-admin file, a triple list and
 * a table.
 */
export async function readDelimitedGraph(file: GraphReaderContext): Promise<void> {
  const { format, idColumn } = file.options;
  const isPlainText = getFormatExtension(file.source.name) === '.txt';
  const mayUseSpaces = format === 'triples' || (format === undefined && isPlainText);
  const mayBeNeo4j = format === undefined || format === 'neo4j-admin';
  const headerFile = mayBeNeo4j ? await findHeaderFile(file) : undefined;
  const delimiters = headerFile ? [headerFile.delimiter] : [...DELIMITERS, ...(mayUseSpaces ? [' '] : [])];
  const { peeked, stream } = await peekStream(streamRowBatches(file.openText(), delimiters), SAMPLE_ROW_COUNT);
  const rows = { sampleRows: peeked.flat(), batches: stream };
  try {
    const header =
      mayBeNeo4j &&
      (await findNeo4jHeader(
        rows.sampleRows.map(({ cells }) => cells),
        headerFile,
        file,
      ));
    if (header) {
      file.reporter.format = 'neo4j-admin';
      await readNeo4jAdminCsv(rows, header, file);
    } else if (format === 'neo4j-admin') {
      throw new Error('no header has a column :ID, or the columns :START_ID and :END_ID');
    } else if (format ? format === 'triples' : idColumn === undefined && isTripleList(rows.sampleRows, isPlainText)) {
      file.reporter.format = 'triples';
      await readTripleList(rows, file);
    } else {
      file.reporter.format = 'table';
      await readTable(rows, file);
    }
  } finally {
    await stream.return?.();
  }
}
