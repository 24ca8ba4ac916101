import { createL1DistanceFunction, selectSmallest } from '../../../compute/kernels/distances.js';
import type { ThreadPool } from '../../../compute/parallel/thread-pool.js';
import { allocateSharedFloats, allocateSharedInts } from '../../../graph/collections/typed-arrays.js';
import { getVector, selectRows, type Vectors } from '../../../graph/model/vectors.js';
import { isPairAllowed, type LinkageRules } from '../../task/rules.js';
import type { ScoreTable } from '../calibration/score-table.js';

/** The entities of each side that can still be aligned. */
export interface UnlabelledEntities {
  readonly leftIndexes: Int32Array;
  readonly rightIndexes: Int32Array;
  readonly rules: LinkageRules;
}

interface SearchInput extends UnlabelledEntities {
  /** The vectors of `leftIndexes` and of `rightIndexes`. */
  readonly queries: Vectors;
  readonly points: Vectors;
  readonly table: ScoreTable;
}

const CANDIDATES_PER_ENTITY = 16;

export const NEAREST_NEIGHBOUR_TASKS = { search: createSearchTask };

function createSearchTask(input: SearchInput): (from: number, to: number) => void {
  const { leftIndexes, rightIndexes, rules, queries, points, table } = input;
  const computeDistances = createL1DistanceFunction(points);
  const selected = new Int32Array(CANDIDATES_PER_ENTITY);
  return (from, to) => {
    for (let row = from; row < to; row++) {
      const leftIndex = leftIndexes[row];
      const distances = computeDistances(getVector(queries, row));
      const isAllowed = (point: number): boolean => isPairAllowed(rules, leftIndex, rightIndexes[point]);
      table.sizes[leftIndex] = selectSmallest(distances, selected, isAllowed);
      for (let rank = 0; rank < table.sizes[leftIndex]; rank++) {
        table.right[leftIndex * CANDIDATES_PER_ENTITY + rank] = rightIndexes[selected[rank]];
        table.columns[0][leftIndex * CANDIDATES_PER_ENTITY + rank] = -distances[selected[rank]];
      }
    }
  };
}

/**
 * Finds the nearest unlabelled right entities of each unlabelled left entity. Column 0 is the negated L1 distance. The
 * density of the space varies, so column 1 is the negated distance of the row's last candidate.
 */
export async function findNearestNeighbours(
  threadPool: ThreadPool<typeof NEAREST_NEIGHBOUR_TASKS>,
  left: Vectors,
  right: Vectors,
  unlabelled: UnlabelledEntities,
): Promise<ScoreTable> {
  const leftCount = left.values.length / left.width;
  const [negatedDistances, localDensity] = [0, 1].map(() => allocateSharedFloats(leftCount * CANDIDATES_PER_ENTITY));
  const table = {
    stride: CANDIDATES_PER_ENTITY,
    sizes: allocateSharedInts(leftCount),
    right: allocateSharedInts(negatedDistances.length),
    columns: [negatedDistances, localDensity],
  };
  const [queries, points] = [selectRows(left, unlabelled.leftIndexes), selectRows(right, unlabelled.rightIndexes)];
  await threadPool.runTask('search', { ...unlabelled, queries, points, table }, unlabelled.leftIndexes.length);
  table.sizes.forEach((size, leftIndex) => {
    const [from, to] = [leftIndex * CANDIDATES_PER_ENTITY, leftIndex * CANDIDATES_PER_ENTITY + size];
    localDensity.fill(negatedDistances[to - 1], from, to);
  });
  return table;
}
