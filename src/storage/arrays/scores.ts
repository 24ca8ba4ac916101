import type { InputError } from '../../common/errors.js';
import { getKeyItem, getKeyOwner } from '../../domain/model/keys.js';
import type { Scores } from '../../domain/model/scores.js';
import type { Database } from '../client/database.js';
import {
  decodeCompressedChunk,
  encodeArrayChunks,
  encodeChunkKey,
  encodeCompressedChunks,
  findChunks,
  loadArray,
  RECORDS_PER_COMPRESSED_CHUNK,
  saveChunks,
} from './chunks.js';

/**
 * Stores the columns and explanations of a run's pairs.
 * @param getExplanation Returns the explanation of a row, as a value that JSON can encode.
 */
export function saveScores(
  database: Database,
  run: number,
  scores: Scores,
  getExplanation: (rowIndex: number) => unknown,
): Promise<void> {
  const columns = (Object.keys(scores) as (keyof Scores)[]).map((name) =>
    encodeArrayChunks([run, `pair ${name}`], scores[name]),
  );
  return saveChunks(
    database,
    ...columns,
    encodeCompressedChunks([run, 'explanations'], scores.leftId.length, getExplanation),
  );
}

/** Returns the explanation for each pair key, or an error if its run's arrays have been deleted. */
export async function findEncodedExplanations<Explanation>(
  database: Database,
  keys: readonly number[],
): Promise<(Explanation | InputError)[]> {
  const getChunkKey = (key: number): number =>
    encodeChunkKey(getKeyOwner(key), 'explanations', Math.floor(getKeyItem(key) / RECORDS_PER_COMPRESSED_CHUNK));
  const chunkKeys = [...new Set(keys.map(getChunkKey))];
  const chunks = await findChunks(database, chunkKeys, decodeCompressedChunk<Explanation>);
  return keys.map((key) => {
    const chunk = chunks[chunkKeys.indexOf(getChunkKey(key))];
    return chunk instanceof Error ? chunk : chunk[getKeyItem(key) % RECORDS_PER_COMPRESSED_CHUNK];
  });
}

export async function loadScores(database: Database, run: number, rowCount: number): Promise<Scores> {
  const slice = { offset: 0, limit: rowCount };
  return {
    leftId: await loadArray<Int32Array>(database, [run, 'pair leftId'], Int32Array, slice),
    rightId: await loadArray<Int32Array>(database, [run, 'pair rightId'], Int32Array, slice),
    probability: await loadArray<Float64Array>(database, [run, 'pair probability'], Float64Array, slice),
    reach: await loadArray<Float64Array>(database, [run, 'pair reach'], Float64Array, slice),
    origin: await loadArray<Uint8Array>(database, [run, 'pair origin'], Uint8Array, slice),
    match: await loadArray<Uint8Array>(database, [run, 'pair match'], Uint8Array, slice),
  };
}
