import { getOtherSide, type Side } from '../../graph/model/side.js';
import { type Decision, getEntityId } from '../model/decision.js';
import type { EntityRef } from '../model/entity.js';
import type { GraphSource } from '../model/graph-source.js';
import { getSideEntity, listEntitySides } from '../model/record-id.js';
import type { Pair, PairProjection } from './pair-projection.js';

/** A link, followed from one of its entities to the other. */
export interface LinkHop {
  readonly pair: Pair;
  readonly target: EntityRef;
}

/** One operation's view of all graphs and of the links between them. */
export interface ReadContext {
  readonly graphs: GraphSource;
  /** Returns the current projection of each alignment that includes `graph`, oldest first. */
  loadProjections(graph: number): Promise<PairProjection[]>;
}

export function getEntityRef(side: Side, pair: Pair): EntityRef {
  return getSideEntity(pair.projection.alignment, side, getEntityId(side, pair));
}

/**
 * Returns an entity's pairs, in order of pair index.
 * @param projection Its alignment must include the entity's graph.
 */
export function listEntityPairs(projection: PairProjection, entity: EntityRef): Pair[] {
  return listEntitySides(projection.alignment, entity)
    .flatMap(([side, sideId]) => projection.getEntityPairs(side, sideId))
    .sort((a, b) => a.pairIndex - b.pairIndex);
}

/**
 * Returns the decisions in effect on an entity, oldest first.
 * @param projection Its alignment must include the entity's graph.
 */
export function listEntityDecisions({ alignment, decisionLog }: PairProjection, entity: EntityRef): Decision[] {
  return listEntitySides(alignment, entity)
    .flatMap(([side, sideId]) => decisionLog.getEffectiveDecisions(side, sideId).decisions)
    .sort((a, b) => a.number - b.number);
}

/**
 * Returns an entity's links.
 * @param projections Their alignments must include the entity's graph.
 * @param minProbability See `PairProjection.getLinks`.
 */
export function getLinkHops(
  entity: EntityRef,
  projections: readonly PairProjection[],
  minProbability?: number,
): LinkHop[] {
  const hops: LinkHop[] = [];
  for (const projection of projections) {
    for (const [side, sideId] of listEntitySides(projection.alignment, entity))
      for (const pair of projection.getLinks(side, sideId, minProbability))
        hops.push({ pair, target: getEntityRef(getOtherSide(side), pair) });
  }
  return hops;
}
