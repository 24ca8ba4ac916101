import { andThen, awaitAll } from '../../common/maybe-promise.js';
import { invertDirection } from '../../graph/model/directed-relation.js';
import type { LinkHop } from '../decisions/link-traversal.js';
import {
  type AdjacencyGroup,
  countNeighbours,
  encodeEntityKey,
  type Entity,
  type EntityRef,
  type Neighbour,
} from '../model/entity.js';
import type { EdgeFilter } from './edge-filter.js';
import { createLinkEdge, type PathEdge, resolveEndpoints } from './path-edges.js';

/** A neighbourhood has at most `MAX_EDGES_PER_ENTITY * maxEntities` edges. */
export const MAX_EDGES_PER_ENTITY = 5;

export interface NeighbourhoodLimits {
  /** The maximum distance from the centre, in triples. */
  readonly depth: number;
  /** The maximum number of triples, and separately of links, to follow from each entity. */
  readonly perEntity: number;
  readonly maxEntities: number;
}

export interface NeighbourhoodNode {
  readonly entity: Entity;
  /** The distance from the centre, in triples. Links do not count. */
  readonly distance: number;
  /** The number of the entity's triples that pass the filter. */
  readonly degree: number;
  /** Whether `perEntity` excluded some of the entity's triples or links. */
  readonly capped: boolean;
}

export interface Neighbourhood {
  readonly nodes: readonly NeighbourhoodNode[];
  readonly edges: readonly PathEdge<Entity>[];
  /** Whether the limit on the total number of entities or edges excluded some. */
  readonly truncated: boolean;
}

/** A triple or a link, followed from the visited entity `from`. */
type Hop = { readonly from: EntityRef } & (Neighbour | LinkHop);

/** Runs a breadth-first search from `centre`, one level at a time, so that the reads of a level share round trips. */
export async function findNeighbourhood(
  centre: EntityRef,
  filter: EdgeFilter,
  limits: NeighbourhoodLimits,
): Promise<Neighbourhood> {
  const search = new NeighbourhoodSearch(centre, filter, limits);
  const nodes: NeighbourhoodNode[] = [];
  for (let distance = 0, frontier = [centre]; frontier.length > 0; distance++) {
    const level = await search.expandLinks(frontier);
    const entities = await awaitAll(level.map(({ graph, entityId }) => filter.graphs.getEntity(graph, entityId)));
    const shouldExpand = distance < limits.depth && !search.isTruncated;
    for (const entity of entities) {
      const degree = countNeighbours(filter.getAdjacencyGroups(entity));
      const capped = (shouldExpand && degree > limits.perEntity) || search.linkCappedKeys.has(encodeEntityKey(entity));
      nodes.push({ entity, distance, degree, capped });
    }
    frontier = shouldExpand ? await search.expandTriples(entities) : [];
  }
  const entities = nodes.map(({ entity }) => entity);
  return { nodes, edges: resolveEndpoints(entities, search.edges), truncated: search.isTruncated };
}

class NeighbourhoodSearch {
  readonly edges: PathEdge[] = [];
  /** The keys of the entities that have more than `perEntity` links. */
  readonly linkCappedKeys = new Set<number>();
  isTruncated = false;
  /** The hops that led to each visited entity, by key. They prevent adding an edge again from its other endpoint. */
  private readonly incomingHops: Map<number, Hop[]>;

  constructor(
    centre: EntityRef,
    private readonly filter: EdgeFilter,
    private readonly limits: NeighbourhoodLimits,
  ) {
    this.incomingHops = new Map([[encodeEntityKey(centre), []]]);
  }

  /** Follows links transitively. Returns `entities`, followed by the newly visited entities. */
  async expandLinks(entities: readonly EntityRef[]): Promise<EntityRef[]> {
    const frontiers: (readonly EntityRef[])[] = [];
    for (let frontier = entities; frontier.length > 0;) {
      await this.filter.loadGraphs(frontier);
      frontiers.push(frontier);
      frontier = this.followHops(frontier.map((entity) => this.selectLinkHops(entity)));
    }
    return frontiers.flat();
  }

  /** Follows the triples of `entities`. Returns the newly visited entities. */
  async expandTriples(entities: readonly Entity[]): Promise<EntityRef[]> {
    const { filter, limits } = this;
    const hops = entities.map((from) => {
      const groups = allocateLimit(filter.getAdjacencyGroups(from), limits.perEntity);
      return andThen(filter.graphs.getNeighbours(from.graph, groups), (neighbours) => {
        let offset = 0;
        const byGroup = groups.map(({ size }) => neighbours.slice(offset, (offset += size)));
        return interleaveLists(byGroup).map(({ directedRelation, entityId }) => ({ from, directedRelation, entityId }));
      });
    });
    return this.followHops(await awaitAll(hops));
  }

  private selectLinkHops(from: EntityRef): Hop[] {
    const hops = this.filter.getLinkHops(from).sort(compareByConfidence);
    if (hops.length > this.limits.perEntity) this.linkCappedKeys.add(encodeEntityKey(from));
    return hops.slice(0, this.limits.perEntity).map(({ pair, target }) => ({ from, pair, target }));
  }

  /** Adds the hops of each entity in round-robin order, within the limits. Returns the newly visited entities. */
  private followHops(hopsByEntity: readonly Hop[][]): EntityRef[] {
    const { incomingHops, edges } = this;
    const { maxEntities } = this.limits;
    const newEntities: EntityRef[] = [];
    for (const hop of interleaveLists(hopsByEntity)) {
      const target = 'pair' in hop ? hop.target : { graph: hop.from.graph, entityId: hop.entityId };
      if (incomingHops.get(encodeEntityKey(hop.from))?.some((incoming) => isReverseHop(incoming, hop, target)))
        continue;
      const targetHops = incomingHops.get(encodeEntityKey(target));
      if (edges.length >= MAX_EDGES_PER_ENTITY * maxEntities || (!targetHops && incomingHops.size >= maxEntities)) {
        this.isTruncated = true;
        continue;
      }
      edges.push('pair' in hop ? createLinkEdge(hop.pair) : this.filter.getTripleEdge(hop.from, hop));
      if (targetHops) targetHops.push(hop);
      else {
        incomingHops.set(encodeEntityKey(target), [hop]);
        newEntities.push(target);
      }
    }
    return newEntities;
  }
}

/**
 * Truncates `groups` to `limit` neighbours in total, by max-min fair allocation. If there are more groups than `limit`,
 * the smallest groups get one neighbour each.
 */
export function allocateLimit(groups: readonly AdjacencyGroup[], limit: number): AdjacencyGroup[] {
  let remaining = limit;
  return groups
    .toSorted((a, b) => a.size - b.size)
    .map((group, index) => {
      const size = Math.min(group.size, Math.ceil(remaining / (groups.length - index)));
      remaining -= size;
      return { directedRelation: group.directedRelation, start: group.start, size };
    })
    .filter(({ size }) => size > 0);
}

/** Merges `lists` in round-robin order, so that any prefix of the result draws evenly from them. */
function interleaveLists<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const items: Item[] = [];
  for (let index = 0, remainingLists = lists; remainingLists.length > 0; index++) {
    remainingLists = remainingLists.filter(({ length }) => index < length);
    for (const list of remainingLists) items.push(list[index]);
  }
  return items;
}

/** Orders confirmed links first, then by descending probability. */
function compareByConfidence({ pair: a }: LinkHop, { pair: b }: LinkHop): number {
  return Number(b.status === 'CONFIRMED') - Number(a.status === 'CONFIRMED') || b.probability - a.probability;
}

/** Whether `hop`, which leads to `target`, follows the edge of `incoming` backwards. Each alignment's link is an edge. */
function isReverseHop(incoming: Hop, hop: Hop, target: EntityRef): boolean {
  if (incoming.from.entityId !== target.entityId || incoming.from.graph !== target.graph) return false;
  if ('pair' in incoming) return 'pair' in hop && incoming.pair.projection === hop.pair.projection;
  return !('pair' in hop) && incoming.directedRelation === invertDirection(hop.directedRelation);
}
