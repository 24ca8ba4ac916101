import type { EntityPair } from '../pairs/pair-table.js';
import type { Anchors } from '../task/anchors.js';
import type { AssignmentResult } from './assignment-result.js';

// The **unmatched rate** is the fraction of unlabelled left entities that have no match in the right graph.

export const MIN_UNMATCHED_RATE = 0.02;
const MAX_UNMATCHED_RATE = 0.99;
export const DEGREE_BUCKET_COUNT = 64;
/** Neighbour counts can be fractional, so they are scaled by this before bucketing. */
const NEIGHBOUR_COUNT_SCALE = 4;
/** A bucket with fewer unlabelled entities is ignored. */
const MIN_BUCKET_SIZE = 5;

/**
 * Estimates the unmatched rate from held-out seeds. They all have a match, so if unlabelled entities are confidently
 * matched half as often, half of those have none. Seeds tend to have a high degree, so each is compared with the
 * entities in its degree bucket.
 * @param neighbourCounts By left entity: the number of neighbours that can be evidence for its match.
 */
export function estimateUnmatchedRateFromSeeds(
  anchors: Anchors,
  neighbourCounts: ArrayLike<number>,
  heldOutSeeds: readonly EntityPair[],
  { bestProbability }: AssignmentResult,
): number {
  const getBucket = (entity: number): number => getDegreeBucket(NEIGHBOUR_COUNT_SCALE * neighbourCounts[entity]);
  const getConfidence = (entity: number): number => bestProbability[entity] ** 4;
  const heldOutEntities = new Set(heldOutSeeds.map(([leftEntity]) => leftEntity));
  const bucketSizes = new Float64Array(DEGREE_BUCKET_COUNT);
  const bucketConfidenceSums = new Float64Array(DEGREE_BUCKET_COUNT);
  for (let entity = 0; entity < neighbourCounts.length; entity++) {
    if (anchors.isLeftAnchored[entity] || heldOutEntities.has(entity)) continue;
    bucketSizes[getBucket(entity)]++;
    bucketConfidenceSums[getBucket(entity)] += getConfidence(entity);
  }
  let [seedSum, seedSquareSum, unlabelledSum] = [0, 0, 0];
  for (const entity of heldOutEntities) {
    const [bucket, confidence] = [getBucket(entity), getConfidence(entity)];
    seedSum += confidence;
    seedSquareSum += confidence ** 2;
    unlabelledSum +=
      bucketSizes[bucket] >= MIN_BUCKET_SIZE ? bucketConfidenceSums[bucket] / bucketSizes[bucket] : confidence;
  }
  // The scorer was fitted to these seeds and is overconfident on them, so one standard error is subtracted.
  const standardError = Math.sqrt(Math.max(0, seedSquareSum - seedSum ** 2 / heldOutEntities.size));
  return seedSum > standardError
    ? clampUnmatchedRate(1 - unlabelledSum / (seedSum - standardError))
    : MIN_UNMATCHED_RATE;
}

export function clampUnmatchedRate(rate: number): number {
  return Math.min(MAX_UNMATCHED_RATE, Math.max(MIN_UNMATCHED_RATE, rate));
}

/** Returns a logarithmic bucket, two for each doubling of `degree`. */
export function getDegreeBucket(degree: number): number {
  return Math.floor(2 * Math.log2(1 + degree));
}
