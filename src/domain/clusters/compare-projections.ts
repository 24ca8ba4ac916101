import { getOrCreate } from '../../common/memoize.js';
import { compareRows } from '../../graph/changes.js';
import { filterIndexes, gather } from '../../graph/collections/typed-arrays.js';
import type { PairProjection } from '../decisions/pair-projection.js';
import { type Cluster, haveSameMembers } from '../model/cluster.js';
import type { Partition } from '../model/partition.js';
import { getPartition } from './partition.js';

/** Two projections of one alignment, on the same graph versions. */
export interface ProjectionPair {
  readonly current: PairProjection;
  readonly candidate: PairProjection;
}

export interface LinkComparison {
  /** The indexes in `candidate` of the links that only it has, in ascending order. */
  readonly gained: Int32Array;
  /** The indexes in `current` of the links that only it has, in ascending order. */
  readonly lost: Int32Array;
  readonly unchangedCount: number;
}

export const CLUSTER_DIFFERENCE_KINDS = ['merged', 'split', 'regrouped'] as const;
export type ClusterDifferenceKind = (typeof CLUSTER_DIFFERENCE_KINDS)[number];

/** A minimal set of records that two partitions cluster differently. Both lists have the largest cluster first. */
export interface ClusterDifference {
  readonly kind: ClusterDifferenceKind;
  readonly recordCount: number;
  readonly before: readonly Cluster[];
  readonly after: readonly Cluster[];
}

export interface PartitionComparison {
  /** By descending `recordCount`. */
  readonly differences: readonly ClusterDifference[];
  /** The number of clusters of two or more records that both partitions have. */
  readonly unchangedCount: number;
}

export const getLinkComparison = cacheUntilNextDecision(compareLinks);
export const getPartitionComparison = cacheUntilNextDecision(({ current, candidate }) =>
  comparePartitions(getPartition(current), getPartition(candidate)),
);

function compareLinks({ current, candidate }: ProjectionPair): LinkComparison {
  const [before, after] = [current, candidate].map((projection) => {
    const indexes = filterIndexes(projection.pairCount, (pairIndex) => projection.getPairState(pairIndex).isLink);
    const leftIds = indexes.map((pairIndex) => projection.getPairIds(pairIndex).leftId);
    const rightIds = indexes.map((pairIndex) => projection.getPairIds(pairIndex).rightId);
    return { indexes, columns: [leftIds, rightIds] };
  });
  const { removed, added } = compareRows(before.columns, after.columns);
  return {
    gained: gather(after.indexes, added).sort(),
    lost: gather(before.indexes, removed).sort(),
    unchangedCount: before.indexes.length - removed.length,
  };
}

export function comparePartitions(before: Partition, after: Partition): PartitionComparison {
  const differences: ClusterDifference[] = [];
  const visitedIds = new Set<number>();
  let unchangedCount = 0;
  for (const partition of [before, after]) {
    for (const { members } of partition.listClusters()) {
      const [firstId] = members;
      if (visitedIds.has(firstId)) continue;
      if (haveSameMembers(before.getCluster(firstId).members, after.getCluster(firstId).members)) {
        visitedIds.add(firstId);
        unchangedCount++;
      } else differences.push(findDifference(before, after, firstId, visitedIds));
    }
  }
  const getTiebreaker = (difference: ClusterDifference): number => difference.before[0].members[0];
  differences.sort((a, b) => b.recordCount - a.recordCount || getTiebreaker(a) - getTiebreaker(b));
  return { differences, unchangedCount };
}

/** Collects the clusters that are connected to `startId` by shared members, and adds their members to `visitedIds`. */
function findDifference(
  beforePartition: Partition,
  afterPartition: Partition,
  startId: number,
  visitedIds: Set<number>,
): ClusterDifference {
  const partitions = [beforePartition, afterPartition];
  const clustersByFirstId = partitions.map(() => new Map<number, Cluster>());
  // Breadth-first search: iteration over a set includes the values that are added meanwhile.
  const recordIds = new Set([startId]);
  for (const recordId of recordIds) {
    visitedIds.add(recordId);
    partitions.forEach((partition, index) => {
      const cluster = partition.getCluster(recordId);
      if (clustersByFirstId[index].has(cluster.members[0])) return;
      clustersByFirstId[index].set(cluster.members[0], cluster);
      for (const memberId of cluster.members) recordIds.add(memberId);
    });
  }
  const [before, after] = clustersByFirstId.map((clusters) =>
    [...clusters.values()].sort((a, b) => b.members.length - a.members.length || a.members[0] - b.members[0]),
  );
  const kind = after.length === 1 ? 'merged' : before.length === 1 ? 'split' : 'regrouped';
  return { kind, recordCount: recordIds.size, before, after };
}

/** Memoizes `compare`, so that each further page of a comparison needs no scan. It retains neither projection. */
function cacheUntilNextDecision<Result>(
  compare: (projections: ProjectionPair) => Result,
): (projections: ProjectionPair) => Result {
  const cache = new WeakMap<PairProjection, WeakMap<PairProjection, { version: string; result: Result }>>();
  return ({ current, candidate }) => {
    const entries = getOrCreate(cache, current, () => new WeakMap());
    const version = `${current.decisionLog.count} ${candidate.decisionLog.count}`;
    let entry = entries.get(candidate);
    if (entry?.version !== version)
      entries.set(candidate, (entry = { version, result: compare({ current, candidate }) }));
    return entry.result;
  };
}
