import { awaitAll } from '../../common/maybe-promise.js';
import type { WorkBudget } from '../../common/work-budget.js';
import type { Pair } from '../decisions/pair-projection.js';
import {
  type AdjacencyGroup,
  countNeighbours,
  encodeEntityKey,
  type EntityRef,
  type Neighbour,
} from '../model/entity.js';
import { encodeKey } from '../model/keys.js';
import type { EdgeFilter } from './edge-filter.js';
import { iterateEntityBatches, readNeighbourBatches } from './frontier-batches.js';

/**
 * The budget units for visiting an entity, which is stored, looked up in projections and possibly read from storage.
 * Examining a triple or a link costs 1.
 */
export const EFFORT_PER_ENTITY = 10;

/** The best known path to an entity from the start of one frontier. */
export interface Visit extends EntityRef {
  readonly tripleCount: number;
  readonly linkCount: number;
  /** The previous visit, and the triple or link from it. Undefined for the start. */
  readonly parent?: { readonly visit: Visit; readonly edge: Neighbour | Pair };
}

/** A triple that connects a visit of the advancing frontier (`near`) with a visit of the opposite one (`far`). */
export interface FrontierIntersection {
  readonly near: Visit;
  readonly neighbour: Neighbour;
  readonly far: Visit;
}

/** A sparse bucket queue of visits, indexed by `linkCount`. */
type VisitBuckets = (Visit[] | undefined)[];

/**
 * One half of a bidirectional breadth-first search, in which triples have length 1 and links length 0. Unless the budget
 * is exceeded, every entity within `radius` triples has been visited.
 */
export class SearchFrontier {
  /** By entity key. */
  readonly visits = new Map<number, Visit>();
  radius = 0;
  /** The visits at distance `radius`, in ascending order of `linkCount`. */
  private level: Visit[] = [];
  /** The adjacency groups of `level`, once they are loaded, and their total size. */
  private adjacency: { groups: (readonly [Visit, readonly AdjacencyGroup[]])[]; degree: number } | undefined;

  constructor(
    private readonly filter: EdgeFilter,
    private readonly budget: WorkBudget,
  ) {}

  get isExhausted(): boolean {
    return this.level.length === 0 || this.adjacency?.degree === 0;
  }

  /** The estimated cost of the next `advance`, in budget units. */
  get nextCost(): number {
    return this.adjacency?.degree ?? EFFORT_PER_ENTITY * this.level.length;
  }

  async start({ graph, entityId }: EntityRef): Promise<void> {
    const visit = { graph, entityId, tripleCount: 0, linkCount: 0 };
    this.visits.set(encodeEntityKey(visit), visit);
    await this.buildLevel([[visit]]);
  }

  /**
   * Loads the adjacency of the current level or, if it is loaded, follows its triples. These are separate steps, so that
   * neither is done while the opposite frontier is cheaper.
   * @returns The intersection with `opposite` that has the fewest links, if there is one.
   */
  async advance(opposite: SearchFrontier): Promise<FrontierIntersection | undefined> {
    if (!this.adjacency) return this.loadAdjacency().then(() => undefined);
    if (!this.budget.trySpend(this.adjacency.degree)) return undefined;
    const buckets: VisitBuckets = [];
    let best: FrontierIntersection | undefined;
    for await (const batch of readNeighbourBatches(this.filter.graphs, this.adjacency.groups)) {
      for (const [near, neighbours] of batch) {
        const { graph, tripleCount, linkCount } = near;
        for (const neighbour of neighbours) {
          const { entityId } = neighbour;
          const far = opposite.visits.get(encodeKey(graph, entityId));
          if (far && (!best || linkCount + far.linkCount < best.near.linkCount + best.far.linkCount))
            best = { near, neighbour, far };
          // The triples are already charged to the budget, so the scan continues even if no more visits can be added.
          if (best || this.budget.isExceeded) continue;
          const parent = { visit: near, edge: neighbour };
          this.addVisit({ graph, entityId, tripleCount: tripleCount + 1, linkCount, parent }, buckets);
        }
      }
    }
    this.radius++;
    if (!best) await this.buildLevel(buckets);
    return best;
  }

  private async loadAdjacency(): Promise<void> {
    const { filter } = this;
    const groups: (readonly [Visit, readonly AdjacencyGroup[]])[] = [];
    for await (const visits of iterateEntityBatches(this.level)) {
      const entities = await awaitAll(visits.map(({ graph, entityId }) => filter.graphs.getEntity(graph, entityId)));
      groups.push(...visits.map((visit, index) => [visit, filter.getAdjacencyGroups(entities[index])] as const));
    }
    const degree = groups.reduce((sum, [, entityGroups]) => sum + countNeighbours(entityGroups), 0);
    this.adjacency = { groups, degree };
  }

  /** Replaces `level` with the visits in `buckets` and all entities that are reachable from them by links. */
  private async buildLevel(buckets: VisitBuckets): Promise<void> {
    [this.level, this.adjacency] = [[], undefined];
    for (const bucket of buckets) {
      for await (const visits of iterateEntityBatches(bucket ?? [])) {
        await this.filter.loadGraphs(visits);
        for (const visit of visits) {
          const isSuperseded = this.visits.get(encodeEntityKey(visit)) !== visit;
          if (isSuperseded) continue;
          const hops = this.filter.getLinkHops(visit);
          if (!this.budget.trySpend(hops.length)) return;
          this.level.push(visit);
          const { tripleCount, linkCount } = visit;
          for (const { pair, target } of hops)
            this.addVisit({ ...target, tripleCount, linkCount: linkCount + 1, parent: { visit, edge: pair } }, buckets);
        }
      }
    }
  }

  /** Records `visit`, unless its entity has a path that is at least as good, or the budget is exceeded. */
  private addVisit(visit: Visit, buckets: VisitBuckets): void {
    const key = encodeEntityKey(visit);
    const existing = this.visits.get(key);
    if (existing && (existing.tripleCount < visit.tripleCount || existing.linkCount <= visit.linkCount)) return;
    if (!existing && !this.budget.trySpend(EFFORT_PER_ENTITY)) return;
    this.visits.set(key, visit);
    (buckets[visit.linkCount] ??= []).push(visit);
  }
}
