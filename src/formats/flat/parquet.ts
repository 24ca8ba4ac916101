import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { Source } from '../io/source.js';
import { type FlatTable, formatCells, type TableCell, type TableColumn, type TableRow } from './table.js';

/** A row group is buffered, and encoded without yielding to the event loop. */
const CELLS_PER_ROW_GROUP = 200_000;

/** Yields a Snappy-compressed Parquet file, one row group at a time. */
export async function* encodeParquet({ columns, rows }: FlatTable): AsyncGenerator<Uint8Array> {
  const output = new ByteWriter();
  const schema = [{ name: 'root', num_children: columns.length }, ...columns.map(describeColumn)];
  const writer = new ParquetWriter({ writer: output, schema });
  const takeBytes = (): Uint8Array => {
    const bytes = new Uint8Array(output.getBuffer());
    output.index = 0;
    return bytes;
  };
  const rowGroup: (readonly TableCell[])[] = [];
  const writeRowGroup = async (): Promise<void> => {
    const columnData = columns.map(({ name }, index) => ({ name, data: rowGroup.map((cells) => cells[index]) }));
    await writer.write({ columnData, rowGroupSize: rowGroup.length });
    rowGroup.length = 0;
  };
  for await (const cells of rows) {
    if (rowGroup.push(cells) * columns.length < CELLS_PER_ROW_GROUP) continue;
    await writeRowGroup();
    yield takeBytes();
  }
  if (rowGroup.length > 0) await writeRowGroup();
  await writer.finish();
  yield takeBytes();
}

/** Reads an uncompressed or Snappy-compressed Parquet file, one row group at a time. */
export async function* readParquet({ path }: Source): AsyncGenerator<TableRow> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  let rowCount = 0;
  for (const rowGroup of metadata.row_groups) {
    const range = { rowStart: rowCount, rowEnd: rowCount + Number(rowGroup.num_rows) };
    for (const row of await parquetReadObjects({ file, metadata, ...range }))
      yield { location: `row ${++rowCount}`, cells: formatCells(row) };
  }
}

function describeColumn({ name, type }: TableColumn): SchemaElement {
  return type === 'number'
    ? { name, repetition_type: 'OPTIONAL', type: 'DOUBLE' }
    : { name, repetition_type: 'OPTIONAL', type: 'BYTE_ARRAY', converted_type: 'UTF8' };
}
