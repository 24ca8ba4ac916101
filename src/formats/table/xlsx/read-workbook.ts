import type { GraphReaderContext } from '../keys/keyed-table.js';
import { peekStream } from '../../io/peek.js';
import { REPORT_REASONS } from '../../io/read-report.js';
import { countFilledCells, type Row } from '../../io/rows.js';
import { HEADER_SAMPLE_ROW_COUNT, HEADER_SEARCH_ROW_COUNT } from '../header/detect-header.js';
import { readTable } from '../read-table.js';
import { hasTripleHeader, readTripleList } from '../read-triple-list.js';
import { XlsxArchive } from './archive.js';
import { type NumberStyle, readNumberStyles } from './number-formats.js';
import { readSharedStrings } from './rich-text.js';
import { SheetReader } from './sheet-reader.js';

interface Sheet {
  readonly name: string;
  readonly path: string;
  readonly isHidden: boolean;
}

interface Workbook {
  readonly archive: XlsxArchive;
  readonly sheets: readonly Sheet[];
  readonly sharedStrings: readonly string[];
  readonly styles: readonly NumberStyle[];
}

/** Reads one sheet of a workbook: `options.sheet`, or else the first visible sheet that contains a table. */
export async function readXlsx(file: GraphReaderContext): Promise<void> {
  const archive = await XlsxArchive.open(file.source);
  try {
    const workbook = await readWorkbook(archive);
    const sheet = await findTableSheet(listCandidateSheets(workbook.sheets, file.options.sheet), workbook);
    if (!sheet) return;
    const { peeked, stream } = await peekStream(streamSheetRows(sheet, workbook, file), HEADER_SAMPLE_ROW_COUNT);
    const sampleRows = peeked.flat();
    // A sheet stores no empty cells, so pad the leading rows: a header may have unnamed columns.
    const width = sampleRows.reduce((maxWidth, { cells }) => Math.max(maxWidth, cells.length), 0);
    for (const { cells } of sampleRows.slice(0, HEADER_SEARCH_ROW_COUNT)) while (cells.length < width) cells.push('');
    const readRows = hasTripleHeader(sampleRows) ? readTripleList : readTable;
    await readRows({ sampleRows, batches: stream }, file).finally(() => stream.return?.());
    const reason = file.options.sheet === undefined ? REPORT_REASONS.furtherSheets : 'sheets that were not asked for';
    for (const other of workbook.sheets) if (other !== sheet) file.reporter.record(reason, other.name);
  } finally {
    archive.close();
  }
}

/** A cover sheet has one column or one row, so it is selected only if no sheet has a table. */
async function findTableSheet(sheets: readonly Sheet[], workbook: Workbook): Promise<Sheet | undefined> {
  if (sheets.length === 1) return sheets[0];
  let firstNonEmpty: Sheet | undefined;
  for (const sheet of sheets) {
    const { peeked, stream } = await peekStream(streamSheetRows(sheet, workbook), HEADER_SEARCH_ROW_COUNT + 1);
    await stream.return?.();
    if (peeked.flat().filter(({ cells }) => countFilledCells(cells) > 1).length > 1) return sheet;
    if (peeked.length > 0) firstNonEmpty ??= sheet;
  }
  return firstNonEmpty;
}

function listCandidateSheets(sheets: readonly Sheet[], requestedName: string | undefined): Sheet[] {
  if (requestedName === undefined) return sheets.filter(({ isHidden }) => !isHidden);
  const sheet = sheets.find(({ name }) => name.toLowerCase() === requestedName.toLowerCase());
  if (sheet) return [sheet];
  throw new Error(`there is no sheet "${requestedName}". The sheets are: ${sheets.map(({ name }) => name).join(', ')}`);
}

/** Without `file`, this is a preview that reports neither skipped cells nor progress. */
async function* streamSheetRows(
  sheet: Sheet,
  { archive, sharedStrings, styles }: Workbook,
  file?: GraphReaderContext,
): AsyncGenerator<Row[]> {
  const reader = new SheetReader(sharedStrings, styles, file?.reporter);
  for await (const fraction of archive.streamPart(sheet.path, reader)) {
    file?.reportProgress(Math.floor(fraction * file.byteCount));
    yield reader.rows.splice(0);
  }
}

async function readWorkbook(archive: XlsxArchive): Promise<Workbook> {
  const workbookPart = (await archive.readRelationships('')).find(({ type }) => type === 'officeDocument');
  if (!workbookPart) throw new Error('not an xlsx workbook');
  const parts = await archive.readRelationships(workbookPart.path);
  const sheetPaths = new Map(parts.filter(({ type }) => type === 'worksheet').map(({ id, path }) => [id, path]));
  const sheets = new Map<string, Sheet>();
  let uses1904Epoch = false;
  await archive.readPart(workbookPart.path, {
    onOpenTag: (element, attributes) => {
      const { name = '', state = 'visible', date1904 } = attributes;
      if (element === 'workbookPr') uses1904Epoch ||= date1904 === '1' || date1904 === 'true';
      if (element !== 'sheet') return;
      const path = sheetPaths.get(Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1] ?? '');
      if (path !== undefined) sheets.set(path, { name, path, isHidden: state !== 'visible' });
    },
  });
  const [stringsPart, stylesPart] = ['sharedStrings', 'styles'].map((partType) =>
    parts.find(({ type }) => type === partType),
  );
  return {
    archive,
    sheets: [...sheets.values()],
    sharedStrings: stringsPart ? await readSharedStrings(archive, stringsPart.path) : [],
    styles: stylesPart ? await readNumberStyles(archive, stylesPart.path, uses1904Epoch) : [],
  };
}
