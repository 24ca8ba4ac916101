import { createPairInterner, internPair } from '../../compute/numeric/pair-interner.js';
import { allocateSharedFloats, allocateSharedInts, groupByKey } from '../../graph/collections/typed-arrays.js';
import type { TermSets } from '../indexes/vocabulary.js';
import { type MatchProbabilities, sampleProbablePairs } from '../pairs/pair-table.js';

/**
 * Term sets whose vocabularies may differ between the graphs, such as their classes or the words of their languages.
 */
export interface EntityTermSets {
  readonly left: TermSets;
  readonly right: TermSets;
  /** An upper bound on the terms of either graph. */
  readonly termCount: number;
}

/**
 * For each left term, the right terms that co-occur with it in probable matches, by descending affinity. The keys are
 * stored in checkpoints.
 */
export interface TermCooccurrence {
  /** By left term: the range of its term pairs. */
  readonly start: Int32Array;
  readonly rightTerm: Int32Array;
  /** By term pair: the cosine between the occurrences of the two terms. */
  readonly affinity: Float32Array;
  /** By term pair: the number of probable matches that have both terms. */
  readonly support: Int32Array;
}

const MAX_TRAINING_PAIRS = 20_000;
const MAX_RIGHT_TERMS_PER_TERM = 24;
const MIN_AFFINITY = 0.02;
/** A match with more combinations of terms is a pair of hubs, and is skipped as unrepresentative. */
const MAX_TERM_COMBINATIONS = 1000;
/** Subtracted from each count, because one co-occurrence may come from the very pair that is being scored. */
const LEAVE_ONE_OUT_COUNT = 1;

export function computeTermCooccurrence(
  { left, right, termCount }: EntityTermSets,
  probabilities: MatchProbabilities,
): TermCooccurrence {
  const termPairs = createPairInterner();
  const counts: number[] = [];
  const leftFrequencies = new Int32Array(termCount).fill(1);
  const rightFrequencies = new Int32Array(termCount).fill(1);
  for (const [leftEntity, rightEntity] of sampleProbablePairs(probabilities, MAX_TRAINING_PAIRS)) {
    const from = right.start[rightEntity];
    const to = right.start[rightEntity + 1];
    if ((left.start[leftEntity + 1] - left.start[leftEntity]) * (to - from) > MAX_TERM_COMBINATIONS) continue;
    for (let rightIndex = from; rightIndex < to; rightIndex++) rightFrequencies[right.term[rightIndex]]++;
    for (let leftIndex = left.start[leftEntity]; leftIndex < left.start[leftEntity + 1]; leftIndex++) {
      leftFrequencies[left.term[leftIndex]]++;
      for (let rightIndex = from; rightIndex < to; rightIndex++) {
        const pair = internPair(termPairs, left.term[leftIndex], right.term[rightIndex]);
        if (pair < counts.length) counts[pair]++;
        else counts.push(1);
      }
    }
  }

  const { first: leftTerms, second: rightTerms, size: pairCount } = termPairs;
  const cosines = new Float32Array(pairCount);
  // By term pair: its left term, or -1 to drop it.
  const groupKeys = new Int32Array(pairCount);
  for (let pair = 0; pair < pairCount; pair++) {
    const norm = Math.sqrt(leftFrequencies[leftTerms[pair]] * rightFrequencies[rightTerms[pair]]);
    cosines[pair] = (counts[pair] - LEAVE_ONE_OUT_COUNT) / norm;
    groupKeys[pair] = cosines[pair] > MIN_AFFINITY ? leftTerms[pair] : -1;
  }
  const byLeftTerm = groupByKey(groupKeys, termCount);
  const start = allocateSharedInts(termCount + 1);
  const rightTerm = allocateSharedInts(byLeftTerm.items.length);
  const support = allocateSharedInts(byLeftTerm.items.length);
  const affinity = allocateSharedFloats(byLeftTerm.items.length);
  for (let term = 0, keptCount = 0; term < termCount; start[++term] = keptCount) {
    if (byLeftTerm.start[term] === byLeftTerm.start[term + 1]) continue;
    const pairs = [...byLeftTerm.items.subarray(byLeftTerm.start[term], byLeftTerm.start[term + 1])];
    for (const pair of pairs.sort((a, b) => cosines[b] - cosines[a]).slice(0, MAX_RIGHT_TERMS_PER_TERM)) {
      rightTerm[keptCount] = rightTerms[pair];
      support[keptCount] = counts[pair];
      affinity[keptCount++] = cosines[pair];
    }
  }
  return { start, rightTerm, affinity, support };
}
