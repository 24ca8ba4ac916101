import { WorkBudget } from '../../common/work-budget.js';
import { encodeEntityKey, type EntityRef } from '../model/entity.js';
import type { EdgeFilter } from './edge-filter.js';
import { createLinkEdge, type PathEdge } from './path-edges.js';
import { type FrontierIntersection, SearchFrontier, type Visit } from './search-frontier.js';

export interface PathSearchLimits {
  /** The maximum number of triples in a path. */
  readonly maxLength: number;
  /** The work budget. See `EFFORT_PER_ENTITY` for the unit. */
  readonly maxEffort: number;
}

/** `edges[i]` connects `entities[i]` and `entities[i + 1]`. */
export interface Path {
  /** The number of triples. Links do not count. */
  readonly length: number;
  readonly entities: readonly EntityRef[];
  readonly edges: readonly PathEdge[];
}

export interface PathSearchResult {
  /** NONE if no path is within `maxLength`, and GAVE_UP if `maxEffort` was exceeded first. */
  readonly outcome: 'FOUND' | 'NONE' | 'GAVE_UP';
  readonly path?: Path;
  /** A lower bound on the length of any path. */
  readonly minLength: number;
}

/**
 * Finds the path with the fewest triples, and among those the fewest links. The search is bidirectional, and always
 * advances the cheaper frontier, so a high-degree entity is expanded only when the other frontier costs as much.
 * @param filter Must not restrict the direction of triples.
 */
export async function findShortestPath(
  source: EntityRef,
  target: EntityRef,
  filter: EdgeFilter,
  { maxLength, maxEffort }: PathSearchLimits,
): Promise<PathSearchResult> {
  const budget = new WorkBudget(maxEffort);
  const [forward, backward] = [new SearchFrontier(filter, budget), new SearchFrontier(filter, budget)];
  await forward.start(source);
  const linkedTarget = forward.visits.get(encodeEntityKey(target));
  if (linkedTarget) return createFoundResult(reversePath(traceBack(linkedTarget, filter)));
  // Length 0 is excluded only if the budget sufficed to follow all links from the source.
  const initialMinLength = budget.isExceeded ? 0 : 1;
  await backward.start(target);

  // Until the frontiers intersect, every path is longer than the sum of their radii.
  const getMinLength = (): number => initialMinLength + forward.radius + backward.radius;
  while (getMinLength() <= maxLength) {
    if (budget.isExceeded) return { outcome: 'GAVE_UP', minLength: getMinLength() };
    if (forward.isExhausted || backward.isExhausted) break;
    const [near, far] = forward.nextCost <= backward.nextCost ? [forward, backward] : [backward, forward];
    const intersection = await near.advance(far);
    if (!intersection) continue;
    const path = joinPaths(intersection, filter);
    return createFoundResult(near === forward ? path : reversePath(path));
  }
  return { outcome: 'NONE', minLength: maxLength + 1 };
}

function createFoundResult(path: Path): PathSearchResult {
  return { outcome: 'FOUND', path, minLength: path.length };
}

/** Returns the path from the start of the near frontier to the start of the far frontier. */
function joinPaths({ near, neighbour, far }: FrontierIntersection, filter: EdgeFilter): Path {
  const [first, second] = [reversePath(traceBack(near, filter)), traceBack(far, filter)];
  return {
    length: first.length + 1 + second.length,
    entities: [...first.entities, ...second.entities],
    edges: [...first.edges, filter.getTripleEdge(near, neighbour), ...second.edges],
  };
}

/** Returns the path from `visit` to the start of its frontier. */
function traceBack(visit: Visit, filter: EdgeFilter): Path {
  const entities: EntityRef[] = [visit];
  const edges: PathEdge[] = [];
  for (let { parent } = visit; parent; parent = parent.visit.parent) {
    const { edge } = parent;
    entities.push(parent.visit);
    edges.push('directedRelation' in edge ? filter.getTripleEdge(parent.visit, edge) : createLinkEdge(edge));
  }
  return { length: visit.tripleCount, entities, edges };
}

function reversePath({ length, entities, edges }: Path): Path {
  return { length, entities: entities.toReversed(), edges: edges.toReversed() };
}
