import { sigmoid } from '../../../compute/numeric/sigmoid.js';
import { getCandidates } from '../../pairs/candidate-table.js';
import type { EntityPair, RankedCandidates } from '../../pairs/pair-table.js';
import { getCardinalityPolicy } from '../../task/cardinality.js';
import type { LinkageTask } from '../../task/linkage-task.js';
import type { ScoreTable } from '../calibration/score-table.js';

/** A hard alignment is permanent, so it must be nearly certain. */
const MIN_PROBABILITY = { soft: 0.5, hard: 0.9 };

/** A predicted pair that later epochs train on. The keys are stored in checkpoints. */
export interface PseudoLabel {
  readonly pair: EntityPair;
  readonly reliability: number;
}

/**
 * Section 4.4: pairs each unlabelled left entity with its nearest right entity, if their distance is below θ. Pairs are
 * taken greedily by ascending distance, up to `maxPairCount`. The entities of `hardPairs` are excluded. The reliability
 * is equation 13.
 */
export function selectNearestPairs(
  table: ScoreTable,
  hardPairs: readonly EntityPair[],
  maxPairCount: number,
  { cardinality, options }: Pick<LinkageTask, 'cardinality' | 'options'>,
): PseudoLabel[] {
  const { distanceThreshold, steepness } = options.iptranse;
  const { stride, sizes, right } = table;
  const [negatedDistances] = table.columns;
  const isRightUnique = getCardinalityPolicy(cardinality).isUnique('right');
  const [takenLeft, takenRight] = getTakenEntities(hardPairs, isRightUnique);
  const nearestCells: number[] = [];
  sizes.forEach((_, leftIndex) => {
    const rank = getCandidates(table, leftIndex).findIndex((rightIndex) => !takenRight.has(rightIndex));
    if (rank < 0 || takenLeft.has(leftIndex)) return;
    const cell = leftIndex * stride + rank;
    if (-negatedDistances[cell] < distanceThreshold) nearestCells.push(cell);
  });

  const pseudoLabels: PseudoLabel[] = [];
  for (const cell of nearestCells.sort((a, b) => negatedDistances[b] - negatedDistances[a])) {
    if (pseudoLabels.length >= maxPairCount) break;
    if (takenRight.has(right[cell])) continue;
    if (isRightUnique) takenRight.add(right[cell]);
    const reliability = sigmoid(steepness * (distanceThreshold + negatedDistances[cell]));
    pseudoLabels.push({ pair: [Math.floor(cell / stride), right[cell]], reliability });
  }
  return pseudoLabels;
}

/**
 * An alternative to section 4.4: takes the most probable pairs of the calibrated assignment, with their probability as
 * the reliability.
 */
export function selectMatchedPairs(
  { start, right, probability }: RankedCandidates,
  hardPairs: readonly EntityPair[],
  maxPairCount: number,
  { cardinality, options }: Pick<LinkageTask, 'cardinality' | 'options'>,
): PseudoLabel[] {
  const isRightUnique = getCardinalityPolicy(cardinality).isUnique('right');
  const [takenLeft, takenRight] = getTakenEntities(hardPairs, isRightUnique);
  const minProbability = MIN_PROBABILITY[options.iptranse.iteration === 'hard' ? 'hard' : 'soft'];
  return [...start.subarray(1).keys()]
    .filter((leftIndex) => start[leftIndex] < start[leftIndex + 1] && probability[start[leftIndex]] > minProbability)
    .map((leftIndex): PseudoLabel => ({
      pair: [leftIndex, right[start[leftIndex]]],
      reliability: probability[start[leftIndex]],
    }))
    .filter(({ pair: [leftIndex, rightIndex] }) => !takenLeft.has(leftIndex) && !takenRight.has(rightIndex))
    .sort((a, b) => b.reliability - a.reliability)
    .slice(0, maxPairCount);
}

function getTakenEntities(pairs: readonly EntityPair[], isRightUnique: boolean): Set<number>[] {
  return [
    new Set(pairs.map(([leftIndex]) => leftIndex)),
    new Set(isRightUnique ? pairs.map(([, rightIndex]) => rightIndex) : []),
  ];
}
