import { InputError } from '../../common/errors.js';
import { awaitAll, type MaybePromise } from '../../common/maybe-promise.js';
import {
  type ClusterCounts,
  type ClusterFilter,
  type ClusterOrder,
  countClusters,
  listClusterKeys,
  listRecordClusterKeys,
} from '../../domain/clusters/cluster-list.js';
import { type ClusterView, getClusterView } from '../../domain/clusters/partition.js';
import { isDeletedRecord } from '../../domain/clusters/record-pairs.js';
import type { PairProjection } from '../../domain/decisions/pair-projection.js';
import { type AlignmentScope, findGraphIndex, hasGraph, listGraphIds } from '../../domain/model/alignment.js';
import type { Entity, EntityRef } from '../../domain/model/entity.js';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import { getKeyItem, getKeyOwner } from '../../domain/model/keys.js';
import { getRecordEntity, getRecordId } from '../../domain/model/record-id.js';
import type { SortKey } from '../../domain/review/sort-key.js';
import { selectLabel } from '../../graph/text/names.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { GraphService } from '../graphs/graph-service.js';
import { parseNumericId } from '../requests/global-ids.js';
import type { RequestContext } from '../requests/request-context.js';
import { searchEntityKeys } from './entity-queries.js';

export interface ClusterQuery {
  readonly filter: Omit<ClusterFilter, 'graphIndexes'>;
  /** Global ids. */
  readonly graphIds?: readonly string[] | null;
  readonly text?: string | null;
  /** Default: by relevance to `text`, or else the largest first. */
  readonly order?: ClusterOrder | null;
}

/** A cluster's label is chosen among those of this many members. */
const MAX_LABEL_CANDIDATES = 16;

/** Returns the sorted keys of the clusters that satisfy `query`. The tiebreaker of a key is the first member. */
export async function queryClusterKeys(
  projection: PairProjection,
  { filter: conditions, graphIds, text, order }: ClusterQuery,
  context: RequestContext & { readonly graphService: GraphService },
): Promise<readonly SortKey[]> {
  const { alignment } = projection;
  const filter = { ...conditions, graphIndexes: graphIds?.map((graphId) => getGraphIndex(alignment, graphId)) };
  if (text == null) {
    const entityIdCounts = (await loadGraphs(alignment, context.graphs)).map(({ numberCount }) => numberCount);
    return listClusterKeys(projection, entityIdCounts, filter, order ?? 'largest-first');
  }
  const entityKeys = await searchEntityKeys(listGraphIds(alignment), { text }, context);
  const graphRecords = await loadGraphs(alignment, context.graphs);
  const recordIds = entityKeys
    .map((key) => ({ graph: getKeyOwner(key), entityId: getKeyItem(key) }))
    // The search index may already have the entities of a newer version.
    .filter(({ graph, entityId }) => entityId < graphRecords[findGraphIndex(alignment, graph)].numberCount)
    .map((entity) => getRecordId(alignment, entity));
  return listRecordClusterKeys(projection, recordIds, filter, order ?? undefined);
}

export async function loadClusterCounts(projection: PairProjection, graphs: GraphReader): Promise<ClusterCounts> {
  const graphRecords = await loadGraphs(projection.alignment, graphs);
  return countClusters(
    projection,
    graphRecords.reduce((sum, { entityCount }) => sum + entityCount, 0),
  );
}

/** Returns undefined if the entity is deleted, or if its graph is not one of the alignment's. */
export function findEntityCluster(projection: PairProjection, entity: EntityRef): ClusterView | undefined {
  if (!hasGraph(projection.alignment, entity.graph)) return undefined;
  const recordId = getRecordId(projection.alignment, entity);
  return isDeletedRecord(projection, recordId) ? undefined : getClusterView(projection, recordId);
}

/** Returns the distinct clusters of `entities` in all alignments, oldest alignment first. */
export async function listEntityClusters(
  entities: readonly EntityRef[],
  { loaders }: RequestContext,
): Promise<ClusterView[]> {
  const graphIds = [...new Set(entities.map(({ graph }) => graph))];
  const projections = new Set((await Promise.all(graphIds.map((id) => loaders.loadProjections(id)))).flat());
  return [...projections]
    .sort((a, b) => a.alignment.id - b.alignment.id)
    .flatMap((projection) => {
      loaders.workBudget.spend(entities.length);
      const views = entities.flatMap((entity) => findEntityCluster(projection, entity) ?? []);
      return [...new Map(views.map((view) => [view.cluster.members[0], view])).values()];
    });
}

export function loadRecordEntity(
  { alignment }: PairProjection,
  recordId: number,
  graphs: GraphReader,
): MaybePromise<Entity> {
  const { graph, entityId } = getRecordEntity(alignment, recordId);
  return graphs.getEntity(graph, entityId);
}

/** Returns the most frequent name of the first members, and of several the longest, or else a source id. */
export async function findClusterLabel(
  { projection, cluster }: ClusterView,
  languages: readonly string[],
  graphs: GraphReader,
): Promise<string> {
  const entities = await awaitAll(
    cluster.members.slice(0, MAX_LABEL_CANDIDATES).map((recordId) => loadRecordEntity(projection, recordId, graphs)),
  );
  const labels = entities.flatMap((entity) => selectLabel(entity, languages) ?? []);
  const countLabel = (label: string): number => labels.filter((other) => other === label).length;
  return labels.toSorted((a, b) => countLabel(b) - countLabel(a) || b.length - a.length).at(0) ?? entities[0].sourceId;
}

function loadGraphs(alignment: AlignmentScope, graphs: GraphReader): MaybePromise<GraphRecord[]> {
  return awaitAll(listGraphIds(alignment).map((graph) => graphs.getGraph(graph)));
}

function getGraphIndex(alignment: AlignmentScope, graphId: string): number {
  const graphIndex = findGraphIndex(alignment, parseNumericId('Graph', graphId));
  if (graphIndex < 0) throw new InputError(`${graphId} is not one of the alignment's graphs`);
  return graphIndex;
}
