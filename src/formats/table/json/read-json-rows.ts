import { getErrorMessage } from '../../../common/errors.js';
import { findSyntaxHint, isObject, streamJsonParts } from '../../io/json-stream.js';
import { forEachLine } from '../../io/lines.js';
import { withLineContext } from '../../io/parse-error.js';
import { peekStream } from '../../io/peek.js';
import { checkNestingDepth, MAX_ROW_LENGTH } from '../../io/reading-limits.js';
import { queueTable } from '../add-tables.js';
import type { GraphReaderContext } from '../keys/keyed-table.js';
import { reportIfErrorValue } from '../spreadsheet-values.js';
import { TableCells } from '../table-cells.js';
import { JSON_LAYOUT_HINT, OUTSIDE_RECORDS_REASON, readDocumentRecords, unwrapPage } from './json-document.js';

/** A node in the tree of nested keys. It gets a `column` at its first value. */
interface KeyPath {
  readonly name: string;
  readonly children: Map<string, KeyPath>;
  column?: number;
}

const MAX_KEY_PATH_LENGTH = 2000;
/** A number whose text would change in a round trip through a double: 1.50, 1e3, -0.0, or one with many digits. */
const LOSSY_NUMBER = /[:,[]\s*(?:-0|-?(?:[\d.]{16}|[\d.]+[eE]|\d+\.\d*0(?!\d)|0\.0{6}))/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** An object that fills the first line, and a further line that does not continue a document. */
const JSON_LINES_START = /^\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*[^\s,\]}]/;

/**
 * Reads JSON Lines, an array, or an object that wraps an array, as a table with one row per object. A list yields
 * several values, and a nested key the column `outer.inner`.
 */
export async function readJsonRows(file: GraphReaderContext): Promise<void> {
  const table = new TableCells();
  let currentLine = 0;
  const addValue = (value: unknown, path: KeyPath, depth: number): void => {
    if (value === null) return;
    if (typeof value !== 'object') {
      if (typeof value === 'string' && reportIfErrorValue(value, currentLine, path.name, file.reporter)) return;
      path.column ??= table.addColumn(path.name);
      return table.addCell(path.column, typeof value === 'string' ? value : JSON.stringify(value));
    }
    checkNestingDepth(depth);
    if (Array.isArray(value)) for (const item of value) addValue(item, path, depth + 1);
    else for (const key in value) addValue(value[key as keyof object], getChildPath(path, key), depth + 1);
  };
  const root: KeyPath = { name: '', children: new Map() };
  const addRow = (object: unknown, line: number): void => {
    if (!isObject(object)) throw new Error('a row must be an object');
    const page = unwrapPage(object);
    if (page) file.reporter.recordAtLine(OUTSIDE_RECORDS_REASON, line, page.envelopeKeys);
    for (const record of page?.records ?? [object]) {
      table.addRow((currentLine = line));
      addValue(record, root, 1);
    }
  };
  const { peeked, stream } = await peekStream(file.openText(), MAX_ROW_LENGTH);
  const sample = peeked.join('').trimStart();
  if (sample.startsWith('[')) {
    for await (const { kind, value, line } of streamJsonParts(stream, String))
      if (kind === 'item') withLineContext(line, () => addRow(value, line));
  } else if (sample.startsWith('{') && !JSON_LINES_START.test(sample)) {
    for (const { value, line } of await readDocumentRecords(stream, file))
      withLineContext(line, () => addRow(value, line));
  } else await forEachLine(stream, (text, line) => addRow(parseObject(text), line), file.reporter);
  queueTable(table, file);
}

function getChildPath(parent: KeyPath, key: string): KeyPath {
  let path = parent.children.get(key);
  if (path) return path;
  const name = parent.name === '' ? key.trim() : `${parent.name}.${key.trim()}`;
  if (name.length > MAX_KEY_PATH_LENGTH)
    throw new Error(`a path of keys is longer than ${MAX_KEY_PATH_LENGTH} characters, which is the limit`);
  // MongoDB wraps ids, dates and numbers, as in {"$oid": "…"}.
  path = parent.name !== '' && /^\$(oid|date|number\w+)$/.test(key) ? parent : { name, children: new Map() };
  parent.children.set(key, path);
  return path;
}

function parseObject(line: string): unknown {
  if (!line.trimStart().startsWith('{'))
    throw new Error(findSyntaxHint(line) ?? `expected an object. ${JSON_LAYOUT_HINT}`);
  try {
    const object: unknown = JSON.parse(line);
    if (!LOSSY_NUMBER.test(line)) return object;
  } catch (cause) {
    throw new Error(`${getErrorMessage(cause)}. ${findSyntaxHint(line) ?? JSON_LAYOUT_HINT}`, { cause });
  }
  return JSON.parse(line.replace(STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : `"${token}"`)));
}
