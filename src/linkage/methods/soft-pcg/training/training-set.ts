import type { Random } from '../../../../compute/numeric/random.js';
import type { AssignmentResult } from '../../../assignment/assignment-result.js';
import {
  clampUnmatchedRate,
  estimateUnmatchedRateFromSeeds,
  MIN_UNMATCHED_RATE,
} from '../../../assignment/unmatched-rate.js';
import type { EntityPair } from '../../../pairs/pair-table.js';
import type { Anchors } from '../../../task/anchors.js';
import type { LabelledPairs } from '../../../task/labels.js';
import type { IterationState } from '../iteration-state.js';

/** The examples on which the scorer is trained in one iteration. */
export interface TrainingSet {
  /** Held-out seeds, and confirmed pairs that are held out like them. */
  readonly labelledPairs: readonly EntityPair[];
  /** Confident predictions of the previous iteration. */
  readonly pseudoLabels: readonly EntityPair[];
  readonly unmatchableLeftEntities: readonly number[];
  readonly rejectedPairs: readonly EntityPair[];
  /** The estimated fraction of unlabelled left entities that have no match. */
  readonly unmatchedRate: number;
  /** False if training on these examples would give a worse model than the prior. */
  readonly isSufficient: boolean;
}

/** With fewer held-out seeds, the scorer is also trained on pseudo-labels. */
export const SUFFICIENT_HELD_OUT_COUNT = 50;
/** With fewer held-out seeds, the unmatched rate is not estimated from them. */
export const MIN_HELD_OUT_COUNT = 10;
const MIN_POSITIVE_EXAMPLES = 20;
const MAX_PSEUDO_LABELS = 1500;
/** The limit for rejected pairs, and separately for unmatchable entities. */
const MAX_NEGATIVE_EXAMPLES = 1000;
const MIN_PSEUDO_LABEL_PROBABILITY = 0.6;
/** Without seeds, confident pairs for less of the smaller graph may be coincidences, which training would reinforce. */
const MIN_CONFIDENT_FRACTION = 0.05;
/**
 * A left entity that is expected to share this many neighbours with its match has full weight in the unmatched rate.
 */
const SATURATING_NEIGHBOUR_COUNT = 4;
/** Added to that count, so that all entities have equal weight while no neighbour is matched. */
const BASE_NEIGHBOUR_COUNT = 0.05;

/** @param assignment That of the previous iteration, if there is one. */
export function buildTrainingSet(
  state: IterationState,
  heldOutPairs: readonly EntityPair[],
  labels: LabelledPairs,
  assignment: AssignmentResult | undefined,
  random: Random,
): TrainingSet {
  const { input, anchors, pcg } = state;
  const rejectedPairs = labels.rejected.filter(
    ([leftEntity, rightEntity]) => !anchors.isLeftAnchored[leftEntity] && !anchors.isRightAnchored[rightEntity],
  );
  // Curators review uncertain pairs, so their decisions are a biased sample. They need typical examples beside them,
  // and are not used to estimate the unmatched rate.
  const confirmedPairs = new Set(labels.confirmed);
  const heldOutSeeds = heldOutPairs.filter((pair) => !confirmedPairs.has(pair));
  // With edges, decisions have little effect on training: confirmed pairs are anchors, and rejected ones are
  // discounted.
  const decisionCount = input.hasStructure ? 0 : heldOutPairs.length - heldOutSeeds.length + rejectedPairs.length;
  const isMostlyDecisions = decisionCount > heldOutSeeds.length;

  const needsPseudoLabels = heldOutSeeds.length < SUFFICIENT_HELD_OUT_COUNT || isMostlyDecisions;
  const confidentPairs = assignment && needsPseudoLabels ? findConfidentPairs(assignment, anchors, heldOutPairs) : [];
  const [leftCount, rightCount] = [input.graphs.left.entityCount, input.graphs.right.entityCount];
  const areGraphsRelated =
    labels.seeds.length + labels.confirmed.length > 0 ||
    confidentPairs.length + anchors.pairs.right.length >= MIN_CONFIDENT_FRACTION * Math.min(leftCount, rightCount);
  const pseudoLabels = areGraphsRelated ? random.shuffle(confidentPairs).slice(0, MAX_PSEUDO_LABELS) : [];

  const estimateUnmatchedRate = (): number => {
    if (!assignment) return MIN_UNMATCHED_RATE;
    if (heldOutSeeds.length >= MIN_HELD_OUT_COUNT)
      return estimateUnmatchedRateFromSeeds(
        anchors,
        pcg.neighbourhoods.left.expectedSharedCount,
        heldOutSeeds,
        assignment,
      );
    if (areGraphsRelated) return estimateUnmatchedRateFromAssignment(state, assignment);
    // With too few confident pairs, use their count: the many low probabilities of unrelated graphs would add up.
    return clampUnmatchedRate(1 - confidentPairs.length / leftCount);
  };
  const awaitsPseudoLabels = isMostlyDecisions && !assignment;
  return {
    labelledPairs: heldOutPairs,
    pseudoLabels,
    unmatchableLeftEntities: random.shuffle(labels.leftUnmatchable).slice(0, MAX_NEGATIVE_EXAMPLES),
    rejectedPairs: random.shuffle(rejectedPairs).slice(0, MAX_NEGATIVE_EXAMPLES),
    unmatchedRate: estimateUnmatchedRate(),
    isSufficient: !awaitsPseudoLabels && heldOutPairs.length + pseudoLabels.length >= MIN_POSITIVE_EXAMPLES,
  };
}

function findConfidentPairs(
  { best, bestProbability }: AssignmentResult,
  { isLeftAnchored }: Anchors,
  heldOutPairs: readonly EntityPair[],
): EntityPair[] {
  const heldOutEntities = new Set(heldOutPairs.map(([leftEntity]) => leftEntity));
  const pairs: EntityPair[] = [];
  best.forEach((rightEntity, leftEntity) => {
    const isConfident = bestProbability[leftEntity] > MIN_PSEUDO_LABEL_PROBABILITY;
    if (isConfident && !heldOutEntities.has(leftEntity) && !isLeftAnchored[leftEntity])
      pairs.push([leftEntity, rightEntity]);
  });
  return pairs;
}

/**
 * Returns the fraction that `assignment` leaves unmatched. In a graph, an entity is weighted by its matched neighbours,
 * because without them it may be unmatched only for lack of evidence.
 */
function estimateUnmatchedRateFromAssignment(
  { input, anchors, pcg }: IterationState,
  { table, probability }: AssignmentResult,
): number {
  const { expectedSharedCount } = pcg.neighbourhoods.left;
  let totalWeight = 0;
  let matchedWeight = 0;
  for (let row = 0; row < table.sizes.length; row++) {
    if (anchors.isLeftAnchored[row]) continue;
    const weight = input.hasStructure
      ? Math.min(SATURATING_NEIGHBOUR_COUNT, BASE_NEIGHBOUR_COUNT + expectedSharedCount[row]) ** 2
      : 1;
    totalWeight += weight;
    let probabilitySum = 0;
    for (let cell = row * table.stride, end = cell + table.sizes[row]; cell < end; cell++)
      probabilitySum += probability[cell];
    matchedWeight += weight * Math.min(1, probabilitySum);
  }
  return clampUnmatchedRate(totalWeight > 0 ? 1 - matchedWeight / totalWeight : 0);
}
