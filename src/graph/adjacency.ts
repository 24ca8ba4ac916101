import { allocateSharedFloats, allocateSharedInts, gather, sortRowIndexes } from './collections/typed-arrays.js';
import { encodeIncoming, encodeOutgoing } from './model/directed-relation.js';
import type { KnowledgeGraph, Triples } from './model/knowledge-graph.js';

/**
 * Compressed sparse row (CSR) indexes of a graph's edges. Each triple is an edge of its subject and of its object. The
 * edges are indexed twice: here by distinct neighbour, and in `AdjacencyGroups` by directed relation.
 */
export interface Adjacency extends AdjacencyGroups {
  readonly entityCount: number;
  readonly directedRelationCount: number;
  /** By entity: its range in `neighbours`, which is sorted within the range. */
  readonly neighbourStart: Int32Array;
  readonly neighbours: Int32Array;
  /** By index in `neighbours`: the range of its edges in `edgeRelation` and `edgeSpecificity`. */
  readonly edgeStart: Int32Array;
  /** By edge: its directed relation. */
  readonly edgeRelation: Int32Array;
  /** By edge: 1/√n, where n entities have an edge with the same directed relation to the same neighbour. */
  readonly edgeSpecificity: Float32Array;
}

/** An **adjacency group** holds all neighbours of one entity by one directed relation. */
export interface AdjacencyGroups {
  /** By entity: the range of its groups, which are sorted by `groupRelation`. */
  readonly groupStart: Int32Array;
  /** By group: its directed relation. */
  readonly groupRelation: Int32Array;
  /** By group: its range in `groupNeighbours`. */
  readonly groupNeighbourStart: Int32Array;
  readonly groupNeighbours: Int32Array;
}

/** Returns the number of distinct neighbours of `entity`. */
export function getDegree(graph: Adjacency, entity: number): number {
  return graph.neighbourStart[entity + 1] - graph.neighbourStart[entity];
}

export function countEdges({ neighbourStart, edgeStart }: Adjacency, entity: number): number {
  return edgeStart[neighbourStart[entity + 1]] - edgeStart[neighbourStart[entity]];
}

/** @param options.keepLoops Whether to index triples whose subject is their object. */
export function buildAdjacency(graph: KnowledgeGraph, { keepLoops = false } = {}): Adjacency {
  const entityCount = graph.entities.length;
  const directedRelationCount = 2 * graph.relations.length;
  const { from, directedRelation, to } = listDirectedEdges(graph.triples, keepLoops);
  const keyCount = Math.max(entityCount, directedRelationCount);
  const byNeighbour = sortRowIndexes([from, to, directedRelation], keyCount);
  const byRelation = sortRowIndexes([from, directedRelation, to], keyCount);
  const neighbourRuns = findRuns(byNeighbour, from, to, entityCount);
  const groupRuns = findRuns(byRelation, from, directedRelation, entityCount);

  const siblingCounts = new Int32Array(from.length);
  for (let group = 0; group < groupRuns.key.length; group++) {
    const size = groupRuns.itemStart[group + 1] - groupRuns.itemStart[group];
    for (let i = groupRuns.itemStart[group]; i < groupRuns.itemStart[group + 1]; i++)
      siblingCounts[byRelation[i] ^ 1] = size;
  }
  const edgeSpecificity = allocateSharedFloats(from.length);
  for (let edge = 0; edge < from.length; edge++)
    edgeSpecificity[edge] = 1 / Math.sqrt(siblingCounts[byNeighbour[edge]]);
  return {
    entityCount,
    directedRelationCount,
    neighbourStart: neighbourRuns.start,
    neighbours: neighbourRuns.key,
    edgeStart: neighbourRuns.itemStart,
    edgeRelation: gather(directedRelation, byNeighbour),
    edgeSpecificity,
    ...toAdjacencyGroups(groupRuns, gather(to, byRelation)),
  };
}

/** Builds only the adjacency groups, self-loops included, in half the memory of `buildAdjacency`. */
export function buildAdjacencyGroups(triples: Triples, entityCount: number, relationCount: number): AdjacencyGroups {
  const { from, directedRelation, to } = listDirectedEdges(triples, true);
  const byRelation = sortRowIndexes([from, directedRelation, to], Math.max(entityCount, 2 * relationCount));
  return toAdjacencyGroups(findRuns(byRelation, from, directedRelation, entityCount), gather(to, byRelation));
}

function toAdjacencyGroups({ start, key, itemStart }: Runs, groupNeighbours: Int32Array): AdjacencyGroups {
  return { groupStart: start, groupRelation: key, groupNeighbourStart: itemStart, groupNeighbours };
}

/** Lists each triple as two edges, at 2i and 2i + 1, so that `edge ^ 1` is the reverse of `edge`. */
function listDirectedEdges(
  triples: Triples,
  keepLoops: boolean,
): Record<'from' | 'directedRelation' | 'to', Int32Array> {
  const { subject, relation, object } = triples;
  const [from, directedRelation, to] = [0, 1, 2].map(() => new Int32Array(2 * subject.length));
  let count = 0;
  for (let i = 0; i < subject.length; i++) {
    if (subject[i] === object[i] && !keepLoops) continue;
    from[count] = to[count + 1] = subject[i];
    to[count] = from[count + 1] = object[i];
    directedRelation[count] = encodeOutgoing(relation[i]);
    directedRelation[count + 1] = encodeIncoming(relation[i]);
    count += 2;
  }
  return {
    from: from.subarray(0, count),
    directedRelation: directedRelation.subarray(0, count),
    to: to.subarray(0, count),
  };
}

interface Runs {
  /** By entity: the range of its runs. */
  start: Int32Array;
  key: Int32Array;
  /** By run: its range in the sorted edge order. */
  itemStart: Int32Array;
}

/** Run-length encodes the edges in `order`, which is sorted by entity and then by key. */
function findRuns(order: Int32Array, entities: Int32Array, keys: Int32Array, entityCount: number): Runs {
  const start = allocateSharedInts(entityCount + 1);
  const key = allocateSharedInts(order.length);
  const itemStart = allocateSharedInts(order.length + 1);
  let count = 0;
  for (let i = 0; i < order.length; i++) {
    const edge = order[i];
    if (i > 0 && entities[edge] === entities[order[i - 1]] && keys[edge] === keys[order[i - 1]]) continue;
    start[entities[edge] + 1]++;
    key[count] = keys[edge];
    itemStart[count++] = i;
  }
  itemStart[count] = order.length;
  for (let entity = 0; entity < entityCount; entity++) start[entity + 1] += start[entity];
  return { start, key: key.subarray(0, count), itemStart: itemStart.subarray(0, count + 1) };
}
