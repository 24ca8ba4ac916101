import { InputError } from '../../common/errors.js';
import { andThen, type MaybePromise } from '../../common/maybe-promise.js';
import type { ClusterRegistry } from '../../domain/clusters/cluster-registry.js';
import { type ClusterView, getPartition } from '../../domain/clusters/partition.js';
import type { PairProjection } from '../../domain/decisions/pair-projection.js';
import { formatClusterId, NO_CLUSTER, parseClusterId } from '../../domain/model/cluster-event.js';
import { getRecordId } from '../../domain/model/record-id.js';
import { createNotFoundError } from '../../storage/client/errors.js';
import { parseIdParts } from '../requests/global-ids.js';
import { getEntityById, getProjectionForEntity } from '../requests/node-lookup.js';
import type { RequestContext } from '../requests/request-context.js';
import type { ClusterRegistries } from './cluster-registries.js';

export type ClusterContext = Pick<RequestContext, 'loaders' | 'graphs'> & {
  readonly clusterRegistries: ClusterRegistries;
};

export const CLUSTER_ID_STATUSES = ['current', 'redirected', 'deleted'] as const;

/** What an id refers to now. */
export interface ClusterLookup {
  readonly status: (typeof CLUSTER_ID_STATUSES)[number];
  /** Undefined exactly if `status` is `deleted`. */
  readonly view?: ClusterView;
}

/**
 * Returns the id of a cluster, as in crosswalks. A cluster that has changed since it was read gets the present id of
 * its first member.
 */
export function getClusterId(context: ClusterContext, { projection, cluster }: ClusterView): MaybePromise<string> {
  return andThen(getRegistry(context, projection), (registry) => {
    const clusterNumber = registry.getLastClusterNumber(cluster.members[0]);
    if (clusterNumber === NO_CLUSTER) throw new InputError('A deleted entity is in no cluster', 'NOT_FOUND');
    return formatClusterId(clusterNumber);
  });
}

/** Like `lookUpCluster`, but it returns the cluster, and throws NOT_FOUND if all members were deleted. */
export async function getClusterById(context: ClusterContext, id: string, alignmentId?: number): Promise<ClusterView> {
  const { view } = await lookUpCluster(context, id, alignmentId);
  if (view) return view;
  throw new InputError(`All members of the cluster "${id}" have been deleted from their graphs`, 'NOT_FOUND');
}

/**
 * Follows the redirects of an id. Throws NOT_FOUND if it was never issued.
 * @param id A global id of a cluster. With `alignmentId`, also its id as in crosswalks, or a global id of an entity or a
 * fused entity.
 */
export async function lookUpCluster(context: ClusterContext, id: string, alignmentId?: number): Promise<ClusterLookup> {
  const { projection, registry, clusterNumber } = await parseClusterReference(context, id, alignmentId);
  if (clusterNumber === NO_CLUSTER || clusterNumber > registry.lastClusterNumber)
    throw createNotFoundError('Cluster', id);
  const target = registry.followRedirects(clusterNumber);
  const member = registry.findMember(target);
  if (member === undefined) return { status: 'deleted' };
  const view = { projection, cluster: getPartition(projection).getCluster(member) };
  return { status: target === clusterNumber ? 'current' : 'redirected', view };
}

async function parseClusterReference(
  context: ClusterContext,
  id: string,
  alignmentId: number | undefined,
): Promise<{ projection: PairProjection; registry: ClusterRegistry; clusterNumber: number }> {
  const { loaders, graphs } = context;
  const entityType = (['Entity', 'FusedEntity'] as const).find((type) => id.startsWith(`${type}:`));
  const isGlobalId = !entityType && parseClusterId(id) === undefined;
  const [ownerId, clusterId] = isGlobalId ? parseIdParts('Cluster', id) : [alignmentId, id];
  if (ownerId === undefined) throw new InputError(`The id "${id}" needs an alignmentId to identify a cluster`);
  if (alignmentId !== undefined && Number(ownerId) !== alignmentId)
    throw new InputError(`The cluster "${id}" is not in Alignment:${alignmentId}`);
  const entity = entityType && (await getEntityById(id, graphs, entityType));
  const projection = await (entity
    ? getProjectionForEntity(entity, `Alignment:${ownerId}`, loaders)
    : loaders.getProjection(Number(ownerId)));
  const registry = await getRegistry(context, projection);
  const clusterNumber = entity
    ? registry.getLastClusterNumber(getRecordId(projection.alignment, entity))
    : (parseClusterId(clusterId) ?? NO_CLUSTER);
  return { projection, registry, clusterNumber };
}

function getRegistry(
  { loaders, clusterRegistries }: ClusterContext,
  projection: PairProjection,
): MaybePromise<ClusterRegistry> {
  return andThen(loaders.getAlignment(projection.alignment.id), (alignment) =>
    clusterRegistries.getRegistry(alignment, projection),
  );
}
