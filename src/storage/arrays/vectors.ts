import type { Slice } from '../../domain/model/keys.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import type { GraphVectors, Vectors } from '../../graph/model/vectors.js';
import type { Database } from '../client/database.js';
import { encodeArrayChunks, loadArray, saveChunks } from './chunks.js';

/** One of a run's four embedding matrices. Its rows are in order of entity index or relation index. */
export interface VectorTable {
  readonly run: number;
  readonly side: Side;
  readonly kind: keyof GraphVectors;
  readonly width: number;
}

export function saveVectors(
  database: Database,
  run: number,
  embeddings: Readonly<Record<Side, GraphVectors>>,
): Promise<void> {
  const tables = SIDES.flatMap((side) =>
    (['entities', 'relations'] as const).map((kind) =>
      encodeArrayChunks([run, `vectors of ${side} ${kind}`], embeddings[side][kind].values),
    ),
  );
  return saveChunks(database, ...tables);
}

/** Loads a slice of the rows of `table`. It must lie within the table. */
export async function loadVectors(database: Database, table: VectorTable, { offset, limit }: Slice): Promise<Vectors> {
  const { run, side, kind, width } = table;
  const slice = { offset: offset * width, limit: limit * width };
  return {
    width,
    values: await loadArray<Float32Array>(database, [run, `vectors of ${side} ${kind}`], Float32Array, slice),
  };
}
