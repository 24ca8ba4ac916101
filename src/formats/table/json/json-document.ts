import { checkMemory } from '../../../graph/collections/size-limits.js';
import { ID_HEADER } from '../../../graph/text/serial-numbers.js';
import { getFormatExtension } from '../../io/file-extensions.js';
import type { GraphFile } from '../../io/graph-file.js';
import { isObject, parseJsonStream } from '../../io/json-stream.js';
import { REPORT_REASONS } from '../../io/read-report.js';

export interface JsonRecord {
  readonly value: unknown;
  /** The line on which it ends. */
  readonly line: number;
}

/** A value that is reachable from the root through objects alone, and is not itself an object. */
interface LeafProperty {
  /** Its keys, joined by dots. */
  readonly path: string;
  readonly line: number;
  /** The items of an array. */
  readonly items: JsonRecord[];
}

export const JSON_LAYOUT_HINT =
  'Save the rows as one array, or as JSON Lines, with one complete object on each line (in pandas, orient="records")';
export const OUTSIDE_RECORDS_REASON = 'properties outside the array of records';
const ENVELOPE_KEY = /(^|\.)(data|results?|items|records|rows|value|hits|entries)(\.|$)/i;
const PAGINATION_KEY =
  /^((current|per|next|prev|previous|total|last)_?)?(page(s|_?(size|number|token))?|cursor)$|^(next|prev|previous|offset|limit|pagination|has_?more)$/i;
const STATUS_KEY = /^_?(ok|status|success|meta|links|count|total(_?(count|results))?)$/i;
const MAX_LISTED_ARRAYS = 10;

/**
 * The records of a document whose root is an object: the items of its one array of objects, of the array whose path is
 * `options.sheet`, or else the root itself.
 */
export async function readDocumentRecords(text: AsyncIterable<string>, file: GraphFile): Promise<JsonRecord[]> {
  const { root, properties } = await parseDocument(text);
  const arrays = properties.filter(({ items }) => items.some(({ value }) => isObject(value)));
  const { reporter, options } = file;
  if (arrays.length === 0 && isEmptyEnvelope(root.value as object)) return [];
  const requested = arrays.find(({ path }) => path.toLowerCase() === options.sheet?.toLowerCase());
  if (!requested && isSingleRecord(root.value as object, arrays, file)) {
    if (arrays.length > 0 || !hasIdKey(root.value as object))
      reporter.recordAtLine(REPORT_REASONS.singleRecord, root.line, Object.keys(root.value as object));
    return [root];
  }
  if (arrays.length === 0)
    throw new Error(`this is one object that contains an entire table, but no array of objects. ${JSON_LAYOUT_HINT}`);
  if (!requested && arrays.length > 1) {
    const list = arrays.slice(0, MAX_LISTED_ARRAYS).map(({ path, items }) => `"${path}" (${items.length})`);
    throw new Error(
      `the document has ${arrays.length} arrays of records. Pass the path of one as the sheet option (--sheet): ${list.join(', ')}`,
    );
  }
  const selected = requested ?? arrays[0];
  for (const property of properties)
    if (property !== selected) reporter.recordAtLine(OUTSIDE_RECORDS_REASON, property.line, [property.path]);
  return selected.items;
}

/**
 * If `row` is one page of a paginated response, such as `{"page":1,"results":[…]}`, returns its records and its other
 * keys. A row with any key that is not about pagination is a record itself.
 */
export function unwrapPage(row: object): { records: object[]; envelopeKeys: string[] } | undefined {
  let records: object[] | undefined;
  const envelopeKeys: string[] = [];
  for (const key in row) {
    const value: unknown = row[key as keyof object];
    if (!records && Array.isArray(value) && ENVELOPE_KEY.test(key) && value.every(isObject)) records = value;
    else if (PAGINATION_KEY.test(key) || STATUS_KEY.test(key)) envelopeKeys.push(key);
    else return undefined;
  }
  return records && envelopeKeys.some((key) => PAGINATION_KEY.test(key)) ? { records, envelopeKeys } : undefined;
}

async function parseDocument(text: AsyncIterable<string>): Promise<{ root: JsonRecord; properties: LeafProperty[] }> {
  let root: JsonRecord = { value: {}, line: 1 };
  const properties: LeafProperty[] = [];
  let items: JsonRecord[] = [];
  const completed = parseJsonStream(text, String, ({ value, key, parent, stack }, line) => {
    if (stack.length === 0) return (root = { value, line });
    if (stack.some((container) => Array.isArray(container.value))) return undefined;
    if (Array.isArray(parent)) return items.push({ value, line });
    if (isObject(value) || value === null || (Array.isArray(value) && value.length === 0)) return undefined;
    const path = [...stack.slice(1).map((container) => container.key), key].join('.');
    properties.push({ path, line: items.at(0)?.line ?? line, items });
    return (items = []);
  });
  while (!(await completed.next()).done) checkMemory();
  return { root, properties };
}

function isSingleRecord(root: object, arrays: readonly LeafProperty[], { source, sources }: GraphFile): boolean {
  if (arrays.length === 0) return hasIdKey(root) || !hasTableShape(root);
  const hasName = hasNameKey(root);
  const isJsonLines = getFormatExtension(source.name) !== '.json';
  // An envelope may have an id too, as a JSON-RPC response has.
  if (arrays.some(({ path }) => ENVELOPE_KEY.test(path))) return hasName && isJsonLines;
  return hasIdKey(root) ? isJsonLines || sources.length > 1 || hasName : hasName && isJsonLines;
}

/** Whether `root` is an API response without records, such as `{"status":"ok","data":{"people":[]}}`. */
function isEmptyEnvelope(root: object): boolean {
  const isEmptyArray = (value: unknown): boolean => Array.isArray(value) && value.length === 0;
  const containsOnlyEmptyArrays = (value: unknown): boolean =>
    isEmptyArray(value) || (isObject(value) && Object.values(value).every(isEmptyArray));
  const isRecord = hasIdKey(root) || hasNameKey(root);
  return (
    !isRecord && Object.entries(root).some(([key, value]) => ENVELOPE_KEY.test(key) && containsOnlyEmptyArrays(value))
  );
}

function hasNameKey(object: object): boolean {
  return 'name' in object || 'title' in object;
}

function hasIdKey(object: object): boolean {
  return Object.entries(object).some(
    ([key, value]) => ID_HEADER.test(key) && (typeof value !== 'object' || key === '_id'),
  );
}

/** Whether `object` encodes a table by columns, by record keys, or as arrays of cells. */
function hasTableShape(object: object, minSize = 1): boolean {
  const values: unknown[] = Object.values(object);
  if (values.length >= minSize && values.every((value) => typeof value === 'object' && value !== null)) return true;
  return values.some((value) =>
    Array.isArray(value) ? value.some(Array.isArray) : isObject(value) && hasTableShape(value, 2),
  );
}
