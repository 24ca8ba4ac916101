import { getEntityRef } from '../decisions/link-traversal.js';
import type { Pair } from '../decisions/pair-projection.js';
import { encodeEntityKey, type Entity, type EntityRef } from '../model/entity.js';

/** A triple, from its subject to its object. */
export interface TripleEdge<Endpoint = EntityRef> {
  readonly source: Endpoint;
  readonly target: Endpoint;
  readonly relation: string;
}

/** A link, from its left entity to its right entity. */
export interface LinkEdge<Endpoint = EntityRef> {
  readonly source: Endpoint;
  readonly target: Endpoint;
  readonly pair: Pair;
}

/** An edge of a path or neighbourhood. Its orientation is independent of the direction in which it was traversed. */
export type PathEdge<Endpoint = EntityRef> = TripleEdge<Endpoint> | LinkEdge<Endpoint>;

export function createLinkEdge(pair: Pair): LinkEdge {
  return { source: getEntityRef('left', pair), target: getEntityRef('right', pair), pair };
}

/** Replaces the endpoints of `edges` with loaded entities. `entities` must include every endpoint. */
export function resolveEndpoints(entities: readonly Entity[], edges: readonly PathEdge[]): PathEdge<Entity>[] {
  const entitiesByKey = new Map(entities.map((entity) => [encodeEntityKey(entity), entity]));
  const getEntity = (endpoint: EntityRef): Entity => entitiesByKey.get(encodeEntityKey(endpoint)) as Entity;
  return edges.map((edge) => {
    const [source, target] = [getEntity(edge.source), getEntity(edge.target)];
    return 'pair' in edge ? { source, target, pair: edge.pair } : { source, target, relation: edge.relation };
  });
}
