import { InputError } from '../../common/errors.js';
import { expandRowIndexes, gather, groupByKey } from '../../graph/collections/typed-arrays.js';
import { SIDES } from '../../graph/model/side.js';
import { selectBestPairs } from '../../linkage/assignment/match-selection.js';
import { NODE_PROBABILITY_THRESHOLD } from '../../linkage/assignment/pcg-nodes.js';
import { isCertain, ORIGINS } from '../../linkage/assignment/ranking.js';
import { findPairIndex } from '../../linkage/pairs/pair-table.js';
import { MIN_EXACT_THRESHOLD } from '../../linkage/resolution/select-links.js';
import { type Cardinality, getCardinalityPolicy } from '../../linkage/task/cardinality.js';
import type { AlignmentScope } from '../model/alignment.js';
import type { Scores } from '../model/scores.js';
import type { RunResults } from './pair-projection.js';

/** Returns the lowest threshold for which a run stores every pair that matters. */
export function getMinThreshold({ isResolving }: Pick<AlignmentScope, 'isResolving'>): number {
  return isResolving ? MIN_EXACT_THRESHOLD : NODE_PROBABILITY_THRESHOLD;
}

/** Throws an `InputError` unless `threshold` can replace `runThreshold`, the one that the run was started with. */
export function validateThreshold(threshold: number, runThreshold: number | undefined, scope: AlignmentScope): void {
  const minThreshold = getMinThreshold(scope);
  if (threshold === runThreshold || (threshold >= minThreshold && threshold < 1)) return;
  const remedy = threshold > 0 && threshold < minThreshold ? '. A lower one needs a new run' : '';
  throw new InputError(`threshold must be at least ${minThreshold} and below 1, not ${threshold}${remedy}`);
}

/**
 * Returns the results that the run would have had with `threshold`.
 * @param initialCardinality Applies if the run stored no cardinality.
 */
export function adjustThreshold(results: RunResults, threshold: number, initialCardinality: Cardinality): RunResults {
  if (threshold === results.threshold) return results;
  // The links of a resolving alignment follow from its clusters, which the projection computes.
  if (results.constraints) return { ...results, threshold };
  const { pairTable, cardinality = initialCardinality } = results;
  const match = reselectMatches(pairTable.scores, cardinality, threshold, pairTable.rankedCount);
  return { ...results, threshold, pairTable: pairTable.withMatches(match) };
}

/**
 * Returns the `match` column of a two-graph run for `threshold`. Certain pairs stay matches, and suspect seeds never
 * become any.
 * @param rankedCount The number of leading rows that are ranked pairs.
 */
export function reselectMatches(
  scores: Scores,
  cardinality: Cardinality,
  threshold: number,
  rankedCount = scores.match.length,
): Uint8Array {
  const { leftId, rightId, probability, origin } = scores;
  const policy = getCardinalityPolicy(cardinality);
  const [leftCount, rightCount] = [leftId, rightId].map((ids) => 1 + ids.reduce((max, id) => Math.max(max, id), 0));
  const isAnchored = { left: new Uint8Array(leftCount), right: new Uint8Array(rightCount) };
  const match = new Uint8Array(leftId.length);
  // `groupByKey` omits the rows whose key is negative.
  const candidateKeys = leftId.slice(0, rankedCount);
  for (let row = 0; row < rankedCount; row++) {
    if (!isCertain({ origin: ORIGINS[origin[row]] })) continue;
    match[row] = 1;
    candidateKeys[row] = -1;
    for (const side of SIDES) isAnchored[side][scores[`${side}Id`][row]] = Number(policy.isUnique(side));
  }

  const { start, items: rows } = groupByKey(candidateKeys, leftCount);
  const right = gather(rightId, rows);
  const matches = selectBestPairs(
    { start, right, probability: Float64Array.from(rows, (row) => probability[row]) },
    { threshold, policy, rightCount },
    (leftEntity, rightEntity) => !isAnchored.left[leftEntity] && !isAnchored.right[rightEntity],
  );
  expandRowIndexes(start).forEach((leftEntity, pair) => {
    const isPredicted = ORIGINS[origin[rows[pair]]] === 'predicted';
    if (isPredicted && findPairIndex(matches, leftEntity, right[pair]) >= 0) match[rows[pair]] = 1;
  });
  return match;
}
