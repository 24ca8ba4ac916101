import { allocateSharedFloats, gather, groupByKey } from '../../graph/collections/typed-arrays.js';

/** The indexes of a left entity and a right entity. */
export type EntityPair = readonly [left: number, right: number];

/**
 * Entity pairs in compressed sparse row (CSR) form. A **row** is all pairs of one left entity: those of entity `e` have
 * the indexes from `start[e]` up to `start[e + 1]`. The keys are stored in checkpoints.
 */
export interface PairTable {
  readonly start: Int32Array;
  /** By pair: its right entity. */
  readonly right: Int32Array;
}

/** The pairs that are probable enough to be evidence for other pairs. Each row is sorted by descending probability. */
export interface MatchProbabilities extends PairTable {
  readonly probability: Float32Array;
}

/** The candidates of each unlabelled left entity. Each row is sorted by descending probability. */
export interface RankedCandidates extends PairTable {
  readonly probability: Float64Array;
}

/** The probability from which a pair is used as an example when two schemas are aligned. */
export const MIN_TRAINING_PROBABILITY = 0.5;

/** Returns a table of `pairs` in shared memory, each with probability 1. */
export function createPairTable(pairs: readonly EntityPair[], leftCount: number): MatchProbabilities {
  const { start, items } = groupByKey(new Int32Array(pairs.map(([left]) => left)), leftCount);
  const rightEntities = pairs.map(([, right]) => right);
  return { start, right: gather(rightEntities, items), probability: allocateSharedFloats(pairs.length).fill(1) };
}

/** Returns one integer key for two indexes in [0, `count`), the same in either order. */
export function encodeUnorderedPair(a: number, b: number, count: number): number {
  return Math.min(a, b) * count + Math.max(a, b);
}

/** Returns the index of a pair in `table`, or -1. */
export function findPairIndex({ start, right }: PairTable, leftEntity: number, rightEntity: number): number {
  for (let pair = start[leftEntity]; pair < start[leftEntity + 1]; pair++) if (right[pair] === rightEntity) return pair;
  return -1;
}

/** Copies the pairs for which `isKept` holds, in the same order. */
export function filterPairs(
  { start, right, probability }: RankedCandidates,
  isKept: (pair: number, leftEntity: number) => boolean,
): RankedCandidates {
  const keptStart = new Int32Array(start.length);
  const keptPairs: number[] = [];
  for (let leftEntity = 0; leftEntity + 1 < start.length; leftEntity++) {
    for (let pair = start[leftEntity]; pair < start[leftEntity + 1]; pair++)
      if (isKept(pair, leftEntity)) keptPairs.push(pair);
    keptStart[leftEntity + 1] = keptPairs.length;
  }
  return {
    start: keptStart,
    right: new Int32Array(keptPairs.map((pair) => right[pair])),
    probability: new Float64Array(keptPairs.map((pair) => probability[pair])),
  };
}

/**
 * Returns the best pair of each of the first `maxPairCount` rows where it has at least `minProbability`. Entities are
 * indexed by a hash of their ids, so the first rows are an unbiased sample.
 */
export function sampleProbablePairs(
  { start, right, probability }: MatchProbabilities,
  maxPairCount: number,
  minProbability = MIN_TRAINING_PROBABILITY,
): EntityPair[] {
  const pairs: EntityPair[] = [];
  for (let leftEntity = 0; leftEntity + 1 < start.length && pairs.length < maxPairCount; leftEntity++) {
    const bestPair = start[leftEntity];
    if (bestPair < start[leftEntity + 1] && probability[bestPair] >= minProbability)
      pairs.push([leftEntity, right[bestPair]]);
  }
  return pairs;
}

/** Returns, by entity, the probability that it has a match: the sum over its pairs, capped at 1. */
export function sumProbabilitiesByEntity(
  { start, right, probability }: MatchProbabilities,
  rightCount: number,
): Record<'left' | 'right', Float32Array> {
  const leftSums = allocateSharedFloats(start.length - 1);
  const rightSums = allocateSharedFloats(rightCount);
  for (let leftEntity = 0; leftEntity < leftSums.length; leftEntity++) {
    for (let pair = start[leftEntity]; pair < start[leftEntity + 1]; pair++) {
      leftSums[leftEntity] = Math.min(1, leftSums[leftEntity] + probability[pair]);
      rightSums[right[pair]] = Math.min(1, rightSums[right[pair]] + probability[pair]);
    }
  }
  return { left: leftSums, right: rightSums };
}
