import { InputError } from '../../common/errors.js';
import { getOrCreate } from '../../common/memoize.js';
import { compareText } from '../../graph/model/canonical-order.js';
import type { ReadContext } from '../decisions/link-traversal.js';
import type { Entity } from '../model/entity.js';
import type { EntityCluster } from './cluster-entities.js';
import { GraphComponent, loadConnectedProjections, MAX_COMPONENT_SIZE } from './graph-component.js';

/** A cluster with its members loaded. */
export interface FusedEntity extends Pick<EntityCluster, 'links' | 'conflicts'> {
  /** Sorted by graph id, then by source id. The first is the **representative**, which gives the fused entity its id. */
  readonly members: readonly Entity[];
  readonly component: GraphComponent;
}

/** Fuses entities for one operation, and memoizes the results. Fused entities are derived from links, never stored. */
export class EntityFuser {
  private readonly componentsByGraph = new Map<number, Promise<GraphComponent>>();
  /** Makes all graphs of a component share one instance. */
  private readonly componentsByMinGraph = new Map<number, GraphComponent>();
  private readonly fusedEntities = new Map<EntityCluster, Promise<FusedEntity>>();

  /** @param maxComponentSize `fuseEntity` throws if more entities than this are reachable by links. */
  constructor(
    private readonly context: ReadContext,
    private readonly maxComponentSize = MAX_COMPONENT_SIZE,
  ) {}

  async fuseEntity(entity: Entity): Promise<FusedEntity> {
    const component = await getOrCreate(this.componentsByGraph, entity.graph, () => this.loadComponent(entity.graph));
    const cluster = component.getCluster(entity);
    if (!cluster)
      throw new InputError(
        `Links lead from "${entity.sourceId}" to over ${this.maxComponentSize} entities, which is the limit for fusion`,
      );
    return getOrCreate(this.fusedEntities, cluster, async () => {
      const members = await Promise.all(
        cluster.members.map(async ({ graph, entityId }) => this.context.graphs.getEntity(graph, entityId)),
      );
      members.sort((a, b) => a.graph - b.graph || compareText(a.sourceId, b.sourceId));
      return { members, links: cluster.links, conflicts: cluster.conflicts, component };
    });
  }

  private async loadComponent(graph: number): Promise<GraphComponent> {
    const projections = await loadConnectedProjections(graph, this.context);
    const minGraph = Math.min(...projections.keys());
    return getOrCreate(
      this.componentsByMinGraph,
      minGraph,
      () => new GraphComponent(projections, this.maxComponentSize),
    );
  }
}
