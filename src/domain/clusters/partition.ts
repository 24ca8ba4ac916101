import { getOrCreate } from '../../common/memoize.js';
import { SIDES } from '../../graph/model/side.js';
import type { PairProjection, ProjectionChange } from '../decisions/pair-projection.js';
import type { Cluster } from '../model/cluster.js';
import { type Decision, getEntityId } from '../model/decision.js';
import { Partition } from '../model/partition.js';
import { getSideRecordId } from '../model/record-id.js';
import { clusterLinkedRecords } from './link-clusters.js';
import { getPairRecords } from './record-pairs.js';

/** A snapshot of one cluster, with the projection that its pair indexes refer to. */
export interface ClusterView {
  readonly projection: PairProjection;
  readonly cluster: Cluster;
}

const twoGraphPartitions = new WeakMap<PairProjection, Partition>();

/**
 * Returns the partition of `projection`, which follows its changes. That of a two-graph alignment is built on first
 * use.
 */
export function getPartition(projection: PairProjection): Partition {
  return projection.partition ?? getOrCreate(twoGraphPartitions, projection, () => buildTwoGraphPartition(projection));
}

export function getClusterView(projection: PairProjection, recordId: number): ClusterView {
  return { projection, cluster: getPartition(projection).getCluster(recordId) };
}

/**
 * Returns a partition with the clusters that `recordIds` would be in after `decisions`. `projection` is not modified.
 * @param decisions Numbered consecutively from the count of the projection's log.
 */
export async function previewClusters(
  projection: PairProjection,
  decisions: readonly Decision[],
  recordIds: readonly number[],
): Promise<Partition> {
  const change = await projection.previewDecisions(decisions);
  const { partition } = projection;
  if (partition) {
    const previous = new Set(recordIds.map((recordId) => partition.getCluster(recordId)));
    return new Partition([...previous, ...(change.clusters ?? [])], 0);
  }
  const clone = projection.clone();
  clone.applyChange(change);
  return new Partition(clusterLinkedRecords(clone, recordIds), 0);
}

function buildTwoGraphPartition(projection: PairProjection): Partition {
  const { decisionLog, pairCount } = projection;
  function* listPairedRecords(): Generator<number> {
    for (let pairIndex = 0; pairIndex < pairCount; pairIndex++)
      yield* getPairRecords(projection, projection.getPairIds(pairIndex));
  }
  const partition = new Partition(clusterLinkedRecords(projection, listPairedRecords()), decisionLog.count);
  projection.addChangeListener((change) => {
    const clusters = clusterLinkedRecords(projection, listAffectedRecords(projection, change));
    partition.replaceClusters(clusters, decisionLog.count);
  });
  return partition;
}

function* listAffectedRecords(
  projection: PairProjection,
  { decisions, pairStates }: ProjectionChange,
): Generator<number> {
  for (const pairIndex of pairStates.keys()) yield* getPairRecords(projection, projection.getPairIds(pairIndex));
  for (const decision of decisions) {
    for (const side of SIDES) {
      const entityId = getEntityId(side, decision);
      if (entityId !== null) yield getSideRecordId(projection.alignment, side, entityId);
    }
  }
}
