import { type FileReporter, REPORT_REASONS } from '../../io/read-report.js';
import { EXPANSION_ALLOWANCE_BYTES, ExpansionLimit } from '../../io/reading-limits.js';
import type { Row } from '../../io/rows.js';
import { ERROR_CELL_REASON } from '../spreadsheet-values.js';
import type { Attributes, XmlVisitor } from './archive.js';
import { formatPlainNumber, type NumberStyle } from './number-formats.js';
import { RichTextBuilder, unescapeText } from './rich-text.js';

const MAX_SHEET_COLUMNS = 16_384;
/** The characters that the shortest cell takes in a sheet's XML. */
const MIN_CELL_XML_LENGTH = 15;

/** Collects a sheet's rows as text. A formula yields its cached value. */
export class SheetReader implements XmlVisitor {
  readonly rows: Row[] = [];
  private readonly richText = new RichTextBuilder();
  private readonly expansionLimit = new ExpansionLimit(
    'its gaps and shared texts expand it',
    EXPANSION_ALLOWANCE_BYTES,
  );
  private cells: string[] = [];
  private line = 0;
  private column = -1;
  private cellAttributes: Attributes = {};
  private storedText: string | undefined;
  private hasFormula = false;

  constructor(
    private readonly sharedStrings: readonly string[],
    private readonly styles: readonly NumberStyle[],
    private readonly reporter?: FileReporter,
  ) {}

  onOpenTag(name: string, attributes: Attributes): void {
    if (name === 'c') {
      this.cellAttributes = attributes;
      this.column = attributes.r === undefined ? this.column + 1 : parseColumnIndex(attributes.r);
      this.storedText = undefined;
      this.hasFormula = false;
    } else if (name === 'row') {
      this.line = Number(attributes.r ?? this.line + 1);
      this.cells = [];
      this.column = -1;
    } else this.richText.onOpenTag(name);
  }

  onCloseTag(name: string, text: string): void {
    if (name === 'v') this.storedText = text;
    else if (name === 'c') this.storeCell(this.getCellValue());
    else if (name === 'f') this.hasFormula = true;
    else if (name !== 'row') this.richText.onCloseTag(name, text);
    else if (this.cells.length > 0) this.rows.push({ cells: this.cells, line: this.line });
  }

  private storeCell(value: string): void {
    const { cells, column } = this;
    if (value.trim() === '') return;
    if (column < 0 || column >= MAX_SHEET_COLUMNS) throw new Error(`row ${this.line} has a cell outside the sheet`);
    this.expansionLimit.recordInput(MIN_CELL_XML_LENGTH);
    this.expansionLimit.recordOutput(
      Math.max(0, column - cells.length) + (this.cellAttributes.t === 's' ? value.length : 0),
    );
    while (cells.length < column) cells.push('');
    cells[column] = value;
  }

  private getCellValue(): string {
    const { t: type, s: style = '0', r: reference = `row ${this.line}` } = this.cellAttributes;
    const { storedText = '' } = this;
    if (type === 'inlineStr') return this.richText.flush();
    if (type === 'str' && this.storedText !== undefined) return unescapeText(storedText);
    if (storedText === '') {
      if (this.hasFormula) this.reporter?.recordAtLine(REPORT_REASONS.formulasWithoutValue, this.line, [reference]);
      return '';
    }
    switch (type) {
      case 's':
        if (Number(storedText) in this.sharedStrings) return this.sharedStrings[Number(storedText)];
        throw new Error(`the text of ${reference} is missing`);
      case 'b':
        return String(/^\s*(1|true)\s*$/i.test(storedText));
      case 'd':
        return unescapeText(storedText.replace(/T00:00:00(\.0+)?Z?$/, ''));
      case 'e':
        this.reporter?.recordAtLine(ERROR_CELL_REASON, this.line, [`${storedText} in ${reference}`]);
        return '';
      default:
        return (this.styles.at(Number(style)) ?? formatPlainNumber)(storedText);
    }
  }
}

/** Returns the 0-based column of a cell `reference`: 0 for A7, 26 for AA7. */
function parseColumnIndex(reference: string): number {
  let column = 0;
  for (let i = 0; reference.charCodeAt(i) >= 65; i++) column = 26 * column + (reference.charCodeAt(i) & 31);
  return column - 1;
}
