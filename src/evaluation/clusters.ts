import { InputError, withErrorPrefix } from '../common/errors.js';
import { groupBy } from '../common/group-by.js';
import { type ClusterAssignment, describeRecord } from '../graph/model/record-reference.js';
import { deduplicateAssignments, RecordLookup } from '../graph/record-lookup.js';

export interface EvaluateClustersOptions {
  /** The predicted cluster of each record, such as `resolution.listMemberships()`. */
  readonly clusters: Iterable<ClusterAssignment>;
  /** The true cluster of each record that is to be scored. `source` is needed only where sources share an id. */
  readonly gold: Iterable<ClusterAssignment>;
}

export interface ClusterMetrics {
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
}

export interface ClusterEvaluation {
  /** The number of records in `gold`. */
  readonly recordCount: number;
  /** Records of `gold` that `clusters` lacks. Each counts as a singleton. */
  readonly missingCount: number;
  /** Records of `clusters` that `gold` lacks. They are not scored. */
  readonly unscoredCount: number;
  readonly goldClusterCount: number;
  readonly predictedClusterCount: number;
  /** Over the pairs of records that share a cluster. A metric whose denominator has no pairs is 1. */
  readonly pairwise: ClusterMetrics;
  /** The mean over records of the overlap between a record's predicted and true clusters (Bagga and Baldwin, 1998). */
  readonly bCubed: ClusterMetrics;
}

/** Evaluates a clustering against the true one, in linear time. Cluster ids are compared only within each list. */
export function evaluateClusters(options: EvaluateClustersOptions): ClusterEvaluation {
  const [clusters, gold] = (['clusters', 'gold'] as const).map((name) =>
    withErrorPrefix(name, () => deduplicateAssignments([...options[name]])),
  );
  if (gold.length === 0) throw new InputError('gold has no records');
  const indexes = withErrorPrefix('gold', () => findPredictedIndexes(gold, clusters));
  const missingCount = indexes.filter((index) => index === undefined).length;
  if (missingCount === gold.length)
    throw new InputError(`clusters has none of the records of gold, such as ${describeRecord(gold[0])}`);

  // The key of a missing record is a number, and so equals no cluster id.
  const predictedKeys = indexes.map((index, record) => (index === undefined ? record : clusters[index].cluster));
  const predictedClusters = groupBy(gold.keys(), (record) => predictedKeys[record]);
  const goldClusters = groupBy(gold.keys(), (record) => gold[record].cluster);
  const precision = measureOverlap(predictedClusters.values(), (record) => gold[record].cluster);
  const recall = measureOverlap(goldClusters.values(), (record) => predictedKeys[record]);
  return {
    recordCount: gold.length,
    missingCount,
    unscoredCount: clusters.length - (gold.length - missingCount),
    goldClusterCount: goldClusters.size,
    predictedClusterCount: predictedClusters.size,
    pairwise: addF1(precision.pairwise, recall.pairwise),
    bCubed: addF1(precision.bCubed, recall.bCubed),
  };
}

/** Returns the index in `clusters` of each record of `gold`. Sources are compared only if both lists have them. */
function findPredictedIndexes(
  gold: readonly ClusterAssignment[],
  clusters: readonly ClusterAssignment[],
): (number | undefined)[] {
  const lookup = new RecordLookup(clusters);
  const { sourceNames } = lookup;
  if (sourceNames.length === 0) {
    if (new Set(gold.map(({ id }) => id)).size === gold.length) return gold.map(({ id }) => lookup.findIndex({ id }));
    throw new InputError('several of its sources have the same id, so clusters needs a source column too');
  }
  return gold.map((record) => {
    if (record.source === undefined || sourceNames.includes(record.source)) return lookup.findIndex(record);
    throw new InputError(`clusters has no source ${record.source}. Its sources are: ${sourceNames.join(', ')}`);
  });
}

/** Returns the precision of `clusters` against the clustering `getOtherKey`, which equals the latter's recall. */
function measureOverlap(
  clusters: Iterable<readonly number[]>,
  getOtherKey: (record: number) => string | number,
): { pairwise: number; bCubed: number } {
  let [recordCount, pairCount, sharedPairCount, overlapSum] = [0, 0, 0, 0];
  for (const members of clusters) {
    recordCount += members.length;
    pairCount += countPairs(members.length);
    for (const { length } of groupBy(members, getOtherKey).values()) {
      sharedPairCount += countPairs(length);
      overlapSum += length ** 2 / members.length;
    }
  }
  return { pairwise: pairCount === 0 ? 1 : sharedPairCount / pairCount, bCubed: overlapSum / recordCount };
}

function countPairs(recordCount: number): number {
  return (recordCount * (recordCount - 1)) / 2;
}

function addF1(precision: number, recall: number): ClusterMetrics {
  return { precision, recall, f1: precision + recall === 0 ? 0 : (2 * precision * recall) / (precision + recall) };
}
