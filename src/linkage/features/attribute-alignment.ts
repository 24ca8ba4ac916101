import { createPairInterner, internPair, type PairInterner } from '../../compute/numeric/pair-interner.js';
import { SIDES } from '../../graph/model/side.js';
import { type EntityPair, type MatchProbabilities, sampleProbablePairs } from '../pairs/pair-table.js';
import type { ColumnCorrespondence } from '../task/column-types.js';
import { AGREEMENTS } from './comparators/agreement.js';
import { compareFields } from './comparators/compare-values.js';
import type { ValueTables } from './comparators/value-table.js';

/** A left and a right attribute that hold the same kind of value. The keys are stored in checkpoints. */
export interface AttributePair {
  readonly left: number;
  readonly right: number;
  /** How much more often matches agree on the two than random pairs do, from 0 to 1. */
  readonly strength: number;
  /** The number of probable matches that have both. */
  readonly support: number;
  /** By agreement level: the log of its probability for a match over that for a random pair (Fellegi and Sunter). */
  readonly weights: readonly number[];
}

const MAX_SAMPLE_SIZE = 1500;
/** With less certain pairs, the disagreements of wrong matches would be learned as harmless. */
const MIN_SAMPLE_PROBABILITY = 0.9;
/** For an entity pair with more combinations of fields, only fields of the same attribute are compared. */
const MAX_FIELD_COMBINATIONS = 2500;
const MIN_STRENGTH = 0.1;
/** By agreement level: the degree to which it counts as agreement in `strength`. */
const AGREEMENT_SCORES = [1, 0.8, 0.5, 0.2, 0];
/** By agreement level: the pseudo-counts of its Dirichlet prior. */
const MATCH_PRIOR_COUNTS = [4, 1, 0.5, 0.25, 0.25];
const RANDOM_PRIOR_COUNTS = [0.05, 0.1, 0.35, 1.5, 8];

/**
 * Pairs each attribute with those that `declaredCorrespondences` give it, or else with the attribute of the other graph
 * on which probable matches agree most.
 */
export function alignAttributes(
  valueTables: ValueTables,
  probabilities: MatchProbabilities,
  declaredCorrespondences: readonly ColumnCorrespondence[] = [],
): AttributePair[] {
  const attributePairs = createPairInterner();
  const declaredPairs = listDeclaredPairs(declaredCorrespondences, valueTables);
  // They are interned first, and so have the lowest indexes.
  for (const { left, right } of declaredPairs) internPair(attributePairs, left, right);
  const declaredCount = attributePairs.size;
  const matches = sampleProbablePairs(probabilities, MAX_SAMPLE_SIZE, MIN_SAMPLE_PROBABILITY);
  const matchCounts = countAgreements(valueTables, matches, attributePairs);
  const randomCounts = countAgreements(valueTables, sampleRandomPairs(valueTables), attributePairs);
  const candidates = Array.from({ length: attributePairs.size }, (_, pair): AttributePair => ({
    left: attributePairs.first[pair],
    right: attributePairs.second[pair],
    ...estimateWeights(matchCounts.at(pair) ?? [], randomCounts.at(pair) ?? []),
  }));
  const [declaredLeft, declaredRight] = SIDES.map((side) => new Set(declaredPairs.map((pair) => pair[side])));
  const [alignedLeft, alignedRight] = [new Set<number>(), new Set<number>()];
  // Attributes with the same name correspond even at chance-level agreement, which a column of few values may have.
  const learnedPairs = candidates
    .filter(({ left, right }) => !declaredLeft.has(left) && !declaredRight.has(right))
    .filter(({ left, right, strength }) => strength >= MIN_STRENGTH || left === right)
    .sort((a, b) => b.strength - a.strength)
    .filter(({ left, right }) => {
      const isBestForEither = !alignedLeft.has(left) || !alignedRight.has(right);
      alignedLeft.add(left);
      alignedRight.add(right);
      return isBestForEither;
    });
  // The prior expects matches to be equal, which a part and a whole are not. Their weights must be learned first.
  const isUsable = ({ left, right, support }: AttributePair): boolean =>
    support > 0 || declaredPairs.some((pair) => pair.left === left && pair.right === right && !pair.isPart);
  return [...candidates.slice(0, declaredCount).filter(isUsable), ...learnedPairs];
}

/** Pairs each left attribute of a correspondence with each of its right ones, by index. */
function listDeclaredPairs(
  correspondences: readonly ColumnCorrespondence[],
  { attributes }: ValueTables,
): { left: number; right: number; isPart: boolean }[] {
  return correspondences.flatMap((correspondence) => {
    const [leftIndexes, rightIndexes] = SIDES.map((side) =>
      correspondence[side].map((attribute) => attributes.indexOf(attribute)).filter((index) => index >= 0),
    );
    const isPart = SIDES.some((side) => correspondence[side].length > 1);
    return leftIndexes.flatMap((left) => rightIndexes.map((right) => ({ left, right, isPart })));
  });
}

/** Equal row ids hash to the same entity index, so each left entity is paired with a distant right index. */
function sampleRandomPairs({ left, right }: ValueTables): EntityPair[] {
  const [leftCount, rightCount] = [left.fieldStart.length - 1, right.fieldStart.length - 1];
  return Array.from({ length: Math.min(leftCount, MAX_SAMPLE_SIZE) }, (_, leftEntity): EntityPair => [
    leftEntity,
    (leftEntity + (rightCount >> 1)) % rightCount,
  ]);
}

/** Returns a histogram of agreement levels for each index in `attributePairs`, to which it adds the pairs it meets. */
function countAgreements(
  valueTables: ValueTables,
  entityPairs: readonly EntityPair[],
  attributePairs: PairInterner,
): (number[] | undefined)[] {
  const { left, right } = valueTables;
  const histograms: (number[] | undefined)[] = [];
  for (const [leftEntity, rightEntity] of entityPairs) {
    const [leftFrom, leftTo] = [left.fieldStart[leftEntity], left.fieldStart[leftEntity + 1]];
    const [rightFrom, rightTo] = [right.fieldStart[rightEntity], right.fieldStart[rightEntity + 1]];
    const isWide = (leftTo - leftFrom) * (rightTo - rightFrom) > MAX_FIELD_COMBINATIONS;
    for (let leftField = leftFrom; leftField < leftTo; leftField++) {
      for (let rightField = rightFrom; rightField < rightTo; rightField++) {
        if (isWide && left.fieldAttribute[leftField] !== right.fieldAttribute[rightField]) continue;
        const pair = internPair(attributePairs, left.fieldAttribute[leftField], right.fieldAttribute[rightField]);
        (histograms[pair] ??= AGREEMENTS.map(() => 0))[compareFields(valueTables, leftField, rightField)]++;
      }
    }
  }
  return histograms;
}

function estimateWeights(
  matchCounts: readonly number[],
  randomCounts: readonly number[],
): Omit<AttributePair, 'left' | 'right'> {
  const matchRates = estimateLevelRates(matchCounts, MATCH_PRIOR_COUNTS);
  const randomRates = estimateLevelRates(randomCounts, RANDOM_PRIOR_COUNTS);
  const support = sumAll(matchCounts);
  return {
    strength: Math.max(0, sumAgreementScores(matchCounts) / (support + 1) - sumAgreementScores(randomRates)),
    support,
    weights: matchRates.map((rate, level) => Math.log(rate / randomRates[level])),
  };
}

function estimateLevelRates(counts: readonly number[], priorCounts: readonly number[]): number[] {
  const totalCount = sumAll(priorCounts) + sumAll(counts);
  return priorCounts.map((priorCount, level) => (priorCount + (counts.at(level) ?? 0)) / totalCount);
}

function sumAgreementScores(histogram: readonly number[]): number {
  return sumAll(histogram.map((count, level) => count * AGREEMENT_SCORES[level]));
}

function sumAll(numbers: readonly number[]): number {
  return numbers.reduce((sum, value) => sum + value, 0);
}

/** Enumerates the aligned fields of one left entity and any number of right entities. */
export class AlignedFieldFinder {
  private readonly pairsByLeftAttribute: AttributePair[][];
  /** By right attribute: the fields of the current left entity that are aligned with it. */
  private readonly fieldsByRightAttribute: { field: number; pair: AttributePair }[][];
  private leftEntity = 0;

  constructor(
    private readonly valueTables: ValueTables,
    attributePairs: readonly AttributePair[],
  ) {
    this.pairsByLeftAttribute = valueTables.attributes.map(() => []);
    this.fieldsByRightAttribute = valueTables.attributes.map(() => []);
    for (const pair of attributePairs) this.pairsByLeftAttribute[pair.left].push(pair);
  }

  setLeftEntity(leftEntity: number): void {
    const { pairsByLeftAttribute, fieldsByRightAttribute, leftEntity: previousEntity } = this;
    const { fieldStart, fieldAttribute } = this.valueTables.left;
    for (let field = fieldStart[previousEntity]; field < fieldStart[previousEntity + 1]; field++)
      for (const pair of pairsByLeftAttribute[fieldAttribute[field]]) fieldsByRightAttribute[pair.right].pop();
    for (let field = fieldStart[leftEntity]; field < fieldStart[leftEntity + 1]; field++)
      for (const pair of pairsByLeftAttribute[fieldAttribute[field]])
        fieldsByRightAttribute[pair.right].push({ field, pair });
    this.leftEntity = leftEntity;
  }

  forEachAlignedField(
    rightEntity: number,
    visit: (leftField: number, rightField: number, pair: AttributePair) => void,
  ): void {
    const { fieldStart, fieldAttribute } = this.valueTables.right;
    for (let rightField = fieldStart[rightEntity]; rightField < fieldStart[rightEntity + 1]; rightField++)
      for (const { field, pair } of this.fieldsByRightAttribute[fieldAttribute[rightField]])
        visit(field, rightField, pair);
  }
}
