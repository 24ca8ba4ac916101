import { stringify } from 'csv-stringify/sync';
import { escapeFormula } from './formula-escaping.js';

/** Readers may have to detect the delimiter, and strip leading whitespace from unquoted cells. */
const NEEDS_QUOTES = { '\t': /[\t\r\n"]|^\s/, ',': /[\t\r\n",;]|^\s/ };

/** TSV is for programs and keeps `value` verbatim. CSV is for spreadsheets, and escapes a value like `=1+1`. */
export function formatDelimitedCell(value: string, delimiter: '\t' | ','): string {
  const text = delimiter === ',' ? escapeFormula(value) : value;
  // Most cells need no quotes, and csv-stringify is slow to determine that.
  return NEEDS_QUOTES[delimiter].test(text) ? stringify([[text]], { quoted: true, eof: false }) : text;
}
