import { gather, groupByKey } from '../../graph/collections/typed-arrays.js';
import type { Side } from '../../graph/model/side.js';
import type { RankedCandidates } from '../pairs/pair-table.js';
import { type Cardinality, getCardinalityPolicy } from '../task/cardinality.js';
import type { RecordPairs } from './record-pairs.js';

// The scorer gives each pair a marginal probability that already accounts for its competitors. These functions make
// those probabilities obey a cardinality and labels exactly.

/** A longer row is sorted first, which leaves the insertion sort no work. */
const MAX_INSERTION_SORT_LENGTH = 32;
const BISECTION_STEP_COUNT = 30;
/** Probabilities that were limited before are left as they are, despite rounding. */
const SUM_TOLERANCE = 1e-9;

/**
 * Returns `probability` with the sum of each record on a unique side limited to 1.
 * @param isExcluded By pair: 1 to give it probability 0.
 */
export function constrainProbabilities(
  pairs: RecordPairs,
  probability: Float64Array,
  isExcluded: Uint8Array,
  cardinality: Cardinality,
): Float64Array {
  const constrained = probability.map((p, pair) => (isExcluded[pair] ? 0 : p));
  for (const side of getCardinalityPolicy(cardinality).uniqueSides) limitSums(pairs, side, constrained);
  return constrained;
}

/** Copies the pairs that are not excluded, with each row in a stable order of descending probability. */
export function rankRecordPairs(
  pairs: RecordPairs,
  probability: Float64Array,
  isExcluded: Uint8Array,
): RankedCandidates {
  const { start, items } = groupByKey(
    pairs.left.map((record, pair) => (isExcluded[pair] ? -1 : record)),
    pairs.recordCounts.left,
  );
  for (let record = 0; record + 1 < start.length; record++) {
    if (start[record + 1] - start[record] > MAX_INSERTION_SORT_LENGTH)
      items.subarray(start[record], start[record + 1]).sort((a, b) => probability[b] - probability[a] || a - b);
    for (let next = start[record] + 1; next < start[record + 1]; next++) {
      const pair = items[next];
      let index = next;
      for (; index > start[record] && probability[items[index - 1]] < probability[pair]; index--)
        items[index] = items[index - 1];
      items[index] = pair;
    }
  }
  return {
    start,
    right: gather(pairs.right, items),
    probability: new Float64Array(items.length).map((_, index) => probability[items[index]]),
  };
}

/** For each record of `side` whose pairs sum to more than 1, scales their odds by the factor that gives a sum of 1. */
function limitSums(pairs: RecordPairs, side: Side, probability: Float64Array): void {
  const { start, items } = groupByKey(pairs[side], pairs.recordCounts[side]);
  const scaleOdds = (p: number, factor: number): number => (p * factor) / (p * factor + 1 - p);
  const sumScaled = (record: number, factor: number): number => {
    let sum = 0;
    for (let index = start[record]; index < start[record + 1]; index++)
      sum += scaleOdds(probability[items[index]], factor);
    return sum;
  };
  for (let record = 0; record + 1 < start.length; record++) {
    if (sumScaled(record, 1) <= 1 + SUM_TOLERANCE) continue;
    let [low, high] = [-BISECTION_STEP_COUNT, 0];
    for (let step = 0; step < BISECTION_STEP_COUNT; step++) {
      const middle = (low + high) / 2;
      if (sumScaled(record, Math.exp(middle)) > 1) high = middle;
      else low = middle;
    }
    for (let index = start[record]; index < start[record + 1]; index++)
      probability[items[index]] = scaleOdds(probability[items[index]], Math.exp(low));
  }
}
