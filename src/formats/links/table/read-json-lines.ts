import { getErrorMessage } from '../../../common/errors.js';
import { getOrCreate } from '../../../common/memoize.js';
import { findSyntaxHint } from '../../io/json-stream.js';
import { forEachLine } from '../../io/lines.js';
import { withLineContext } from '../../io/parse-error.js';
import { readText, type Source, type TextOptions } from '../../io/source.js';
import { HistoryReader } from '../history.js';
import { createEmptyFileList, type LinkRecord, type LinkRecordList } from '../link-records.js';
import { checkUnmappedColumns, describeColumns, mapColumns } from './columns.js';
import { type FieldValues, RowInterpreter } from './row-interpreter.js';

type JsonObject = Record<string, unknown>;

/** The lines that have the same `keys`, which are read like the rows of one table. */
interface Layout {
  readonly keys: readonly string[];
  readonly objects: JsonObject[];
  interpreter?: RowInterpreter;
}

interface JsonLine {
  readonly object: JsonObject;
  readonly line: number;
  readonly layout: Layout;
}

/**
 * Reads links or a decision history, with one JSON object per line. A history is recognized by the keys `number` and
 * `createdAt`.
 */
export async function readJsonLinesLinks(source: Source, options: TextOptions): Promise<LinkRecordList> {
  const lines = await parseLines(readText(source, options));
  if (lines.length === 0) return createEmptyFileList(source);
  const isHistory = isHistoryObject(lines[0].object);
  const history = new HistoryReader();
  let warning: string | undefined;
  const createInterpreter = ({ keys, objects }: Layout): RowInterpreter => {
    const columns = describeColumns(keys, (index) => objects.map((object) => formatScalar(object[keys[index]]) ?? ''));
    const mapping = mapColumns(columns);
    const layoutWarning = isHistory ? undefined : checkUnmappedColumns(columns, mapping);
    warning ??= layoutWarning;
    return new RowInterpreter(mapping);
  };
  const records = lines.map(({ object, line, layout }): LinkRecord => {
    if (!isHistory && isHistoryObject(object))
      throw new Error(`line ${line} is a decision of a history, but the lines above it are not`);
    const interpreter = (layout.interpreter ??= withLineContext(line, () => createInterpreter(layout)));
    const record = interpreter.createRecord(selectFields(object, layout.keys, interpreter, line), line);
    return isHistory ? history.readDecision(record, object) : record;
  });
  return { records, warnings: warning ? [`${source.name}: ${warning}`] : [], isHistory };
}

async function parseLines(text: AsyncIterable<string>): Promise<JsonLine[]> {
  const lines: JsonLine[] = [];
  const layouts = new Map<string, Layout>();
  await forEachLine(text, (json, line) => {
    const object = parseObject(json);
    const keys = Object.keys(object);
    let layout = lines.at(-1)?.layout;
    if (layout?.keys.length !== keys.length || layout.keys.some((key, index) => key !== keys[index]))
      layout = getOrCreate(layouts, JSON.stringify(keys), () => ({ keys, objects: [] }));
    layout.objects.push(object);
    lines.push({ object, line, layout });
  });
  return lines;
}

function isHistoryObject(object: JsonObject): boolean {
  return 'number' in object && 'createdAt' in object;
}

function parseObject(json: string): JsonObject {
  if (!json.trimStart().startsWith('{'))
    throw new Error(
      `expected one complete JSON object. ${findSyntaxHint(json) ?? 'JSON Lines has an object on each line, with no array around them'}`,
    );
  try {
    return JSON.parse(json) as JsonObject;
  } catch (cause) {
    throw new Error(`expected one complete JSON object: ${findSyntaxHint(json) ?? getErrorMessage(cause)}`, { cause });
  }
}

/** Formats `value` as a table cell. Undefined for an array or an object. */
function formatScalar(value: unknown): string | undefined {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return `${value}`;
  return value ? undefined : '';
}

function selectFields(
  object: JsonObject,
  keys: readonly string[],
  interpreter: RowInterpreter,
  line: number,
): FieldValues {
  const fields: FieldValues = {};
  for (const [name, index] of interpreter.columnIndexes) {
    const value = object[keys[index]];
    const isId = name === 'left' || name === 'right';
    // `JSON.parse` has already rounded an unsafe integer.
    if (typeof value === 'number' && isId && !Number.isSafeInteger(value))
      throw new Error(`line ${line}: write the ${name} id in quotes`);
    fields[name] = formatScalar(value);
    if (fields[name] === undefined && name !== 'origin')
      throw new Error(`line ${line}: ${keys[index]} must not be a list or an object`);
  }
  return fields;
}
