// Stable cluster ids without a store: the previous crosswalk is the only state, and the rules are the server's.
// A crosswalk does not list retired ids, so a counter could issue one again. A new id is therefore
// `c<generation>-<hash>`: the generation gives its age, and the hash is that of its first member.
import { createHash } from 'node:crypto';
import { groupBy } from '../../common/group-by.js';
import type { RecordReference } from '../../graph/model/record-reference.js';
import { RecordLookup } from '../../graph/record-lookup.js';
import { sortIndexesNaturally } from '../../graph/text/natural-order.js';
import { ClusterRegistry } from '../clusters/cluster-registry.js';
import { planClusterEvents } from '../clusters/plan-cluster-events.js';
import { type ClusterEventKind, NO_CLUSTER } from '../model/cluster-event.js';
import { decodeRecordId, encodeRecordId } from '../model/record-id.js';

export interface CrosswalkRow extends RecordReference {
  readonly cluster: string;
}

/** A transfer of records from one cluster to another. After `merged`, the id `from` redirects to `to`. */
export interface ClusterChange {
  readonly kind: ClusterEventKind;
  /** Null if the records are new. */
  readonly from: string | null;
  /** Null if the records are no longer in their sources. */
  readonly to: string | null;
  readonly records: readonly RecordReference[];
}

export interface StableIds {
  /** By cluster index. */
  readonly clusterIds: readonly string[];
  /** Applied in order to the previous crosswalk, they give the new one. */
  readonly events: readonly ClusterChange[];
}

const GENERATED_ID = /^c([1-9]\d{0,8})-[\da-f]{12,}$/;
const MIN_HASH_LENGTH = 12;

/**
 * Gives each of `clusters` an id. On a merge the older id survives, on a split the largest part keeps it, and other
 * changes of membership do not affect it. The result does not depend on the order of `previous`.
 * @param clusters The members of each cluster. Ties are broken by their order.
 * @param previous The previous crosswalk, with each record once. Its ids may have any format.
 */
export function assignStableIds(
  clusters: readonly (readonly RecordReference[])[],
  previous: readonly CrosswalkRow[],
): StableIds {
  const records = clusters.flat();
  const currentCount = records.length;
  const lookup = new RecordLookup(previous.length > 0 ? records : []);
  const previousClusters = listClustersByAge(previous);
  const registry = new ClusterRegistry();
  // Deleted records are appended to `records`.
  for (const [index, { rows }] of previousClusters.entries()) {
    const recordIds = rows.map(({ source, id }) =>
      toRecordId(lookup.findIndex({ source, id }) ?? records.push({ source, id }) - 1),
    );
    registry.applyEvent({ kind: 'created', from: NO_CLUSTER, to: index + 1, recordIds });
  }

  let nextIndex = 0;
  const partition = clusters.map((members) => ({ members: members.map(() => toRecordId(nextIndex++)) }));
  const clustersByRecord = partition.flatMap((cluster) => cluster.members.map(() => cluster));
  const events = planClusterEvents(registry, {
    partition: { getCluster: (recordId) => clustersByRecord[toRecordIndex(recordId)] },
    recordIds: records.map((_, index) => toRecordId(index)),
    isDeleted: (recordId) => toRecordIndex(recordId) >= currentCount,
    isUndo: false,
  });
  for (const event of events) registry.applyEvent(event);

  const idsByNumber = new Map(previousClusters.map(({ id }, index) => [index + 1, id]));
  const createId = createIdGenerator((previousClusters.at(-1)?.generation ?? 0) + 1);
  const clusterIds = partition.map(({ members }, index) => {
    const clusterNumber = registry.getClusterNumber(members[0]);
    const clusterId = idsByNumber.get(clusterNumber) ?? createId(clusters[index][0]);
    idsByNumber.set(clusterNumber, clusterId);
    return clusterId;
  });
  return {
    clusterIds,
    events: events.map(({ kind, from, to, recordIds }) => ({
      kind,
      from: idsByNumber.get(from) ?? null,
      to: idsByNumber.get(to) ?? null,
      records: recordIds.map((recordId) => records[toRecordIndex(recordId)]),
    })),
  };
}

/**
 * Returns the clusters of `crosswalk`, oldest first. Within a generation, a larger cluster counts as older. Ids of
 * another format, such as a server's, have generation 0, and their natural order is their age.
 */
function listClustersByAge(
  crosswalk: readonly CrosswalkRow[],
): { id: string; generation: number; rows: CrosswalkRow[] }[] {
  const sortedRows = sortIndexesNaturally(crosswalk.map(({ source, id }) => `${source}\0${id}`)).map(
    (index) => crosswalk[index],
  );
  const groups = [...groupBy(sortedRows, ({ cluster }) => cluster)];
  return sortIndexesNaturally(groups.map(([id]) => id))
    .map((index) => {
      const [id, rows] = groups[index];
      return { id, generation: Number(GENERATED_ID.exec(id)?.[1] ?? 0), rows };
    })
    .sort((a, b) => a.generation - b.generation || (a.generation === 0 ? 0 : b.rows.length - a.rows.length));
}

/** Returns a function that derives an id from a cluster's first member. It lengthens a hash that is already in use. */
function createIdGenerator(generation: number): (firstMember: RecordReference) => string {
  const usedHashes = new Set<string>();
  return ({ source, id }) => {
    const digest = createHash('sha256').update(`${source}\0${id}`).digest('hex');
    let length = MIN_HASH_LENGTH;
    while (length < digest.length && usedHashes.has(digest.slice(0, length))) length++;
    usedHashes.add(digest.slice(0, length));
    return `c${generation}-${digest.slice(0, length)}`;
  };
}

/** The registry sees all records as those of one graph. */
function toRecordId(recordIndex: number): number {
  return encodeRecordId(0, recordIndex);
}

function toRecordIndex(recordId: number): number {
  return decodeRecordId(recordId).entityId;
}
