import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { InputError } from '../../common/errors.js';
import { encodeKey, getKeyItem, getKeyOwner, listSliceIndexes, type Slice } from '../../domain/model/keys.js';
import { type Row, writeRows } from '../client/batches.js';
import type { Database } from '../client/database.js';
import { createConcurrentDeletionError } from '../client/errors.js';
import { buildKeyRangePredicate, deleteNodes, findByKeys, getKeyRange } from '../client/key-ranges.js';

/**
 * The arrays that a graph version or a run owns, grouped by lifetime: a group is deleted or backed up as a unit.
 * An array's name is not stored, but its position in this whole list is part of the store format.
 */
const ARRAY_GROUPS = {
  /** How a version differs from its predecessor. It is kept as long as the graph. */
  changes: ['added entities', 'changed entities', 'removed entities'],
  /** The content of a version. It is deleted when the version is unused. */
  snapshot: ['entities', 'tombstones', 'neighbours', 'entity records', 'literals'],
  results: [
    'pair leftId',
    'pair rightId',
    'pair probability',
    'pair reach',
    'pair origin',
    'pair match',
    'explanations',
    'edge source',
    'edge leftRelation',
    'edge rightRelation',
    'edge target',
    'link changes',
    'vectors of left entities',
    'vectors of left relations',
    'vectors of right entities',
    'vectors of right relations',
  ],
  checkpoints: ['first checkpoint', 'second checkpoint'],
  /** The further results of a resolving alignment's run. */
  resolution: ['cluster constraints'],
} as const;

/** The groups of a run that has stored its pairs. */
export const RESULT_GROUPS = ['results', 'resolution'] as const;

type ArrayGroup = keyof typeof ARRAY_GROUPS;
export type ArrayName = (typeof ARRAY_GROUPS)[ArrayGroup][number];
const ARRAY_NAMES: readonly ArrayName[] = Object.values(ARRAY_GROUPS).flat();

/** The size of the key range that is reserved for each array. */
const MAX_CHUNKS_PER_ARRAY = 2 ** 27;
/** Small, since a whole chunk is fetched for one record. A smaller value would mean more nodes to store. */
export const RECORDS_PER_CHUNK = 8;
export const RECORDS_PER_COMPRESSED_CHUNK = 32;
/** These two bound the time for which decoding one query's result blocks the server's other requests. */
const MAX_BYTES_PER_QUERY = 2 ** 20;
const MAX_RECORD_CHUNKS_PER_QUERY = 1024;

interface TypedArrayConstructor<Values> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Values;
  readonly BYTES_PER_ELEMENT: number;
}

/** `owner` is the id of a graph version or of a run. */
type ArrayRef = readonly [owner: number, name: ArrayName];
/** The property that holds a chunk. Both are strings, which the driver transfers many times faster than bytes. */
type Encoding = 'base64' | 'lines';
export type Chunk = readonly [key: number, encoding: Encoding, text: string];

export function encodeChunkKey(owner: number, name: ArrayName, chunkIndex: number): number {
  return encodeKey(owner, getFirstItem(name) + chunkIndex);
}

export function decodeChunkKey(key: number): { owner: number; name: ArrayName; chunkIndex: number } {
  const item = getKeyItem(key);
  const name = ARRAY_NAMES[Math.floor(item / MAX_CHUNKS_PER_ARRAY)];
  return { owner: getKeyOwner(key), name, chunkIndex: item % MAX_CHUNKS_PER_ARRAY };
}

/** Returns the slice of an owner's chunk keys that the arrays of `group` occupy. */
export function getArrayGroupSlice(group: ArrayGroup): Slice {
  const names = ARRAY_GROUPS[group];
  return { offset: getFirstItem(names[0]), limit: names.length * MAX_CHUNKS_PER_ARRAY };
}

/** A whole chunk is fetched for the few neighbours of one entity. Other numeric arrays are read in long ranges. */
export function getBytesPerChunk(name: ArrayName): number {
  return name === 'neighbours' ? 2 ** 10 : 2 ** 14;
}

export function* encodeArrayChunks([owner, name]: ArrayRef, values: ArrayBufferView): Generator<Chunk> {
  const bytes = Buffer.from(values.buffer, values.byteOffset, values.byteLength);
  const bytesPerChunk = getBytesPerChunk(name);
  for (let offset = 0; offset < bytes.length; offset += bytesPerChunk) {
    const key = encodeChunkKey(owner, name, offset / bytesPerChunk);
    yield [key, 'base64', bytes.toString('base64', offset, offset + bytesPerChunk)];
  }
}

export function decodeInt32Chunk(text: string): Int32Array {
  return new Int32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);
}

/** Encodes each record as a line of JSON, so that a reader inflates nothing and parses only the records it needs. */
export function* encodeRecordChunks(
  array: ArrayRef,
  recordCount: number,
  getRecord: (index: number) => unknown,
): Generator<Chunk> {
  for (const [key, records] of groupRecords(array, recordCount, RECORDS_PER_CHUNK, getRecord))
    yield [key, 'lines', records.map((record) => `${JSON.stringify(record)}\n`).join('')];
}

/** Parses one record of a chunk from `encodeRecordChunks`. */
export function parseRecord(text: string, indexInChunk: number): unknown {
  let start = 0;
  for (let line = 0; line < indexInChunk; line++) start = text.indexOf('\n', start) + 1;
  return JSON.parse(text.slice(start, text.indexOf('\n', start)));
}

/** Encodes records as deflated JSON, which suits those that are large and rarely read. */
export function* encodeCompressedChunks(
  array: ArrayRef,
  recordCount: number,
  getRecord: (index: number) => unknown,
): Generator<Chunk> {
  for (const [key, records] of groupRecords(array, recordCount, RECORDS_PER_COMPRESSED_CHUNK, getRecord))
    yield [key, 'base64', deflateRawSync(JSON.stringify(records), { level: 1 }).toString('base64')];
}

export function decodeCompressedChunk<Item>(text: string): Item[] {
  return JSON.parse(inflateRawSync(Buffer.from(text, 'base64')).toString()) as Item[];
}

export async function saveChunks(database: Database, ...arrays: Iterable<Chunk>[]): Promise<void> {
  function* generateRows(): Generator<Row> {
    for (const chunks of arrays)
      for (const [key, encoding, text] of chunks) yield { key, base64: null, lines: null, [encoding]: text };
  }
  const cypher = 'CREATE (:KgfuseChunk {key: toInteger($key[i]), base64: $base64[i], lines: $lines[i]})';
  await writeRows(database, cypher, generateRows());
}

/** Returns the decoded chunk for each key, or an error if it has been deleted. `keys` may be of different arrays. */
export async function findChunks<Value>(
  database: Database,
  keys: readonly number[],
  decode: (text: string, key: number) => Value,
): Promise<(Value | InputError)[]> {
  const texts = await findByKeys<string>(database, 'KgfuseChunk', keys, 'coalesce(n.lines, n.base64)');
  return texts.map((text, index) => (typeof text === 'string' ? decode(text, keys[index]) : text));
}

/** @param slice The elements to load. It must lie within the array. */
export async function loadArray<Values>(
  database: Database,
  array: ArrayRef,
  TypedArray: TypedArrayConstructor<Values>,
  slice: Slice,
): Promise<Values> {
  const bytesPerChunk = getBytesPerChunk(array[1]);
  const startByte = slice.offset * TypedArray.BYTES_PER_ELEMENT;
  const endByte = startByte + slice.limit * TypedArray.BYTES_PER_ELEMENT;
  const [startChunk, endChunk] = [Math.floor(startByte / bytesPerChunk), Math.ceil(endByte / bytesPerChunk)];
  const bytes = Buffer.from(new ArrayBuffer((endChunk - startChunk) * bytesPerChunk));
  const pages = readChunks(database, array, 'base64', startChunk, endChunk, MAX_BYTES_PER_QUERY / bytesPerChunk);
  let loadedCount = 0;
  for await (const texts of pages) for (const text of texts) bytes.write(text, bytesPerChunk * loadedCount++, 'base64');
  return new TypedArray(bytes.buffer, startByte - startChunk * bytesPerChunk, slice.limit);
}

export function loadInt32Array(database: Database, array: ArrayRef, length: number): Promise<Int32Array> {
  return loadArray<Int32Array>(database, array, Int32Array, { offset: 0, limit: length });
}

/** Calls `onRecord` in order for the records of an array from `encodeRecordChunks`. */
export async function forEachRecord(
  database: Database,
  array: ArrayRef,
  recordCount: number,
  onRecord: (record: never, index: number) => void,
): Promise<void> {
  const chunkCount = Math.ceil(recordCount / RECORDS_PER_CHUNK);
  let index = 0;
  for await (const texts of readChunks(database, array, 'lines', 0, chunkCount, MAX_RECORD_CHUNKS_PER_QUERY))
    for (const text of texts)
      for (let line = 0; line < RECORDS_PER_CHUNK && index < recordCount; line++)
        onRecord(parseRecord(text, line) as never, index++);
}

export function deleteArray(database: Database, [owner, name]: ArrayRef): Promise<void> {
  return deleteNodes(database, 'KgfuseChunk', owner, { offset: getFirstItem(name), limit: MAX_CHUNKS_PER_ARRAY });
}

export function deleteArrayGroup(database: Database, owner: number, group: ArrayGroup): Promise<void> {
  return deleteNodes(database, 'KgfuseChunk', owner, getArrayGroupSlice(group));
}

/** Returns the item part of the key of an array's first chunk. */
function getFirstItem(name: ArrayName): number {
  return MAX_CHUNKS_PER_ARRAY * ARRAY_NAMES.indexOf(name);
}

function* groupRecords(
  array: ArrayRef,
  recordCount: number,
  recordsPerChunk: number,
  getRecord: (index: number) => unknown,
): Generator<[key: number, records: unknown[]]> {
  for (let offset = 0; offset < recordCount; offset += recordsPerChunk) {
    const indexes = listSliceIndexes({ offset, limit: Math.min(recordsPerChunk, recordCount - offset) });
    yield [encodeChunkKey(...array, offset / recordsPerChunk), indexes.map((index) => getRecord(index))];
  }
}

/** Yields the texts of the chunks from `startChunk`, inclusive, to `endChunk`, exclusive. */
async function* readChunks(
  database: Database,
  [owner, name]: ArrayRef,
  encoding: Encoding,
  startChunk: number,
  endChunk: number,
  chunksPerQuery: number,
): AsyncGenerator<string[]> {
  for (let chunkIndex = startChunk; chunkIndex < endChunk; chunkIndex += chunksPerQuery) {
    const slice = { offset: getFirstItem(name) + chunkIndex, limit: Math.min(chunksPerQuery, endChunk - chunkIndex) };
    const [{ texts }] = await database.query<{ texts: string[] }>(
      `MATCH (n:KgfuseChunk) WHERE ${buildKeyRangePredicate('n')}
       WITH n ORDER BY n.key RETURN collect(n.${encoding}) AS texts`,
      getKeyRange(owner, slice),
    );
    if (texts.length < slice.limit) throw createConcurrentDeletionError();
    yield texts;
  }
}
