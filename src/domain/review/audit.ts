import { Random } from '../../compute/numeric/random.js';
import type { PairProjection } from '../decisions/pair-projection.js';
import type { PairStatus } from '../decisions/status-override.js';

export interface VerdictCounts {
  readonly correct: number;
  readonly wrong: number;
  readonly unsure: number;
}

/** The counts cover the whole sample. */
export interface AuditSummary extends VerdictCounts {
  /** The number of undecided pairs. */
  readonly open: number;
  /** The number of pairs with a deleted entity. */
  readonly vanished: number;
  readonly precision: PrecisionEstimate | undefined;
}

/** A point estimate with its 95% confidence interval. */
export interface PrecisionEstimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
  readonly sampleSize: number;
}

/** The standard normal quantile for two-sided 95% confidence. */
const Z_SCORE = 1.959964;

/**
 * Draws a uniform sample of the undecided matches, without replacement.
 * @returns The sampled pairs in the order drawn, and the number of matches that they were drawn from.
 */
export function drawAuditSample(
  projection: PairProjection,
  sampleSize: number,
  randomSeed: number,
): { pairIndexes: number[]; population: number } {
  const matches: number[] = [];
  for (let pairIndex = 0; pairIndex < projection.pairCount; pairIndex++)
    if (projection.getPair(pairIndex).status === 'MATCH') matches.push(pairIndex);
  return { pairIndexes: new Random(randomSeed).shuffle(matches).slice(0, sampleSize), population: matches.length };
}

/**
 * Summarizes an audit. The estimate uses only the pairs before the first undecided one. That prefix is a random sample,
 * whereas later pairs were mostly decided because the review queue ranked them as uncertain.
 * @param statuses The current statuses of the sampled pairs, in the order drawn.
 * @param population The number of matches that the sample was drawn from.
 */
export function summarizeAudit(statuses: readonly PairStatus[], population: number): AuditSummary {
  const firstUndecidedIndex = statuses.findIndex((status) => status === 'MATCH' || status === 'CANDIDATE');
  const prefix = firstUndecidedIndex < 0 ? statuses : statuses.slice(0, firstUndecidedIndex);
  const deletedCount = countStatuses(statuses, 'VANISHED');
  return {
    ...countVerdicts(statuses),
    open: countStatuses(statuses, 'MATCH', 'CANDIDATE'),
    vanished: deletedCount,
    precision: estimatePrecision(countVerdicts(prefix), population - deletedCount),
  };
}

/**
 * Estimates the precision of `population` matches from a sample drawn without replacement: Wilson's score interval
 * with the finite population correction. An unsure pair counts as wrong for `low` and as correct for `high`.
 */
export function estimatePrecision(
  { correct, wrong, unsure }: VerdictCounts,
  population: number,
): PrecisionEstimate | undefined {
  if (correct + wrong === 0) return undefined;
  const sampleSize = correct + wrong + unsure;
  const unsampledCount = population - sampleSize;
  const zSquared = (Z_SCORE ** 2 * unsampledCount) / Math.max(1, population - 1);
  /** The lower bound on a count in the population. Rounding it down preserves the coverage in small populations. */
  const getMinCount = (hits: number): number => {
    if (unsampledCount === 0) return hits;
    const margin = Math.sqrt(zSquared * ((hits * (sampleSize - hits)) / sampleSize + zSquared / 4));
    return Math.max(hits, Math.floor((population * (hits + zSquared / 2 - margin)) / (sampleSize + zSquared)));
  };
  return {
    value: correct / (correct + wrong),
    low: getMinCount(correct) / population,
    high: (population - getMinCount(wrong)) / population,
    sampleSize,
  };
}

/** A match is wrong if it is rejected, or if either entity has another confirmed match or no counterpart. */
function countVerdicts(statuses: readonly PairStatus[]): VerdictCounts {
  return {
    correct: countStatuses(statuses, 'CONFIRMED'),
    wrong: countStatuses(statuses, 'REJECTED', 'EXCLUDED'),
    unsure: countStatuses(statuses, 'UNSURE'),
  };
}

function countStatuses(statuses: readonly PairStatus[], ...countedStatuses: PairStatus[]): number {
  return statuses.filter((status) => countedStatuses.includes(status)).length;
}
