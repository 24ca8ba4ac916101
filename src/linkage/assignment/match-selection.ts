import { type EntityPair, filterPairs, findPairIndex, type RankedCandidates } from '../pairs/pair-table.js';
import { createAnchors } from '../task/anchors.js';
import { type Cardinality, type CardinalityPolicy, getCardinalityPolicy } from '../task/cardinality.js';
import type { LinkageTask } from '../task/linkage-task.js';

export interface Predictions {
  /**
   * The candidates with their marginal probabilities, or at least those above the threshold. A row's sum may exceed 1
   * if the left side is not unique.
   */
  readonly pairs: RankedCandidates;
  /** The seeds that the method has rejected as mislabelled. Their entities are matched like unlabelled ones. */
  readonly suspectSeeds: readonly EntityPair[];
  /** The method's own estimate, under which it computed `pairs`. It replaces the initial estimate of the task. */
  readonly cardinality?: Cardinality;
}

/** Returns `task` with the cardinality that `predictions` have estimated, unless the user has set one. */
export function applyCardinalityEstimate(task: LinkageTask, { cardinality }: Predictions): LinkageTask {
  return cardinality && task.isCardinalityEstimated ? { ...task, cardinality } : task;
}

/**
 * Returns the predicted matches: the unlabelled pairs above the threshold. An entity on a unique side keeps only its
 * most probable pair, and none in a tie or if it has a labelled match.
 */
export function selectMatches(predictions: Predictions, initialTask: LinkageTask): RankedCandidates {
  const task = applyCardinalityEstimate(initialTask, predictions);
  const { sources, cardinality, options } = task;
  const anchors = createAnchors(predictions.suspectSeeds, task);
  const policy = getCardinalityPolicy(cardinality);
  return selectBestPairs(
    predictions.pairs,
    { threshold: options.threshold, policy, rightCount: sources.right.graph.entities.length },
    (leftEntity, rightEntity) =>
      !sources.left.isOutOfScope[leftEntity] &&
      !anchors.isLeftAnchored[leftEntity] &&
      !anchors.isRightAnchored[rightEntity] &&
      findPairIndex(anchors.pairs, leftEntity, rightEntity) < 0,
  );
}

/** Returns the eligible pairs above `threshold` that are the single best of their entity on each unique side. */
export function selectBestPairs(
  pairs: RankedCandidates,
  { threshold, policy, rightCount }: { threshold: number; policy: CardinalityPolicy; rightCount: number },
  isEligible: (leftEntity: number, rightEntity: number) => boolean,
): RankedCandidates {
  const matches = filterPairs(
    pairs,
    (pair, leftEntity) =>
      pairs.probability[pair] > threshold &&
      (!policy.isUnique('left') || isBestInRow(pairs, pair, leftEntity)) &&
      isEligible(leftEntity, pairs.right[pair]),
  );
  return policy.isUnique('right') ? selectBestByRightEntity(matches, rightCount) : matches;
}

function isBestInRow({ start, probability }: RankedCandidates, pair: number, leftEntity: number): boolean {
  return (
    pair === start[leftEntity] && (pair + 1 === start[leftEntity + 1] || probability[pair + 1] < probability[pair])
  );
}

/** With a threshold below 0.5, several of `pairs` can share a right entity. */
function selectBestByRightEntity(pairs: RankedCandidates, rightCount: number): RankedCandidates {
  const maxProbabilityByRight = new Float64Array(rightCount);
  const bestPairByRight = new Int32Array(rightCount).fill(-1);
  pairs.right.forEach((rightEntity, pair) => {
    const probability = pairs.probability[pair];
    if (probability < maxProbabilityByRight[rightEntity]) return;
    bestPairByRight[rightEntity] = probability > maxProbabilityByRight[rightEntity] ? pair : -1;
    maxProbabilityByRight[rightEntity] = probability;
  });
  return filterPairs(pairs, (pair) => bestPairByRight[pairs.right[pair]] === pair);
}
