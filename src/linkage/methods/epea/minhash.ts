import { createPairInterner, findInternedPair, internPair } from '../../../compute/numeric/pair-interner.js';
import { hashInt32, type Random } from '../../../compute/numeric/random.js';
import { groupByKey, toSharedInts } from '../../../graph/collections/typed-arrays.js';
import { SparseAccumulator } from '../../indexes/sparse-accumulator.js';
import type { TermSets } from '../../indexes/vocabulary.js';
import type { PairTable } from '../../pairs/pair-table.js';
import { computeJaccard } from './normalized-values.js';

const HASH_COUNT = 128;
/** The minimum probability that a pair with similarity δ shares a bucket. */
const MIN_RECALL = 0.4;
/** Larger buckets are skipped: they do not discriminate, and would make the search quadratic. */
const MAX_BUCKET_SIZE = 500;
/** The exact similarity is computed for this multiple of `maxCandidateCount`, taking the sets with most collisions. */
const SHORTLIST_FACTOR = 4;

export interface SearchOptions {
  /** δ: the Jaccard similarity of a result is above this. */
  readonly threshold: number;
  /** For each left set. */
  readonly maxCandidateCount: number;
  /** By right set: 1 if it is eligible for `leftIndex`. Ineligible sets do not count towards the shortlist. */
  readonly getEligibilityMask: (leftIndex: number) => Float32Array;
  readonly isAllowed: (leftIndex: number, rightIndex: number) => boolean;
}

/** Each row is sorted by descending similarity. */
export interface SimilarPairs extends PairTable {
  readonly similarity: readonly number[];
}

/** Finds the most similar right sets for each left set, by locality-sensitive hashing of their MinHash signatures. */
export function findSimilarSets(
  left: TermSets,
  right: TermSets,
  { threshold, maxCandidateCount, getEligibilityMask, isAllowed }: SearchOptions,
  random: Random,
): SimilarPairs {
  const rowsPerBand = chooseRowsPerBand(threshold);
  const bandCount = Math.floor(HASH_COUNT / rowsPerBand);
  const getBandKeys = createBandHasher(bandCount, rowsPerBand, random);
  const rightCount = right.start.length - 1;
  const buckets = createPairInterner();
  const bucketIndexes = new Int32Array(rightCount * bandCount).fill(-1);
  for (let rightIndex = 0; rightIndex < rightCount; rightIndex++)
    getBandKeys(right, rightIndex).forEach(
      (key, band) => (bucketIndexes[rightIndex * bandCount + band] = internPair(buckets, band, key)),
    );
  const { start, items } = groupByKey(bucketIndexes, buckets.size);
  const bucketEntities = items.map((index) => Math.floor(index / bandCount));

  const collisionCounts = new SparseAccumulator(rightCount, SHORTLIST_FACTOR * maxCandidateCount);
  const [rowStart, rightIndexes, similarity]: number[][] = [[0], [], []];
  for (let leftIndex = 0; leftIndex + 1 < left.start.length; leftIndex++) {
    getBandKeys(left, leftIndex).forEach((key, band) => {
      const bucket = findInternedPair(buckets, band, key);
      if (bucket >= 0 && start[bucket + 1] - start[bucket] <= MAX_BUCKET_SIZE)
        collisionCounts.addAll(bucketEntities, start[bucket], start[bucket + 1], 1);
    });
    const shortlist = collisionCounts.extractTop(getEligibilityMask(leftIndex), 0);
    const similarSets = Array.from(shortlist, (rightIndex) => ({
      rightIndex,
      jaccard: computeJaccard(left, leftIndex, right, rightIndex),
    }))
      .filter(({ rightIndex, jaccard }) => jaccard > threshold && isAllowed(leftIndex, rightIndex))
      .sort((a, b) => b.jaccard - a.jaccard);
    for (const { rightIndex, jaccard } of similarSets.slice(0, maxCandidateCount)) {
      rightIndexes.push(rightIndex);
      similarity.push(jaccard);
    }
    rowStart.push(rightIndexes.length);
  }
  return { start: toSharedInts(rowStart), right: toSharedInts(rightIndexes), similarity };
}

/** The largest band size that reaches MIN_RECALL, because longer bands give smaller buckets. */
function chooseRowsPerBand(threshold: number): number {
  const computeRecall = (rowsPerBand: number): number =>
    1 - (1 - threshold ** rowsPerBand) ** Math.floor(HASH_COUNT / rowsPerBand);
  let rowsPerBand = 1;
  while (computeRecall(rowsPerBand + 1) >= MIN_RECALL) rowsPerBand++;
  return rowsPerBand;
}

/**
 * Returns a function that computes a set's key in each band, or no keys for an empty set. The next call overwrites
 * them.
 */
function createBandHasher(
  bandCount: number,
  rowsPerBand: number,
  random: Random,
): (sets: TermSets, entity: number) => Int32Array {
  const multipliers = new Int32Array(bandCount * rowsPerBand).map(() => random.nextInt(2 ** 32) | 1);
  const signature = new Int32Array(multipliers.length);
  const keys = new Int32Array(bandCount);
  return ({ start, term }, entity) => {
    if (start[entity] === start[entity + 1]) return keys.subarray(0, 0);
    signature.fill(2 ** 31 - 1);
    for (let index = start[entity]; index < start[entity + 1]; index++) {
      const termHash = hashInt32(term[index] + 1);
      for (let hashIndex = 0; hashIndex < signature.length; hashIndex++)
        signature[hashIndex] = Math.min(signature[hashIndex], Math.imul(termHash, multipliers[hashIndex]));
    }
    keys.fill(0);
    for (let hashIndex = 0; hashIndex < signature.length; hashIndex++)
      keys[hashIndex % bandCount] = hashInt32(keys[hashIndex % bandCount] ^ signature[hashIndex]);
    return keys;
  };
}
