import { getOrCreate } from '../../common/memoize.js';
import { isSeed } from '../../graph/model/labels.js';
import type { PairProjection } from '../decisions/pair-projection.js';
import { type Cluster, getWeakestMembership } from '../model/cluster.js';
import type { Partition } from '../model/partition.js';
import { decodeRecordId, generateRecordIds } from '../model/record-id.js';
import { compareSortKeys, type SortKey } from '../review/sort-key.js';
import { getPartition } from './partition.js';
import { isDeletedRecord, listEffectiveDecisions } from './record-pairs.js';

export const CLUSTER_ORDERS = [
  'largest-first',
  'smallest-first',
  'least-probable-first',
  'most-probable-first',
] as const;
export type ClusterOrder = (typeof CLUSTER_ORDERS)[number];

/** A cluster must satisfy each condition that is not null. The probability is that of its weakest membership. */
export interface ClusterFilter {
  readonly minSize?: number | null;
  readonly maxSize?: number | null;
  /** The cluster has a member of each of these graphs of the alignment. */
  readonly graphIndexes?: readonly number[];
  readonly minProbability?: number | null;
  readonly maxProbability?: number | null;
  readonly hasConflict?: boolean | null;
  readonly hasWeakBridge?: boolean | null;
  readonly reviewed?: boolean | null;
}

export interface ClusterCounts {
  readonly total: number;
  readonly singletons: number;
  readonly records: number;
  readonly maxSize: number;
  readonly withConflicts: number;
  readonly withWeakBridges: number;
}

const SCORE_FUNCTIONS: Record<ClusterOrder, (cluster: Cluster) => number> = {
  'largest-first': ({ members }) => members.length,
  'smallest-first': ({ members }) => -members.length,
  'least-probable-first': (cluster) => -getWeakestMembership(cluster),
  'most-probable-first': getWeakestMembership,
};

/** The list that was last requested of each partition, so that its next page needs no scan. */
const lastLists = new WeakMap<Partition, { readonly requestKey: string; readonly sortKeys: readonly SortKey[] }>();

/**
 * Returns the sorted keys of the clusters that satisfy `filter`. The tiebreaker of a key is the first member.
 * @param entityIdCounts By graph index: the exclusive upper bound of its entity ids.
 */
export function listClusterKeys(
  projection: PairProjection,
  entityIdCounts: readonly number[],
  filter: ClusterFilter,
  order: ClusterOrder,
): readonly SortKey[] {
  const partition = getPartition(projection);
  const requestKey = JSON.stringify([projection.decisionLog.count, filter, order]);
  const lastList = lastLists.get(partition);
  if (lastList?.requestKey === requestKey) return lastList.sortKeys;
  const clusters = (filter.minSize ?? 1) > 1 ? partition.listClusters() : listAllClusters(projection, entityIdCounts);
  const sortKeys = selectClusterKeys(projection, clusters, filter, SCORE_FUNCTIONS[order]);
  lastLists.set(partition, { requestKey, sortKeys });
  return sortKeys;
}

/**
 * Like `listClusterKeys`, for the clusters of `recordIds` only.
 * @param order Default: the order of each cluster's first occurrence in `recordIds`.
 */
export function listRecordClusterKeys(
  projection: PairProjection,
  recordIds: readonly number[],
  filter: ClusterFilter,
  order: ClusterOrder | undefined,
): readonly SortKey[] {
  const partition = getPartition(projection);
  const ranks = new Map<Cluster, number>();
  for (const recordId of recordIds)
    if (!isDeletedRecord(projection, recordId)) getOrCreate(ranks, partition.getCluster(recordId), () => ranks.size);
  const getScore = order ? SCORE_FUNCTIONS[order] : (cluster: Cluster): number => -(ranks.get(cluster) ?? 0);
  return selectClusterKeys(projection, ranks.keys(), filter, getScore);
}

/** @param recordCount The number of the alignment's records that are not deleted. */
export function countClusters(projection: PairProjection, recordCount: number): ClusterCounts {
  const counts = { total: recordCount, singletons: recordCount, maxSize: Math.min(1, recordCount) };
  let [withConflicts, withWeakBridges] = [0, 0];
  for (const { members, conflicts, weakBridges } of getPartition(projection).listClusters(1)) {
    counts.total -= members.length - 1;
    if (members.length > 1) counts.singletons -= members.length;
    counts.maxSize = Math.max(counts.maxSize, members.length);
    if (conflicts.length > 0) withConflicts++;
    if (weakBridges.length > 0) withWeakBridges++;
  }
  return { ...counts, records: recordCount, withConflicts, withWeakBridges };
}

/** Whether a curator's decision other than UNSURE is in effect for one of `members`. */
export function isReviewed(projection: PairProjection, members: readonly number[]): boolean {
  return members.some((recordId) =>
    listEffectiveDecisions(projection, recordId).some((decision) => !isSeed(decision) && decision.verdict !== 'UNSURE'),
  );
}

/** Returns the indexes of the graphs that have one of `members`, in ascending order. */
export function listGraphIndexes(members: readonly number[]): number[] {
  return [...new Set(members.map((recordId) => decodeRecordId(recordId).graphIndex))].sort((a, b) => a - b);
}

function* listAllClusters(projection: PairProjection, entityIdCounts: readonly number[]): Generator<Cluster> {
  const partition = getPartition(projection);
  for (const recordId of generateRecordIds(entityIdCounts)) {
    const cluster = partition.getCluster(recordId);
    if (cluster.members[0] === recordId && !isDeletedRecord(projection, recordId)) yield cluster;
  }
}

function selectClusterKeys(
  projection: PairProjection,
  clusters: Iterable<Cluster>,
  filter: ClusterFilter,
  getScore: (cluster: Cluster) => number,
): SortKey[] {
  const sortKeys: SortKey[] = [];
  for (const cluster of clusters) {
    if (satisfiesFilter(projection, cluster, filter))
      sortKeys.push({ score: getScore(cluster), tiebreaker: cluster.members[0] });
  }
  return sortKeys.sort(compareSortKeys);
}

function satisfiesFilter(projection: PairProjection, cluster: Cluster, filter: ClusterFilter): boolean {
  const { members, conflicts, weakBridges } = cluster;
  const { hasConflict, hasWeakBridge, reviewed, graphIndexes = [] } = filter;
  const probability = getWeakestMembership(cluster);
  return (
    members.length >= (filter.minSize ?? 1) &&
    members.length <= (filter.maxSize ?? Infinity) &&
    probability >= (filter.minProbability ?? -Infinity) &&
    probability <= (filter.maxProbability ?? Infinity) &&
    (hasConflict == null || hasConflict === conflicts.length > 0) &&
    (hasWeakBridge == null || hasWeakBridge === weakBridges.length > 0) &&
    graphIndexes.every((index) => members.some((recordId) => decodeRecordId(recordId).graphIndex === index)) &&
    (reviewed == null || reviewed === isReviewed(projection, members))
  );
}
