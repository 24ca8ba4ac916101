import type { Pair, PairProjection } from '../decisions/pair-projection.js';
import { clusterEntities, type EntityCluster } from '../fusion/cluster-entities.js';
import { type Cluster, NO_PAIRS } from '../model/cluster.js';
import type { EntityRef } from '../model/entity.js';
import { getRecordEntity, getRecordId, listRecordSides } from '../model/record-id.js';
import { getPairRecords, listRecordPairs } from './record-pairs.js';

/** Clusters the connected components of a two-graph alignment's links that have one of `recordIds`, as fusion does. */
export function clusterLinkedRecords(projection: PairProjection, recordIds: Iterable<number>): Cluster[] {
  const clusters: Cluster[] = [];
  const clusteredIds = new Set<number>();
  for (const startId of recordIds) {
    if (clusteredIds.has(startId)) continue;
    // Breadth-first search: iteration over a set includes the values that are added meanwhile.
    const component = new Set([startId]);
    const entities: EntityRef[] = [];
    const links: Pair[] = [];
    for (const recordId of component) {
      const [[side, entityId]] = listRecordSides(projection.alignment, recordId);
      clusteredIds.add(recordId);
      entities.push(getRecordEntity(projection.alignment, recordId));
      for (const link of projection.getLinks(side, entityId)) {
        for (const linkedId of getPairRecords(projection, link)) component.add(linkedId);
        if (side === 'left') links.push(link);
      }
    }
    for (const cluster of clusterEntities(entities, links, () => [projection]))
      clusters.push(convertCluster(projection, cluster));
  }
  return clusters;
}

/** A membership has the probability of the member's best link in the cluster. */
function convertCluster(projection: PairProjection, { members: entities, links, conflicts }: EntityCluster): Cluster {
  const members = entities.map((entity) => getRecordId(projection.alignment, entity)).sort((a, b) => a - b);
  const bestProbabilities = new Map<number, number>();
  for (const pair of members.length > 1 ? links : listRecordPairs(projection, members)) {
    if (pair.status === 'VANISHED') continue;
    for (const recordId of getPairRecords(projection, pair))
      bestProbabilities.set(recordId, Math.max(pair.probability, bestProbabilities.get(recordId) ?? 0));
  }
  const probabilities = members.map((recordId) => bestProbabilities.get(recordId) ?? 0);
  return {
    members,
    probabilities: members.length > 1 ? probabilities : [1 - probabilities[0]],
    weakBridges: NO_PAIRS,
    conflicts: conflicts.length > 0 ? conflicts.map(({ link }) => link.pairIndex).sort((a, b) => a - b) : NO_PAIRS,
  };
}
