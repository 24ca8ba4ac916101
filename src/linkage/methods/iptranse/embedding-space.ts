import type { JointMap } from '../../../compute/models/transe/joint-map.js';
import type { RowRange } from '../../../compute/models/transe/model.js';
import type { Random } from '../../../compute/numeric/random.js';
import { decodeRelation, isIncoming } from '../../../graph/model/directed-relation.js';
import { getVector, selectRows, type Vectors } from '../../../graph/model/vectors.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import type { Embeddings } from '../method.js';
import type { SharedRelations } from './shared-relations.js';

/**
 * The vectors of the left entities, the right entities and the relations. Columns beyond `dimensions` are zero padding.
 */
export type EmbeddingSpace = readonly [left: Vectors, right: Vectors, relations: Vectors];

/** The row of each vector of a space in the training table. */
export interface TableLayout {
  readonly rowIndexes: readonly [left: Int32Array, right: Int32Array, relations: Int32Array];
  /** The same rows as one range for each of the three. The ranges of the two graphs overlap in the shared rows. */
  readonly rowRanges: readonly RowRange[];
}

/** The initial vectors are short, so that the learned signal outweighs the initial noise. */
export function createRandomSpace(
  counts: readonly [number, number, number],
  dimensions: number,
  random: Random,
): EmbeddingSpace {
  const width = 4 * Math.ceil(dimensions / 4);
  const createRandomVectors = (count: number): Vectors => {
    const values = new Float32Array(count * width);
    for (let cell = 0; cell < values.length; cell++)
      if (cell % width < dimensions) values[cell] = random.nextNormal() / dimensions;
    return { width, values };
  };
  return [createRandomVectors(counts[0]), createRandomVectors(counts[1]), createRandomVectors(counts[2])];
}

/** Equation 12: the two entities of a shared pair have one row. */
export function createTableLayout(space: EmbeddingSpace, sharedPairs: readonly EntityPair[]): TableLayout {
  const [left, right, relations] = space.map(({ width, values }) => new Int32Array(values.length / width).fill(-1));
  let rowCount = 0;
  const sharedLeftEntities = new Set(sharedPairs.map(([leftIndex]) => leftIndex));
  for (const leftIndex of left.keys()) if (!sharedLeftEntities.has(leftIndex)) left[leftIndex] = rowCount++;
  const firstSharedRow = rowCount;
  for (const [leftIndex, rightIndex] of sharedPairs) {
    if (left[leftIndex] < 0) left[leftIndex] = right[rightIndex] < 0 ? rowCount++ : right[rightIndex];
    if (right[rightIndex] < 0) right[rightIndex] = left[leftIndex];
  }
  const leftRows = { start: 0, size: rowCount };
  for (const rightIndex of right.keys()) if (right[rightIndex] < 0) right[rightIndex] = rowCount++;
  return {
    rowIndexes: [left, right, relations.map((_, relation) => rowCount + relation)],
    rowRanges: [
      leftRows,
      { start: firstSharedRow, size: rowCount - firstSharedRow },
      { start: rowCount, size: relations.length },
    ],
  };
}

/** Builds the training table. A shared row is the mean of its vectors. */
export function packTable(space: EmbeddingSpace, { rowIndexes, rowRanges }: TableLayout): Vectors {
  const { width } = space[0];
  const vectorCounts = new Int32Array(rowRanges[2].start + rowRanges[2].size);
  for (const rows of rowIndexes) for (const row of rows) vectorCounts[row]++;
  const values = new Float32Array(vectorCounts.length * width);
  space.forEach((vectors, kind) =>
    rowIndexes[kind].forEach((row, item) => {
      for (let dimension = 0; dimension < width; dimension++)
        values[row * width + dimension] += vectors.values[item * width + dimension] / vectorCounts[row];
    }),
  );
  return { width, values };
}

export function unpackTable(table: Vectors, { rowIndexes: [left, right, relations] }: TableLayout): EmbeddingSpace {
  return [selectRows(table, left), selectRows(table, right), selectRows(table, relations)];
}

/**
 * Returns each graph's vectors in the right graph's space, [count, dimensions], with one vector per source relation.
 */
export async function toJointSpace(
  [left, right, sharedRelations]: EmbeddingSpace,
  { directedRelations }: SharedRelations,
  map: JointMap | undefined,
  dimensions: number,
): Promise<Embeddings> {
  const [leftRelations, rightRelations] = directedRelations.map((sideRelations) => {
    const vectors = selectRows(sharedRelations, sideRelations.map(decodeRelation));
    sideRelations.forEach((directedRelation, relation) => {
      if (isIncoming(directedRelation))
        getVector(vectors, relation).forEach((value, dimension, vector) => (vector[dimension] = -value));
    });
    return vectors;
  });
  const removePadding = (vectors: Vectors): Vectors =>
    selectRows(
      vectors,
      new Int32Array(vectors.values.length / vectors.width).map((_, row) => row),
      dimensions,
    );
  return {
    left: {
      entities: removePadding(map ? await map.mapVectors(left) : left),
      // A relation vector is a difference of entity vectors, so it is invariant under a translation.
      relations: removePadding(map?.kind === 'linear' ? await map.mapVectors(leftRelations) : leftRelations),
    },
    right: { entities: removePadding(right), relations: removePadding(rightRelations) },
  };
}
