import { getEntityRef, getLinkHops, type ReadContext } from '../decisions/link-traversal.js';
import type { Pair, PairProjection } from '../decisions/pair-projection.js';
import { listGraphIds } from '../model/alignment.js';
import { encodeEntityKey, type EntityRef } from '../model/entity.js';
import { clusterEntities, type EntityCluster } from './cluster-entities.js';
import type { PropertyMapping } from './property-mapping.js';
import type { FusionSource } from './statements.js';

/** The default limit on the number of entities that are reachable by links from one entity. */
export const MAX_COMPONENT_SIZE = 10_000;

/**
 * A set of graphs that alignments connect, whose entities are clustered on demand. All its projections are already
 * loaded, so clustering is synchronous, and no decision can be applied in the middle of it.
 */
export class GraphComponent {
  /** By entity key. Null if more than `maxComponentSize` entities are reachable. */
  private readonly clusters = new Map<number, EntityCluster | null>();
  private propertyMapping: Promise<PropertyMapping> | undefined;

  constructor(
    private readonly projectionsByGraph: ReadonlyMap<number, readonly PairProjection[]>,
    private readonly maxComponentSize = MAX_COMPONENT_SIZE,
  ) {}

  getPropertyMapping(source: FusionSource): Promise<PropertyMapping> {
    this.propertyMapping ??= source.loadPropertyMapping([...new Set([...this.projectionsByGraph.values()].flat())]);
    return this.propertyMapping;
  }

  /**
   * Returns the same object for all members of a cluster, or undefined if more than `maxComponentSize` entities are
   * reachable from `entity`.
   */
  getCluster(entity: EntityRef): EntityCluster | undefined {
    const key = encodeEntityKey(entity);
    if (!this.clusters.has(key)) this.clusterReachableEntities(entity);
    return this.clusters.get(key) ?? undefined;
  }

  private clusterReachableEntities({ graph, entityId }: EntityRef): void {
    const getProjections = (graphId: number): readonly PairProjection[] => this.projectionsByGraph.get(graphId) ?? [];
    const start: EntityRef = { graph, entityId };
    // Breadth-first search: iteration over a map includes the entries that are added meanwhile.
    const visited = new Map([[encodeEntityKey(start), start]]);
    const links: Pair[] = [];
    for (const [key, entity] of visited) {
      if (visited.size > this.maxComponentSize || this.clusters.get(key) === null) {
        for (const visitedKey of visited.keys()) this.clusters.set(visitedKey, null);
        return;
      }
      for (const { pair, target } of getLinkHops(entity, getProjections(entity.graph))) {
        visited.set(encodeEntityKey(target), target);
        // Each link is visited from both its entities.
        if (key === encodeEntityKey(getEntityRef('left', pair))) links.push(pair);
      }
    }
    for (const cluster of clusterEntities([...visited.values()], links, getProjections))
      for (const member of cluster.members) this.clusters.set(encodeEntityKey(member), cluster);
  }
}

/** Returns the projections of each graph that is reachable from `graph` through alignments, by graph id. */
export async function loadConnectedProjections(
  graph: number,
  context: ReadContext,
): Promise<Map<number, PairProjection[]>> {
  const projectionsByGraph = new Map<number, PairProjection[]>();
  for (let frontier = [graph]; frontier.length > 0;) {
    const projections = await Promise.all(frontier.map((id) => context.loadProjections(id)));
    frontier.forEach((id, index) => projectionsByGraph.set(id, projections[index]));
    const adjacentGraphs = projections.flat().flatMap(({ alignment }) => listGraphIds(alignment));
    frontier = [...new Set(adjacentGraphs)].filter((id) => !projectionsByGraph.has(id));
  }
  return projectionsByGraph;
}
