import { decodeRelation, describeDirectedRelation, isIncoming } from '../../graph/model/directed-relation.js';
import { getLocalName } from '../../graph/text/names.js';
import { getLinkHops, type LinkHop, type ReadContext } from '../decisions/link-traversal.js';
import type { PairProjection } from '../decisions/pair-projection.js';
import type { AdjacencyGroup, Entity, EntityRef, Neighbour } from '../model/entity.js';
import type { GraphSource } from '../model/graph-source.js';
import type { TripleEdge } from './path-edges.js';

/** Selects the edges that a traversal may follow. */
export interface TraversalOptions {
  /** Which links between graphs to follow. */
  readonly crossing: 'LINKED' | 'CONFIRMED' | 'NONE';
  /** For LINKED: follow undecided pairs of at least this probability, instead of the accepted matches. */
  readonly minProbability?: number;
  /** The IRIs or local names of the relations to follow. All by default. */
  readonly relations?: readonly string[];
  readonly exceptRelations?: readonly string[];
  /** The direction in which to follow triples. Both by default. */
  readonly direction?: 'OUTGOING' | 'INCOMING';
}

interface LoadedGraph {
  readonly relations: readonly string[];
  readonly projections: readonly PairProjection[];
  /** Caches `isRelationAllowed`, by relation index. */
  readonly allowedRelations: Map<number, boolean>;
}

/**
 * Provides the triples and links that `TraversalOptions` allow. The other methods are synchronous, so `loadGraphs` must
 * first be called for an entity of the same graph.
 */
export class EdgeFilter {
  readonly graphs: GraphSource;
  private readonly loadedGraphs = new Map<number, LoadedGraph>();
  private readonly includedRelations: ReadonlySet<string> | undefined;
  private readonly excludedRelations: ReadonlySet<string>;

  constructor(
    private readonly context: ReadContext,
    private readonly options: TraversalOptions,
  ) {
    this.graphs = context.graphs;
    this.includedRelations = options.relations && new Set(options.relations);
    this.excludedRelations = new Set(options.exceptRelations);
  }

  /** Loads the relation names and projections of the graphs of `entities`, unless they are already loaded. */
  async loadGraphs(entities: readonly EntityRef[]): Promise<void> {
    const missingGraphs = new Set(entities.map(({ graph }) => graph).filter((graph) => !this.loadedGraphs.has(graph)));
    await Promise.all(
      [...missingGraphs].map(async (graph) => {
        const [{ relations }, projections] = await Promise.all([
          this.graphs.getGraph(graph),
          this.options.crossing === 'NONE' ? [] : this.context.loadProjections(graph),
        ]);
        this.loadedGraphs.set(graph, { relations, projections, allowedRelations: new Map() });
      }),
    );
  }

  getLinkHops(entity: EntityRef): LinkHop[] {
    const { crossing, minProbability } = this.options;
    const { projections } = this.getLoadedGraph(entity);
    // An infinite minimum probability excludes all undecided pairs.
    return getLinkHops(entity, projections, crossing === 'CONFIRMED' ? Infinity : minProbability);
  }

  getAdjacencyGroups(entity: Entity): readonly AdjacencyGroup[] {
    const { direction } = this.options;
    if (!direction && !this.includedRelations && this.excludedRelations.size === 0) return entity.adjacencyGroups;
    const graph = this.getLoadedGraph(entity);
    return entity.adjacencyGroups.filter(
      ({ directedRelation }) =>
        (!direction || isIncoming(directedRelation) === (direction === 'INCOMING')) &&
        this.isRelationAllowed(graph, decodeRelation(directedRelation)),
    );
  }

  /** Returns the triple that connects `entity` with its `neighbour`. */
  getTripleEdge(entity: EntityRef, neighbour: Neighbour): TripleEdge {
    const { relations } = this.getLoadedGraph(entity);
    const { relation, isOutgoing } = describeDirectedRelation(relations, neighbour.directedRelation);
    const from = { graph: entity.graph, entityId: entity.entityId };
    const to = { graph: entity.graph, entityId: neighbour.entityId };
    return isOutgoing ? { source: from, target: to, relation } : { source: to, target: from, relation };
  }

  private isRelationAllowed({ relations, allowedRelations }: LoadedGraph, relation: number): boolean {
    const { includedRelations, excludedRelations } = this;
    const isListedIn = (names: ReadonlySet<string>): boolean =>
      names.has(relations[relation]) || names.has(getLocalName(relations[relation]));
    const isAllowed =
      allowedRelations.get(relation) ??
      ((!includedRelations || isListedIn(includedRelations)) && !isListedIn(excludedRelations));
    allowedRelations.set(relation, isAllowed);
    return isAllowed;
  }

  private getLoadedGraph({ graph }: EntityRef): LoadedGraph {
    return this.loadedGraphs.get(graph) as LoadedGraph;
  }
}
