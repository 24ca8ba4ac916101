import { groupByKey } from '../../../../graph/collections/typed-arrays.js';
import { findPairIndex } from '../../../pairs/pair-table.js';
import type { RecordPairs } from '../../../records/record-pairs.js';
import type { PreviousRun } from '../../method.js';

/** A probability counts as unchanged within `ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * p * (1 - p)`. */
const ABSOLUTE_TOLERANCE = 0.01;
const RELATIVE_TOLERANCE = 0.4;

/**
 * Gives each row that is nearly unchanged its previous pairs and probabilities, in `probability` and `isExcluded`, so
 * that the stored result changes only where it must.
 */
export function reusePreviousRows(
  pairs: RecordPairs,
  probability: Float64Array,
  isExcluded: Uint8Array,
  { pairs: previous, changed }: Omit<PreviousRun, 'state'>,
  threshold: number,
): void {
  const { start, items } = groupByKey(previous.left, pairs.recordCounts.left);
  const isNear = (p: number, previousP: number): boolean =>
    p > threshold === previousP > threshold &&
    Math.abs(p - previousP) <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * previousP * (1 - previousP);
  for (let record = 0; record < pairs.recordCounts.left; record++) {
    if (changed.left[record] || start[record] === start[record + 1]) continue;
    const previousByPair = new Map<number, number>();
    let isUnchanged = true;
    for (const item of items.subarray(start[record], start[record + 1])) {
      const pair = findPairIndex(pairs, record, previous.right[item]);
      const previousP = previous.probability[item];
      // A pair that was labelled has probability 1.
      isUnchanged &&= pair < 0 ? isNear(0, previousP) : !isExcluded[pair] && previousP < 1;
      previousByPair.set(pair, previousP);
    }
    const [from, to] = [pairs.start[record], pairs.start[record + 1]];
    for (let pair = from; pair < to; pair++) isUnchanged &&= isNear(probability[pair], previousByPair.get(pair) ?? 0);
    for (let pair = from; pair < to && isUnchanged; pair++) {
      probability[pair] = previousByPair.get(pair) ?? probability[pair];
      if (!previousByPair.has(pair) && !changed.right[pairs.right[pair]]) isExcluded[pair] = 1;
    }
  }
}
