import type { OddsTable } from '../pairs/candidate-table.js';
import type { RankedCandidates } from '../pairs/pair-table.js';

export interface Marginals {
  /** By cell of the table. The probabilities of an entity on a unique side sum to at most 1. */
  readonly probability: Float64Array;
  /** By right entity: the probability that no left entity takes it. Always 1 if right entities can be shared. */
  readonly rightUnmatchedProbability: Float64Array;
}

export interface BestCandidates {
  /** By left entity: its most probable candidate, or -1 if it has no candidate or two improbable ones tie. */
  readonly best: Int32Array;
  /** By left entity: the highest probability in its row. */
  readonly bestProbability: Float64Array;
}

export interface AssignmentResult extends Marginals, BestCandidates {
  readonly table: OddsTable;
}

/** A lower bound on `getAvailability` in training, in case the assignment that took the right entity is wrong. */
export const MIN_AVAILABILITY = 1e-4;

/** Adds the argmax of each row to `marginals`. */
export function createAssignmentResult(table: OddsTable, marginals: Marginals): AssignmentResult {
  const { stride, sizes, right } = table;
  const { probability, rightUnmatchedProbability } = marginals;
  const best = new Int32Array(sizes.length).fill(-1);
  const bestProbability = new Float64Array(sizes.length);
  for (let row = 0; row < sizes.length; row++) {
    for (let cell = row * stride, end = cell + sizes[row]; cell < end; cell++) {
      if (probability[cell] < bestProbability[row]) continue;
      // Candidates can tie above 0.5 only if both may be matches, and then either one is as good as the other.
      if (probability[cell] > bestProbability[row]) best[row] = right[cell];
      else if (probability[cell] <= 0.5) best[row] = -1;
      bestProbability[row] = probability[cell];
    }
  }
  return { table, probability, rightUnmatchedProbability, best, bestProbability };
}

/** Returns 0 if `rightEntity` is not a candidate of `leftEntity`. */
export function getPairProbability(
  { table, probability }: AssignmentResult,
  leftEntity: number,
  rightEntity: number,
): number {
  for (let cell = leftEntity * table.stride, end = cell + table.sizes[leftEntity]; cell < end; cell++)
    if (table.right[cell] === rightEntity) return probability[cell];
  return 0;
}

/** Returns the probability that no left entity other than `leftEntity` takes `rightEntity`. */
export function getAvailability(assignment: AssignmentResult, leftEntity: number, rightEntity: number): number {
  const unmatchedProbability = assignment.rightUnmatchedProbability[rightEntity];
  return (
    unmatchedProbability / Math.max(unmatchedProbability, 1 - getPairProbability(assignment, leftEntity, rightEntity))
  );
}

/** Copies the candidates with at least `minProbability`, with each row in a stable order of descending probability. */
export function rankCandidates(
  { table, probability: marginals }: AssignmentResult,
  minProbability = -Infinity,
): RankedCandidates {
  const { stride, sizes } = table;
  const start = new Int32Array(sizes.length + 1);
  for (let row = 0, pairCount = 0; row < sizes.length; row++) {
    for (let cell = row * stride, end = cell + sizes[row]; cell < end; cell++)
      if (marginals[cell] >= minProbability) pairCount++;
    start[row + 1] = pairCount;
  }
  const right = new Int32Array(start[sizes.length]);
  const probability = new Float64Array(right.length);
  for (let row = 0, pairCount = 0; row < sizes.length; row++) {
    for (let cell = row * stride, end = cell + sizes[row]; cell < end; cell++) {
      if (!(marginals[cell] >= minProbability)) continue;
      let pair = pairCount++;
      for (; pair > start[row] && probability[pair - 1] < marginals[cell]; pair--) {
        right[pair] = right[pair - 1];
        probability[pair] = probability[pair - 1];
      }
      right[pair] = table.right[cell];
      probability[pair] = marginals[cell];
    }
  }
  return { start, right, probability };
}
