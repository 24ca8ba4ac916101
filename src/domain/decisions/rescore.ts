import { isCertain } from '../../linkage/assignment/ranking.js';
import { type Cardinality, getCardinalityPolicy } from '../../linkage/task/cardinality.js';
import type { RunPairTable } from './run-pair-table.js';
import { DELETED_OVERRIDE, type StatusOverride } from './status-override.js';

export const PAIR_ROLES = ['weak-bridge', 'conflict'] as const;
export type PairRole = (typeof PAIR_ROLES)[number];

/** A pair's current state. It depends only on the set of effective decisions, not on their order or on undone ones. */
export interface PairState {
  readonly override?: StatusOverride;
  /**
   * The log-odds that decisions on neighbouring pairs add, in units of `1 / SHIFT_UNITS_PER_LOG_ODDS`. It is an integer,
   * so that an undo is exact.
   */
  readonly logOddsShift: number;
  /** The probability before it is normalized over the pairs of each of its entities. */
  readonly unnormalizedProbability: number;
  readonly probability: number;
  readonly isLink: boolean;
  /** In a resolving alignment, the reason for which the pair is reviewed first. See `Cluster`. */
  readonly role?: PairRole;
}

/** The inputs of a pair's state. Rescoring derives the other fields. */
export type PairEdit = Pick<PairState, 'override' | 'logOddsShift'>;

export interface RescoreInput {
  readonly pairTable: RunPairTable;
  readonly cardinality: Cardinality;
  /** The run's match threshold, as a probability. */
  readonly threshold: number;
  /** Returns a pair's state before the edits. */
  readonly getPreviousState: (pairIndex: number) => PairState;
}

type PairMeasure = (pairIndex: number, state: PairState) => number;

export const SHIFT_UNITS_PER_LOG_ODDS = 1000;
/** Smaller changes in probability are not propagated, which keeps the effects of a decision local. */
const MIN_PROPAGATED_DELTA = 0.001;
/** Lower bound on the probability that no remaining candidate of an entity matches, once its best is eliminated. */
const MIN_UNMATCHED_PROBABILITY = 0.01;
const MAX_LOG_ODDS_SHIFT = 30;

/** Returns the state of a pair that no decision has affected. */
export function getInitialPairState(pairTable: RunPairTable, pairIndex: number): PairState {
  const { scores, count } = pairTable;
  const probability = pairIndex < count ? scores.probability[pairIndex] : 0;
  return {
    override: undefined,
    logOddsShift: 0,
    unnormalizedProbability: pairTable.isCounterfactual(pairIndex) ? 0 : probability,
    probability,
    isLink: scores.match[pairIndex] === 1,
  };
}

/**
 * Conditions a run's probabilities on new overrides and shifts. Among the pairs of one entity, this is Bayes' rule. The
 * effects of a pair's two entities multiply, and are then scaled down so that no entity's probabilities sum to more
 * than 1. Only the entities of unique sides count.
 *
 * Counterfactual pairs compete only with each other. The run's other probabilities are conditional on those pairs being
 * false, so they are scaled by the probability that no counterfactual pair of their entities is true.
 *
 * @param edits By pair index.
 * @returns The state of each recomputed pair, changed or not, by pair index.
 */
export function rescorePairs(
  { pairTable, cardinality, threshold, getPreviousState }: RescoreInput,
  edits: ReadonlyMap<number, PairEdit>,
): Map<number, PairState> {
  const { uniqueSides } = getCardinalityPolicy(cardinality);
  const { prior } = pairTable;
  const states = new Map<number, PairState>();
  const getState = (pairIndex: number): PairState => states.get(pairIndex) ?? getPreviousState(pairIndex);
  const isCompeting = (pairIndex: number): boolean => {
    const origin = pairTable.getOrigin(pairIndex);
    return origin !== undefined && (!isCertain({ origin }) || pairTable.isCounterfactual(pairIndex));
  };
  const snapToPrior = (pairIndex: number, probability: number): number =>
    Math.abs(probability - prior[pairIndex]) < MIN_PROPAGATED_DELTA ? prior[pairIndex] : probability;

  /** Returns the pairs in `states`, plus the competitors of those whose `measure` has changed. */
  const findAffectedPairs = (measure: PairMeasure): Set<number> => {
    const changed = [...states].flatMap(([pairIndex, state]) =>
      isCompeting(pairIndex) && measure(pairIndex, state) !== measure(pairIndex, getPreviousState(pairIndex))
        ? [pairIndex]
        : [],
    );
    const affected = new Set(states.keys());
    for (const side of uniqueSides) {
      for (const entityId of new Set(changed.map((pairIndex) => pairTable.getEntityId(side, pairIndex))))
        for (const competitor of pairTable.getPairIndexes(side, entityId)) affected.add(competitor);
    }
    return affected;
  };
  /**
   * Returns a memoized function that gives, for each unique side, the sum of `measure` over the pairs of a pair's entity.
   * `isCounterfactual` selects which pairs are summed.
   */
  const createEntitySums = (measure: PairMeasure, isCounterfactual: boolean): ((pairIndex: number) => number[]) => {
    const isSummed = (pairIndex: number): boolean =>
      isCompeting(pairIndex) && pairTable.isCounterfactual(pairIndex) === isCounterfactual;
    const cachedSums = uniqueSides.map(() => new Map<number, number>());
    return (pairIndex) =>
      uniqueSides.map((side, sideIndex) => {
        const entityId = pairTable.getEntityId(side, pairIndex);
        const sum =
          cachedSums[sideIndex].get(entityId) ??
          pairTable
            .getPairIndexes(side, entityId)
            .reduce((total, other) => total + (isSummed(other) ? measure(other, getState(other)) : 0), 0);
        cachedSums[sideIndex].set(entityId, sum);
        return sum;
      });
  };

  // Step 1: apply the edits. Fields are listed explicitly, since object spread took longer than all the arithmetic.
  for (const [pairIndex, { override, logOddsShift }] of edits) {
    const { unnormalizedProbability, probability, isLink } = getState(pairIndex);
    states.set(pairIndex, { override, logOddsShift, unnormalizedProbability, probability, isLink });
  }

  // Step 2: update each pair's odds by its own likelihood ratio and by the change in its competitors' probability mass.
  const getMassDelta: PairMeasure = (pairIndex, state) => {
    const delta = prior[pairIndex] * (getLikelihoodRatio(state) - 1);
    return Math.abs(delta) < MIN_PROPAGATED_DELTA ? 0 : delta;
  };
  const sumRankedDeltas = createEntitySums(getMassDelta, false);
  const sumCounterfactualDeltas = createEntitySums(getMassDelta, true);
  for (const pairIndex of findAffectedPairs(getMassDelta)) {
    if (!isCompeting(pairIndex)) continue;
    const state = getState(pairIndex);
    const complement = Math.max(1 - prior[pairIndex], Number.EPSILON);
    const minComplement = Math.min(complement, MIN_UNMATCHED_PROBABILITY);
    const ownDelta = getMassDelta(pairIndex, state);
    const isCounterfactual = pairTable.isCounterfactual(pairIndex);
    const odds = (isCounterfactual ? sumCounterfactualDeltas : sumRankedDeltas)(pairIndex).reduce(
      (product, deltaSum) => (product * complement) / Math.max(complement + deltaSum - ownDelta, minComplement),
      (getLikelihoodRatio(state) * prior[pairIndex]) / complement,
    );
    const { override, logOddsShift, probability, isLink } = state;
    const isInactive = isCounterfactual && (override?.probability !== undefined || override === DELETED_OVERRIDE);
    const unnormalizedProbability = isInactive ? 0 : snapToPrior(pairIndex, odds / (1 + odds));
    states.set(pairIndex, { override, logOddsShift, unnormalizedProbability, probability, isLink });
  }

  // Step 3: normalize, and apply the threshold.
  const getUnnormalized: PairMeasure = (_, { unnormalizedProbability }) => unnormalizedProbability;
  const sumRanked = createEntitySums(getUnnormalized, false);
  const sumCounterfactual = createEntitySums(getUnnormalized, true);
  const normalizeProbability = (pairIndex: number, unnormalized: number): number => {
    const counterfactualSums = sumCounterfactual(pairIndex);
    if (pairTable.isCounterfactual(pairIndex)) return unnormalized / Math.max(1, ...counterfactualSums);
    const remainder = counterfactualSums.reduce((product, sum) => product * Math.max(0, 1 - sum), 1);
    return (remainder * unnormalized) / Math.max(1, ...sumRanked(pairIndex));
  };
  for (const pairIndex of findAffectedPairs(getUnnormalized)) {
    const { override, logOddsShift, unnormalizedProbability } = getState(pairIndex);
    const initial = getInitialPairState(pairTable, pairIndex);
    const isCounterfactual = pairTable.isCounterfactual(pairIndex);
    const isRescored = isCompeting(pairIndex) && !(isCounterfactual && override === DELETED_OVERRIDE);
    const normalized = isRescored
      ? snapToPrior(pairIndex, normalizeProbability(pairIndex, unnormalizedProbability))
      : initial.probability;
    const probability = override?.probability ?? normalized;
    // With a threshold below 0.5, a new match must exceed 1 - threshold, so that the match it displaces falls below.
    const canDisplace = uniqueSides.length > 0 && (!initial.isLink || isCounterfactual);
    const pairThreshold = canDisplace ? Math.max(threshold, 1 - threshold) : threshold;
    const isMatch = probability === initial.probability ? initial.isLink : probability > pairThreshold;
    const isLink = override?.isLink ?? isMatch;
    states.set(pairIndex, { override, logOddsShift, unnormalizedProbability, probability, isLink });
  }
  return states;
}

/** Returns 0 for a pair whose probability is fixed by decisions, which removes it from the competition. */
function getLikelihoodRatio({ override, logOddsShift }: PairState): number {
  if (override?.probability !== undefined) return 0;
  return Math.exp(Math.min(logOddsShift / SHIFT_UNITS_PER_LOG_ODDS, MAX_LOG_ODDS_SHIFT));
}
