import { getCardinalityPolicy } from '../../linkage/task/cardinality.js';
import type { Pair, PairProjection } from '../decisions/pair-projection.js';
import type { ReviewAssignment, ReviewAssignmentKey } from '../model/review-assignment.js';
import { getReviewQueue } from './review-queue.js';

/**
 * Selects the pairs to assign to a reviewer: first the undecided pairs of their existing assignment, then the head of
 * the review queue. No selected pair conflicts with a pair of another assignment. An assignment reserves left entities,
 * so a reviewer who rejects an entity's best pair also gets its next best.
 * @param assignments All unexpired assignments of the alignment.
 * @param key Identifies the reviewer's assignment, which need not exist yet.
 */
export function selectPairsToAssign(
  projection: PairProjection,
  assignments: readonly ReviewAssignment[],
  key: ReviewAssignmentKey,
  maxPairCount: number,
): Pair[] {
  const queue = getReviewQueue(projection);
  const hasKey = ({ author, id }: ReviewAssignment): boolean => author === key.author && id === key.id;
  const getQueuedPairs = (leftIds: readonly number[]): Pair[] =>
    leftIds.flatMap((leftId) => queue.getItem(leftId) ?? []).map(({ pairIndex }) => projection.getPair(pairIndex));

  const otherAssignments = assignments.filter((assignment) => !hasKey(assignment));
  const otherPairs = getQueuedPairs(otherAssignments.flatMap(({ lefts }) => lefts));
  const isRightUnique = getCardinalityPolicy(projection.cardinality).isUnique('right');
  const reservedLeftIds = new Set(assignments.flatMap(({ lefts }) => lefts));
  const reservedRightIds = new Set(isRightUnique ? otherPairs.map(({ rightId }) => rightId) : []);

  const selected = getQueuedPairs(assignments.find(hasKey)?.lefts ?? [])
    .filter(({ rightId }) => !reservedRightIds.has(rightId))
    .slice(0, maxPairCount);
  for (const { pairIndex } of queue.items) {
    if (selected.length >= maxPairCount) break;
    const pair = projection.getPair(pairIndex);
    if (!reservedLeftIds.has(pair.leftId) && !reservedRightIds.has(pair.rightId)) selected.push(pair);
  }
  return selected;
}
