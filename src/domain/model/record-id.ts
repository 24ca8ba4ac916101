import { type Side, SIDES } from '../../graph/model/side.js';
import { type AlignmentScope, findGraphIndex } from './alignment.js';
import { type EntityIdPair, getEntityId, type PairIds } from './decision.js';
import type { EntityRef } from './entity.js';

// A **record id** identifies an entity among the graphs of one alignment. A **side id** is the `leftId` or `rightId` of
// a pair or a decision: an entity id in a two-graph alignment, and a record id in a resolving one.

export const MAX_GRAPHS_PER_ALIGNMENT = 64;

/** @param graphIndex An index into the alignment's `graphs`. */
export function encodeRecordId(graphIndex: number, entityId: number): number {
  return entityId * MAX_GRAPHS_PER_ALIGNMENT + graphIndex;
}

export function decodeRecordId(recordId: number): { graphIndex: number; entityId: number } {
  return {
    graphIndex: recordId % MAX_GRAPHS_PER_ALIGNMENT,
    entityId: Math.floor(recordId / MAX_GRAPHS_PER_ALIGNMENT),
  };
}

/**
 * Yields the id of each record of an alignment, including the deleted ones.
 * @param entityIdCounts By graph index: the exclusive upper bound of its entity ids.
 */
export function* generateRecordIds(entityIdCounts: readonly number[]): Generator<number> {
  for (const [graphIndex, entityIdCount] of entityIdCounts.entries())
    for (let entityId = 0; entityId < entityIdCount; entityId++) yield encodeRecordId(graphIndex, entityId);
}

/** @param entity Its graph must be one of the alignment's. */
export function getRecordId(alignment: AlignmentScope, { graph, entityId }: EntityRef): number {
  return encodeRecordId(findGraphIndex(alignment, graph), entityId);
}

export function getRecordEntity({ graphs }: AlignmentScope, recordId: number): EntityRef {
  const { graphIndex, entityId } = decodeRecordId(recordId);
  return { graph: graphs[graphIndex].id, entityId };
}

export function getSideRecordId({ isResolving }: AlignmentScope, side: Side, sideId: number): number {
  return isResolving ? sideId : encodeRecordId(SIDES.indexOf(side), sideId);
}

/** Returns the entity on `side` of a pair or a decision. */
export function getSideEntity(alignment: AlignmentScope, side: Side, sideId: number): EntityRef {
  return getRecordEntity(alignment, getSideRecordId(alignment, side, sideId));
}

/** Returns the left and the right entity of a pair or a decision, or the only one of a NO_COUNTERPART. */
export function listSideEntities(alignment: AlignmentScope, ids: PairIds): EntityRef[] {
  return SIDES.flatMap((side) => {
    const sideId = getEntityId(side, ids);
    return sideId === null ? [] : getSideEntity(alignment, side, sideId);
  });
}

/** Returns each side on which a record can be in a pair or a decision, with its side id there. */
export function listRecordSides({ isResolving }: AlignmentScope, recordId: number): [side: Side, sideId: number][] {
  if (isResolving) return SIDES.map((side) => [side, recordId]);
  const { graphIndex, entityId } = decodeRecordId(recordId);
  return [[SIDES[graphIndex], entityId]];
}

/** Like `listRecordSides`, for an entity of one of the alignment's graphs. */
export function listEntitySides(alignment: AlignmentScope, entity: EntityRef): [side: Side, sideId: number][] {
  return listRecordSides(alignment, getRecordId(alignment, entity));
}

/** Like `findPairIds`, for two entities of the alignment's graphs. */
export function findEntityPairIds(alignment: AlignmentScope, a: EntityRef, b: EntityRef): EntityIdPair | undefined {
  return findPairIds(alignment, getRecordId(alignment, a), getRecordId(alignment, b));
}

/**
 * Returns the side ids of the pair of two records, given in any order. Returns undefined if they cannot form a pair:
 * they are the same record, or in the same graph of a two-graph alignment.
 */
export function findPairIds(alignment: AlignmentScope, a: number, b: number): EntityIdPair | undefined {
  if (alignment.isResolving) return a === b ? undefined : { leftId: Math.min(a, b), rightId: Math.max(a, b) };
  const sideIds = new Map([...listRecordSides(alignment, a), ...listRecordSides(alignment, b)]);
  const [leftId, rightId] = [sideIds.get('left'), sideIds.get('right')];
  return leftId === undefined || rightId === undefined ? undefined : { leftId, rightId };
}

/** Whether `left`, which a client gave as the left entity, is on the right of `ids`. */
export function isReversed(alignment: AlignmentScope, ids: EntityIdPair, left: EntityRef): boolean {
  return getSideRecordId(alignment, 'left', ids.leftId) !== getRecordId(alignment, left);
}
