import { InputError } from '../../../common/errors.js';
import type { Random } from '../../../compute/numeric/random.js';
import { countEdges } from '../../../graph/adjacency.js';
import { DEGREE_BUCKET_COUNT, getDegreeBucket } from '../../assignment/unmatched-rate.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import { listAnchorPairs } from '../../task/anchors.js';
import { selectUnambiguousPairs } from '../../task/labels.js';
import type { LinkageTask } from '../../task/linkage-task.js';

const MIN_SEED_COUNT = 10;
const HOLD_OUT_FRACTION = 0.15;
const MIN_HELD_OUT_COUNT = 5;
const MAX_HELD_OUT_COUNT = 500;

/**
 * Samples the seeds to calibrate on. They should be as hard to match as the unlabelled entities, but seeds tend to have
 * a higher degree. So each seed is weighted by the number of unlabelled entities per seed in its degree bucket.
 */
export function sampleHeldOutSeeds(
  { sources, cardinality, labels, options }: LinkageTask,
  random: Random,
): EntityPair[] {
  const labelledPairs = [labels.seeds, labels.confirmed, labels.sameIdentifier].flat(1);
  // Shared IRIs are mostly vocabulary terms, so they are used only if there are too few other pairs.
  const seeds = selectUnambiguousPairs(
    labelledPairs.length < MIN_SEED_COUNT ? [...labelledPairs, ...labels.sameIri] : labelledPairs,
    cardinality,
  );
  if (seeds.length < MIN_SEED_COUNT) {
    const reason = `${options.method} learns from seeds: it needs at least ${MIN_SEED_COUNT}, and has ${seeds.length}`;
    const qualifier = seeds.length < labelledPairs.length ? ' whose entities occur in no other seed' : '';
    throw new InputError(`${reason}${qualifier}. soft-pcg needs none`);
  }
  const getBucket = (leftIndex: number): number => getDegreeBucket(countEdges(sources.left.adjacency, leftIndex));
  const [unlabelledCounts, seedCounts] = [0, 1].map(() => new Float64Array(DEGREE_BUCKET_COUNT));
  const labelledEntities = new Set(listAnchorPairs([], labels).map(([leftIndex]) => leftIndex));
  sources.left.isOutOfScope.forEach((isOutOfScope, leftIndex) => {
    if (!isOutOfScope && !labelledEntities.has(leftIndex)) unlabelledCounts[getBucket(leftIndex)]++;
  });
  for (const [leftIndex] of seeds) seedCounts[getBucket(leftIndex)]++;

  // Weighted sampling without replacement: take the smallest of exponential variates whose rates are the weights.
  const sampleSortKey = ([leftIndex]: EntityPair): number =>
    (-Math.log(1 - random.next()) * seedCounts[getBucket(leftIndex)]) / (1 + unlabelledCounts[getBucket(leftIndex)]);
  return seeds
    .map((seed) => ({ seed, sortKey: sampleSortKey(seed) }))
    .sort((a, b) => a.sortKey - b.sortKey)
    .slice(0, Math.min(MAX_HELD_OUT_COUNT, Math.max(MIN_HELD_OUT_COUNT, Math.round(HOLD_OUT_FRACTION * seeds.length))))
    .map(({ seed }) => seed);
}
