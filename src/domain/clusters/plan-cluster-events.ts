import { groupBy } from '../../common/group-by.js';
import type { PairProjection } from '../decisions/pair-projection.js';
import { type ClusterEvent, type ClusterEventKind, NO_CLUSTER } from '../model/cluster-event.js';
import { generateRecordIds } from '../model/record-id.js';
import type { Cluster } from '../model/cluster.js';
import type { ClusterRegistry } from './cluster-registry.js';
import { getPartition } from './partition.js';
import { isDeletedRecord } from './record-pairs.js';

/** The state that a registry is to reach. */
export interface RegistryTarget {
  readonly partition: { getCluster(recordId: number): Pick<Cluster, 'members'> };
  /** The records to compare. They include all members of each cluster that differs, in the registry or the partition. */
  readonly recordIds: Iterable<number>;
  readonly isDeleted: (recordId: number) => boolean;
  /** Whether an undo caused the difference. A reverted merge then restores both ids, whichever part is larger. */
  readonly isUndo: boolean;
  /** An earlier state of the registry. A changed cluster that has the same members as then gets back its id of then. */
  readonly baseline?: ClusterRegistry;
}

type Members = readonly number[];
type Transfer = Omit<ClusterEvent, 'kind'>;

/**
 * Returns the current state of `projection` as a target.
 * @param entityIdCounts By graph index: the exclusive upper bound of its entity ids.
 * @param registeredCount The decision count of the registered partition, if that had the results of `projection`. Then
 * only the records that later decisions touched are compared.
 */
export function createRegistryTarget(
  projection: PairProjection,
  entityIdCounts: readonly number[],
  registeredCount?: number,
): RegistryTarget {
  const { decisionLog } = projection;
  const partition = getPartition(projection);
  const touchedRecordIds = registeredCount === undefined ? undefined : partition.getTouchedRecords(registeredCount);
  const newDecisions = decisionLog.getRange(registeredCount ?? decisionLog.count, decisionLog.count);
  return {
    partition,
    recordIds: touchedRecordIds ?? generateRecordIds(entityIdCounts),
    isDeleted: (recordId) => isDeletedRecord(projection, recordId),
    isUndo: newDecisions.some(({ verdict }) => verdict === 'UNDO'),
  };
}

/** Returns the events that bring `registry` to `target`. `registry` is not modified. */
export function planClusterEvents(registry: ClusterRegistry, target: RegistryTarget): ClusterEvent[] {
  const { changedClusters, deletedRecordIds } = findDifferences(registry, target);
  const clusterNumbers = assignClusterNumbers(registry, changedClusters, target);
  const transfers = changedClusters.flatMap((members, index) =>
    listTransfers(registry, members, clusterNumbers[index]),
  );
  // An id redirects to the target of the transfer that empties its cluster, so the largest transfer comes last.
  const moves = transfers
    .filter(({ from }) => from !== NO_CLUSTER)
    .sort((a, b) => a.recordIds.length - b.recordIds.length || registry.getSize(a.to) - registry.getSize(b.to));
  const additions = transfers.filter(({ from }) => from === NO_CLUSTER);
  return classifyTransfers(registry, listTransfers(registry, deletedRecordIds, NO_CLUSTER).concat(moves, additions));
}

/** Returns the clusters that are not registered as they are, largest first, and the registered deleted records. */
function findDifferences(
  registry: ClusterRegistry,
  { partition, recordIds, isDeleted }: RegistryTarget,
): { changedClusters: Members[]; deletedRecordIds: number[] } {
  const [changedClusters, deletedRecordIds]: [Members[], number[]] = [[], []];
  for (const recordId of recordIds) {
    if (isDeleted(recordId)) {
      if (registry.getClusterNumber(recordId) !== NO_CLUSTER) deletedRecordIds.push(recordId);
      continue;
    }
    const { members } = partition.getCluster(recordId);
    if (members[0] !== recordId) continue;
    if (registry.findCluster(members) === undefined) changedClusters.push(members);
  }
  changedClusters.sort((a, b) => b.length - a.length || a[0] - b[0]);
  return { changedClusters, deletedRecordIds: deletedRecordIds.sort((a, b) => a - b) };
}

/**
 * Returns a number for each of `clusters`: that of the baseline, or else an inherited one, or else a retired one that
 * its members had, or else a new one. New numbers follow the order of `clusters`, so a large cluster keeps its id when
 * it takes in a smaller one of the same age.
 */
function assignClusterNumbers(
  registry: ClusterRegistry,
  clusters: readonly Members[],
  { isUndo, baseline }: RegistryTarget,
): number[] {
  const baselineNumbers = baseline ? findBaselineNumbers(registry, clusters, baseline) : new Map<Members, number>();
  const reservedNumbers = new Set(baselineNumbers.values());
  const otherClusters = clusters.filter((members) => !baselineNumbers.has(members));
  const otherNumbers = inheritClusterNumbers(registry, otherClusters, reservedNumbers);
  restoreMergedNumbers(registry, otherClusters, otherNumbers, isUndo);
  restoreDeletedNumbers(registry, otherClusters, otherNumbers);
  let { lastClusterNumber } = registry;
  let otherIndex = 0;
  return clusters.map((members) => {
    const baselineNumber = baselineNumbers.get(members);
    if (baselineNumber !== undefined) return baselineNumber;
    const clusterNumber = otherNumbers[otherIndex++];
    return clusterNumber === NO_CLUSTER || reservedNumbers.has(clusterNumber) ? ++lastClusterNumber : clusterNumber;
  });
}

/** Returns the number in `baseline` of each of `clusters` that it has, unless an unchanged cluster now has that number. */
function findBaselineNumbers(
  registry: ClusterRegistry,
  clusters: readonly Members[],
  baseline: ClusterRegistry,
): Map<Members, number> {
  const changedNumbers = new Set(clusters.flat().map((recordId) => registry.getClusterNumber(recordId)));
  const baselineNumbers = new Map<Members, number>();
  for (const members of clusters) {
    const clusterNumber = baseline.findCluster(members);
    if (clusterNumber !== undefined && (changedNumbers.has(clusterNumber) || registry.getSize(clusterNumber) === 0))
      baselineNumbers.set(members, clusterNumber);
  }
  return baselineNumbers;
}

/** Each id passes to its largest part. Returns the oldest id that each cluster receives, or `NO_CLUSTER`. */
function inheritClusterNumbers(
  registry: ClusterRegistry,
  clusters: readonly Members[],
  reservedNumbers: ReadonlySet<number>,
): number[] {
  const heirs = new Map<number, { index: number; count: number }>();
  clusters.forEach((members, index) => {
    for (const [from, { length }] of groupBy(members, (recordId) => registry.getClusterNumber(recordId)))
      if (from !== NO_CLUSTER && length > (heirs.get(from)?.count ?? 0)) heirs.set(from, { index, count: length });
  });
  for (const clusterNumber of reservedNumbers) heirs.delete(clusterNumber);
  const clusterNumbers = clusters.map(() => NO_CLUSTER);
  for (const [from, { index }] of heirs) clusterNumbers[index] = Math.min(clusterNumbers[index] || Infinity, from);
  return clusterNumbers;
}

/**
 * Gives a cluster the id that it had before it was merged. If it is the part that inherited the id of the merge, it
 * passes that id to the rest of the split cluster, after an undo or if the rest is as large.
 */
function restoreMergedNumbers(
  registry: ClusterRegistry,
  clusters: readonly Members[],
  clusterNumbers: number[],
  isUndo: boolean,
): void {
  const formerNumbers = clusters.map((members) => registry.findMergedCluster(members));
  /** By registered cluster number: the index of the largest part that has neither an inherited nor a former id. */
  const remainderIndexes = new Map<number, number>();
  for (let index = clusters.length - 1; index >= 0; index--) {
    if (clusterNumbers[index] === NO_CLUSTER && formerNumbers[index] === undefined)
      remainderIndexes.set(registry.getClusterNumber(clusters[index][0]), index);
  }
  formerNumbers.forEach((formerNumber, index) => {
    if (formerNumber === undefined) return;
    const inheritedNumber = clusterNumbers[index];
    if (inheritedNumber !== NO_CLUSTER) {
      const remainderIndex = remainderIndexes.get(inheritedNumber);
      if (remainderIndex === undefined) return;
      if (!isUndo && clusters[remainderIndex].length < clusters[index].length) return;
      clusterNumbers[remainderIndex] = inheritedNumber;
    }
    clusterNumbers[index] = formerNumber;
  });
}

/** Gives the id of a cluster whose members were all deleted to the largest cluster in which one of them reappears. */
function restoreDeletedNumbers(
  registry: ClusterRegistry,
  clusters: readonly Members[],
  clusterNumbers: number[],
): void {
  const restoredNumbers = new Set<number>();
  const isRestorable = (clusterNumber: number): boolean =>
    clusterNumber !== NO_CLUSTER &&
    registry.getSize(clusterNumber) === 0 &&
    registry.followRedirects(clusterNumber) === clusterNumber &&
    !restoredNumbers.has(clusterNumber);
  clusters.forEach((members, index) => {
    if (clusterNumbers[index] !== NO_CLUSTER) return;
    clusterNumbers[index] =
      members.map((recordId) => registry.getLastClusterNumber(recordId)).find(isRestorable) ?? NO_CLUSTER;
    restoredNumbers.add(clusterNumbers[index]);
  });
}

/** Returns a transfer to the cluster `to` from each other cluster that has some of `recordIds`. */
function listTransfers(registry: ClusterRegistry, recordIds: Members, to: number): Transfer[] {
  const groups = groupBy(recordIds, (recordId) => registry.getClusterNumber(recordId));
  return [...groups].flatMap(([from, group]) => (from === to ? [] : { from, to, recordIds: group }));
}

/** Names each transfer by its effect, after the transfers before it. */
function classifyTransfers(registry: ClusterRegistry, transfers: readonly Transfer[]): ClusterEvent[] {
  const sizes = new Map<number, number>();
  const getSize = (clusterNumber: number): number => sizes.get(clusterNumber) ?? registry.getSize(clusterNumber);
  const getKind = ({ from, to, recordIds }: Transfer): ClusterEventKind => {
    if (from === NO_CLUSTER) return getSize(to) === 0 ? 'created' : 'added';
    if (getSize(from) === recordIds.length) return to === NO_CLUSTER ? 'deleted' : 'merged';
    if (to === NO_CLUSTER) return 'removed';
    return getSize(to) === 0 ? 'split' : 'moved';
  };
  return transfers.map((transfer) => {
    const { from, to, recordIds } = transfer;
    const kind = getKind(transfer);
    sizes.set(from, getSize(from) - recordIds.length).set(to, getSize(to) + recordIds.length);
    return { kind, from, to, recordIds };
  });
}
