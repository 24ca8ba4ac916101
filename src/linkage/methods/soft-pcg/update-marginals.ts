import { allocateSharedFloats, allocateSharedInts } from '../../../graph/collections/typed-arrays.js';
import type { AssignmentResult } from '../../assignment/assignment-result.js';
import { findPairIndex, type MatchProbabilities } from '../../pairs/pair-table.js';
import type { Anchors } from '../../task/anchors.js';

const MAX_PAIRS_PER_ROW = 6;
const MIN_PROBABILITY = 0.015;
/** The weight of the previous probabilities in the update. It keeps neighbouring pairs from oscillating. */
const DAMPING_FACTOR = 0.1;

/**
 * Returns the probabilities for the next iteration: the anchors, and for each unanchored left entity its best pairs
 * under a damped update of `previous` with `assignment`.
 */
export function updateMarginals(
  previous: MatchProbabilities,
  anchors: Anchors,
  assignment: AssignmentResult,
): MatchProbabilities {
  const { table } = assignment;
  const leftCount = table.sizes.length;
  const capacity = anchors.pairs.right.length + MAX_PAIRS_PER_ROW * leftCount;
  const start = allocateSharedInts(leftCount + 1);
  const right = allocateSharedInts(capacity);
  const probability = allocateSharedFloats(capacity);
  // By right entity: its damped previous probability in the current row, until that has been inserted.
  const dampedProbability = new Float32Array(anchors.isRightAnchored.length);
  let pairCount = 0;
  let rowStart = 0;

  const insertPair = (row: number, rightEntity: number, pairProbability: number): void => {
    if (pairProbability < MIN_PROBABILITY || anchors.isRightAnchored[rightEntity]) return;
    if (findPairIndex(anchors.pairs, row, rightEntity) >= 0) return;
    if (pairCount - rowStart < MAX_PAIRS_PER_ROW) pairCount++;
    else if (pairProbability <= probability[pairCount - 1]) return;
    let pair = pairCount - 1;
    for (; pair > rowStart && probability[pair - 1] < pairProbability; pair--) {
      right[pair] = right[pair - 1];
      probability[pair] = probability[pair - 1];
    }
    right[pair] = rightEntity;
    probability[pair] = pairProbability;
  };

  for (let row = 0; row < leftCount; row++) {
    rowStart = pairCount;
    for (let pair = anchors.pairs.start[row]; pair < anchors.pairs.start[row + 1]; pair++) {
      right[pairCount] = anchors.pairs.right[pair];
      probability[pairCount++] = 1;
    }
    if (!anchors.isLeftAnchored[row]) {
      const from = previous.start[row];
      const to = previous.start[row + 1];
      const damping = from < to ? DAMPING_FACTOR : 0;
      for (let pair = from; pair < to; pair++)
        dampedProbability[previous.right[pair]] = damping * previous.probability[pair];
      for (let cell = row * table.stride, end = cell + table.sizes[row]; cell < end; cell++) {
        const rightEntity = table.right[cell];
        insertPair(row, rightEntity, (1 - damping) * assignment.probability[cell] + dampedProbability[rightEntity]);
        dampedProbability[rightEntity] = 0;
      }
      for (let pair = from; pair < to; pair++) {
        insertPair(row, previous.right[pair], dampedProbability[previous.right[pair]]);
        dampedProbability[previous.right[pair]] = 0;
      }
    }
    start[row + 1] = pairCount;
  }
  return { start, right: right.subarray(0, pairCount), probability: probability.subarray(0, pairCount) };
}
