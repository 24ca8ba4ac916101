// Writes result tables, such as golden records and crosswalks, and reads them back exactly.
import { InputError } from '../common/errors.js';
import type { FlatTable, TableRow } from './flat/table.js';
import { encodeDelimited, encodeJsonLines, readDelimited, readJsonLines } from './flat/text-tables.js';
import { GZIP_EXTENSION, stripGzipExtension } from './io/file-extensions.js';
import { describeFileError, toSource } from './io/source.js';
import { writeFileAtomically } from './io/write-file.js';

export type { FlatTable, TableCell, TableColumn, TableRow } from './flat/table.js';

export const TABLE_FORMATS = ['csv', 'tsv', 'jsonl', 'parquet'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

const DELIMITERS = { csv: ',', tsv: '\t' } as const;

/** Returns the format that the extension of `fileName` selects, or throws. */
export function detectTableFormat(fileName: string): TableFormat {
  const format = TABLE_FORMATS.find((name) => stripGzipExtension(fileName).toLowerCase().endsWith(`.${name}`));
  if (format && !(format === 'parquet' && GZIP_EXTENSION.test(fileName))) return format;
  throw new InputError(
    `${fileName}: unknown format for a table. The name must end in .parquet, or in .csv, .tsv or .jsonl with or without .gz`,
  );
}

/** Yields the content of a file of `table`, in chunks. Only CSV changes a value: it escapes formulas. */
export async function* encodeTable(table: FlatTable, format: TableFormat): AsyncGenerator<string | Uint8Array> {
  if (format === 'parquet') yield* (await import('./flat/parquet.js')).encodeParquet(table);
  else yield* format === 'jsonl' ? encodeJsonLines(table) : encodeDelimited(table, DELIMITERS[format]);
}

/** Writes `table` in the format that the extension of `file` selects. The file is replaced atomically. */
export async function writeTable(file: string, table: FlatTable): Promise<void> {
  await writeFileAtomically(file, encodeTable(table, detectTableFormat(file)));
}

/** Yields the rows of a file that `writeTable` wrote. */
export async function* readTableRows(file: string): AsyncGenerator<TableRow> {
  const format = detectTableFormat(file);
  const source = toSource(file);
  try {
    if (format === 'parquet') yield* (await import('./flat/parquet.js')).readParquet(source);
    else yield* format === 'jsonl' ? readJsonLines(source) : readDelimited(source, DELIMITERS[format]);
  } catch (error) {
    throw new InputError(`${file}: ${describeFileError(error)}`);
  }
}
