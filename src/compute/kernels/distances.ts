import type { Vectors } from '../../graph/model/vectors.js';
import { instantiateKernel } from './wasm-kernel.js';

const POINTS_PER_BLOCK = 16;

/** vector [width] → its L1 distance to each point, [pointCount]. The next call overwrites the result. */
export type L1DistanceFunction = (vector: ArrayLike<number>) => Float32Array;

/** Copies the points, [pointCount, width], into a Wasm kernel. */
export function createL1DistanceFunction({ width, values }: Vectors): L1DistanceFunction {
  const pointCount = values.length / width;
  const blockCount = Math.ceil(pointCount / POINTS_PER_BLOCK);
  const [kernel, { query, blocks, distances }] = instantiateKernel({
    query: width,
    blocks: blockCount * POINTS_PER_BLOCK * width,
    distances: blockCount * POINTS_PER_BLOCK,
  });
  for (let point = 0; point < pointCount; point++) {
    const firstIndex = (point - (point % POINTS_PER_BLOCK)) * width + (point % POINTS_PER_BLOCK);
    for (let dimension = 0; dimension < width; dimension++)
      blocks[firstIndex + dimension * POINTS_PER_BLOCK] = values[point * width + dimension];
  }
  const result = distances.subarray(0, pointCount);
  return (vector) => {
    query.set(vector);
    kernel.computeL1Distances(query.byteOffset, width, blocks.byteOffset, blockCount, distances.byteOffset);
    return result;
  };
}

/**
 * Fills `selected` with the indexes of the smallest allowed `values`, in ascending order of value.
 * @returns The number of indexes written.
 */
export function selectSmallest(
  values: Float32Array,
  selected: Int32Array,
  isAllowed: (index: number) => boolean,
): number {
  let count = 0;
  let cutoff = Infinity;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value >= cutoff || !isAllowed(index)) continue;
    let slot = count < selected.length ? count++ : count - 1;
    for (; slot > 0 && values[selected[slot - 1]] > value; slot--) selected[slot] = selected[slot - 1];
    selected[slot] = index;
    if (count === selected.length) cutoff = values[selected[count - 1]];
  }
  return count;
}
