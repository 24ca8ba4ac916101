import { InputError } from '../../common/errors.js';
import type { MaybePromise } from '../../common/maybe-promise.js';
import { getEntityRef } from '../../domain/decisions/link-traversal.js';
import { getPairStatus, type Pair, type PairProjection } from '../../domain/decisions/pair-projection.js';
import type { PairStatus } from '../../domain/decisions/status-override.js';
import { type AlignmentRecord, type AlignmentScope, listGraphIds } from '../../domain/model/alignment.js';
import { getEntityId } from '../../domain/model/decision.js';
import type { Entity } from '../../domain/model/entity.js';
import { encodeKey, getKeyOwner } from '../../domain/model/keys.js';
import { decodeRecordId, findEntityPairIds, getSideRecordId } from '../../domain/model/record-id.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import type { Origin } from '../../linkage/assignment/ranking.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { PairEdge } from '../../storage/projections/pcg-queries.js';
import { getClassesByName } from '../requests/node-lookup.js';
import { findSideEntity, type PairArguments } from '../requests/pair-arguments.js';
import type { RequestContext } from '../requests/request-context.js';
import { type LazyList, listInstanceIds } from './entity-queries.js';

/** A pair matches if it satisfies every condition that is not null. */
export interface PairFilter {
  readonly status?: readonly PairStatus[] | null;
  readonly origin?: readonly Origin[] | null;
  readonly linked?: boolean | null;
  readonly minProbability?: number | null;
  readonly maxProbability?: number | null;
  /** The IRI or local name of a class of which either entity is a direct instance. */
  readonly type?: string | null;
}

/** A PCG edge, with the projection that its `pairIndex` refers to. */
export type PcgNeighbour = PairEdge & { readonly projection: PairProjection };

export function getPairEntity(pair: Pair, side: Side, graphs: GraphReader): MaybePromise<Entity> {
  const { graph, entityId } = getEntityRef(side, pair);
  return graphs.getEntity(graph, entityId);
}

/** Returns undefined unless the current run or a decision has the pair. Deleted entities are found too. */
export async function findPairBySourceIds(
  alignment: AlignmentRecord,
  args: PairArguments,
  { loaders, graphs }: RequestContext,
): Promise<Pair | undefined> {
  const [left, right] = await Promise.all(
    SIDES.map((side) => findSideEntity(alignment, side, args[side], args, graphs)),
  );
  const ids = left && right && findEntityPairIds(alignment, left, right);
  return ids && (await loaders.getProjection(alignment.id)).findPair(ids);
}

/** Returns a synchronous test of `filter`, for scanning the pairs of `projection`. */
export async function createPairPredicate(
  projection: PairProjection,
  filter: PairFilter,
  graphs: GraphReader,
): Promise<(pairIndex: number) => boolean> {
  const { linked, type } = filter;
  const minProbability = filter.minProbability ?? 0;
  const maxProbability = filter.maxProbability ?? 1;
  const statuses = filter.status && new Set(filter.status);
  const origins = filter.origin && new Set<Origin | undefined>(filter.origin);
  const instanceMasks = type == null ? undefined : await loadInstanceMasks(projection.alignment, type, graphs);
  return (pairIndex) => {
    const state = projection.getPairState(pairIndex);
    if (state.probability < minProbability || state.probability > maxProbability) return false;
    if (linked != null && state.isLink !== linked) return false;
    if (statuses && !statuses.has(getPairStatus(state))) return false;
    if (origins && !origins.has(projection.results.pairTable.getOrigin(pairIndex))) return false;
    if (!instanceMasks) return true;
    const ids = projection.getPairIds(pairIndex);
    return SIDES.some((side) => {
      const { graphIndex, entityId } = decodeRecordId(
        getSideRecordId(projection.alignment, side, getEntityId(side, ids)),
      );
      return instanceMasks[graphIndex][entityId] === 1;
    });
  };
}

/** Returns for each of the alignment's graphs an array by entity id, with 1 for the instances of the class named `className`. */
async function loadInstanceMasks(
  alignment: AlignmentScope,
  className: string,
  graphs: GraphReader,
): Promise<Uint8Array[]> {
  const graphIds = listGraphIds(alignment);
  const classes = await getClassesByName(className, graphIds, graphs);
  return Promise.all(
    graphIds.map(async (graphId) => {
      const mask = new Uint8Array((await graphs.getGraph(graphId)).numberCount);
      for (const entityId of await listInstanceIds(graphId, classes, graphs)) mask[entityId] = 1;
      return mask;
    }),
  );
}

/** Returns the pair's edges in its run's PCG. Throws NOT_FOUND if the run no longer has its PCG. */
export async function openPcgEdges(
  pair: Pair,
  { sharedLoaders, loaders }: RequestContext,
): Promise<LazyList<PcgNeighbour>> {
  const key = getStorageKey(pair);
  if (key === undefined) return { count: 0, readSlice: () => Promise.resolve([]) };
  const { id, pcgCursor } = await loaders.getRun(getKeyOwner(key));
  if (pcgCursor.state === 'moved')
    throw new InputError(`Run:${pcgCursor.toRun} has taken over the PCG of Run:${id}`, 'NOT_FOUND');
  if (pcgCursor.state === 'cleared')
    throw new InputError(`Run:${id} is old, and its PCG has been cleared`, 'NOT_FOUND');
  return {
    count: await sharedLoaders.countPairEdges(key),
    readSlice: async (slice) =>
      (await sharedLoaders.listPairEdges({ key, ...slice })).map((edge) => ({ ...edge, projection: pair.projection })),
  };
}

/** Returns undefined for a pair that only decisions have, since no run stored it. */
export function getStorageKey({ projection: { results }, pairIndex }: Pair): number | undefined {
  return results.run !== undefined && pairIndex < results.pairTable.count
    ? encodeKey(results.run, pairIndex)
    : undefined;
}
