import { type Options, Parser } from 'csv-parse';
import { parse as parseSample } from 'csv-parse/sync';
import { countLineBreaks } from './lines.js';
import { withLineContext } from './parse-error.js';
import { peekStream } from './peek.js';
import { BufferLimit, MAX_ROW_LENGTH } from './reading-limits.js';
import { countFilledCells, isCodeFence, type Row } from './rows.js';

/** In order of preference for ties: commas are common inside cells, tabs and semicolons are not. */
export const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLE_LENGTH = 1 << 16;
const SAMPLE_ROW_COUNT = 50;
const DIALECT: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
  skip_empty_lines: true,
};

interface ParserState {
  expectedRecordLength: number;
  readonly record: readonly string[];
  readonly field: { prepend(quote: Uint8Array): void };
}

/** Collects rows as they are parsed, which is several times faster than passing each through the stream. */
class RowParser extends Parser {
  rows: Row[] = [];
  private extraLineCount = 0;
  private lastLine = 0;

  /** The columns of the current row in which text follows a closing quote. */
  private readonly misquotedColumns: number[] = [];
  private readonly parserState = (this as unknown as { state: ParserState }).state;

  constructor(options: Options) {
    super(options);
    // The only sign that text follows a closing quote is that csv-parse prepends the opening quote to the field.
    const { field } = this.parserState;
    const prepend = field.prepend.bind(field);
    field.prepend = (quote): void => {
      this.misquotedColumns.push(this.parserState.record.length);
      prepend(quote);
    };
  }

  override push(cells: string[] | null): boolean {
    if (cells === null) return false;
    // csv-parse counts a CRLF inside quotes as two lines.
    if (this.info.lines > this.lastLine + 1)
      for (const cell of cells) this.extraLineCount += cell.split('\r\n').length - 1;
    this.lastLine = this.info.lines;
    // csv-parse builds an error for each row of another length, even with `relax_column_count`, which is slow.
    this.parserState.expectedRecordLength = cells.length;
    const row = { cells, line: this.info.lines - this.extraLineCount };
    if (this.misquotedColumns.length > 0)
      for (const column of this.misquotedColumns.splice(0)) repairQuotedCell(row, column);
    this.rows.push(row);
    return true;
  }

  /** Returns the rows that `chunk` completes. Without `chunk`, flushes the last row. */
  async feed(chunk?: string): Promise<Row[]> {
    await new Promise<void>((resolve, reject) => {
      const callback = (error?: Error | null): void => (error ? reject(error) : resolve());
      if (chunk === undefined) this._flush(callback);
      else this._transform(Buffer.from(chunk), 'utf8', callback);
    });
    return this.rows.splice(0);
  }
}

/** Reads all rows of CSV or TSV text, without Markdown code fences. The delimiter is detected. */
export async function readRows(text: AsyncIterableIterator<string>): Promise<Row[]> {
  const batches = [];
  for await (const rows of streamRowBatches(text)) batches.push(rows);
  return batches.flat().filter((row) => !isCodeFence(row));
}

/**
 * Yields the non-blank rows of CSV or TSV text, in one batch per chunk.
 * @param delimiters The candidates for delimiter detection.
 */
export async function* streamRowBatches(
  text: AsyncIterableIterator<string>,
  delimiters: readonly string[] = DELIMITERS,
): AsyncGenerator<Row[]> {
  const { peeked, stream } = await peekStream(text, SAMPLE_LENGTH);
  const delimiter = detectDelimiter(peeked.join(''), delimiters);
  const parser = new RowParser({ ...DIALECT, delimiter });
  const bufferLimit = new BufferLimit('row', MAX_ROW_LENGTH);
  let lastLine = 0;
  const acceptRows = (rows: Row[]): Row[] => {
    if (rows.length > 0) bufferLimit.reset();
    lastLine = rows.at(-1)?.line ?? lastLine;
    if (delimiter === '\t') rows.forEach(checkStrayQuote);
    return rows.filter(({ cells }) => !isBlankRow(cells));
  };
  for await (const chunk of stream) {
    withLineContext(lastLine + 1, () => bufferLimit.add(chunk.length));
    yield acceptRows(await parser.feed(chunk));
  }
  yield acceptRows(await parser.feed());
}

function isBlankRow(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === '');
}

/** Returns the delimiter that splits the largest fraction of the rows of `sample` into the same number of cells. */
export function detectDelimiter(sample: string, delimiters: readonly string[] = DELIMITERS): string {
  let best = { delimiter: ',', fraction: 0 };
  for (const delimiter of delimiters) {
    const rows = parseSampleRows(sample, delimiter);
    // Trailing spaces are not delimiters.
    const widths = rows.map((cells) => (delimiter === ' ' ? countFilledCells(cells) : cells.length));
    // A list of names whose first has two words is not a triple list, even if most of the others have three.
    const firstWidth = widths.find((width, row) => width > 1 && !rows[row][0].startsWith('#'));
    if (delimiter === ' ' && firstWidth !== 3) continue;
    for (const width of new Set(widths)) {
      const fraction = widths.filter((other) => other === width).length / widths.length;
      // Spaces occur in any text, so they count as a delimiter only for triples.
      const isValidWidth = delimiter === ' ' ? width === 3 && fraction > 0.5 : width > 1;
      if (isValidWidth && fraction > best.fraction) best = { delimiter, fraction };
    }
  }
  return best.delimiter;
}

/** Parses the first rows of `sample`, which may end within a row. */
export function parseSampleRows(sample: string, delimiter: string): string[][] {
  const options = { ...DIALECT, delimiter, to: SAMPLE_ROW_COUNT, skip_records_with_error: true };
  return parseSample(sample, options).filter((cells) => !isBlankRow(cells));
}

/**
 * Repairs a cell in which text follows the closing quote: trailing padding is removed, `"Weird Al" Yankovic` is kept,
 * and a cell that spans lines is an error.
 */
function repairQuotedCell({ cells, line }: Row, column: number): void {
  const cell = cells[column].trimEnd();
  const lineBreakCount = countLineBreaks([cell]);
  const isPadded = cell.length < cells[column].length && cell.endsWith('"');
  if (isPadded) cells[column] = cell.slice(1, -1);
  else if (lineBreakCount > 0)
    throw createStrayQuoteError(line - countLineBreaks(cells.slice(column)), lineBreakCount + 1, 'close it');
}

/**
 * Throws if a quote has joined several rows. Many programs write TSV without quoting, so a cell that starts with a
 * quote extends to the next quote.
 */
function checkStrayQuote({ cells, line }: Row): void {
  if (cells.length < 2 || !cells.some((cell) => cell.includes('\n'))) return;
  const lines = cells.join('\t').split('\n');
  const widths = new Set(lines.map((text) => text.split('\t').length));
  if (widths.size > 1 || [...widths][0] < cells.length) return;
  throw createStrayQuoteError(line - lines.length + 1, lines.length, 'save the table as CSV');
}

function createStrayQuoteError(line: number, rowCount: number, remedy: string): Error {
  return new Error(`a quote on line ${line} joins ${rowCount} rows into one. Remove it, or ${remedy}`);
}
