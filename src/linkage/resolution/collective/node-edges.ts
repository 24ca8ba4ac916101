import type { Adjacency } from '../../../graph/adjacency.js';
import { IntList } from '../../../graph/collections/int-list.js';
import { findLowerBound } from '../../../graph/collections/typed-arrays.js';
import { decodeRelation } from '../../../graph/model/directed-relation.js';
import { isTypeRelation } from '../../../graph/text/names.js';
import type { LinkageSource } from '../../task/sources.js';

/** The edges that are evidence: all but those to classes, and of a hub only those to its rarest neighbours. */
export interface NodeEdges {
  /** By node: the range of its edges, the rarest first. */
  readonly start: Int32Array;
  /** By edge. */
  readonly neighbours: Int32Array;
  /** By edge: its directed relation. */
  readonly relations: Int32Array;
  /** By edge: the number of nodes that have the same relation to the same neighbour. */
  readonly siblingCounts: Int32Array;
  /** By directed relation: 1 if each node has at most one such edge, and less if nodes have more. */
  readonly functionalities: Float32Array;
}

/** Bounds the cost of comparing two nodes. */
const MAX_EDGES_PER_NODE = 48;

export function selectNodeEdges({ graph, adjacency }: LinkageSource): NodeEdges {
  const { entityCount, neighbourStart, edgeStart, edgeRelation, edgeSpecificity } = adjacency;
  const isType = graph.relations.map(isTypeRelation);
  const start = new Int32Array(entityCount + 1);
  const [neighbours, relations, siblingCounts] = [new IntList(), new IntList(), new IntList()];
  for (let node = 0; node < entityCount; node++) {
    const edges: { edge: number; neighbour: number }[] = [];
    for (let link = neighbourStart[node]; link < neighbourStart[node + 1]; link++)
      for (let edge = edgeStart[link]; edge < edgeStart[link + 1]; edge++)
        if (!isType[decodeRelation(edgeRelation[edge])]) edges.push({ edge, neighbour: adjacency.neighbours[link] });
    edges.sort((a, b) => edgeSpecificity[b.edge] - edgeSpecificity[a.edge]);
    for (const { edge, neighbour } of edges.slice(0, MAX_EDGES_PER_NODE)) {
      neighbours.push(neighbour);
      relations.push(edgeRelation[edge]);
      siblingCounts.push(Math.round(edgeSpecificity[edge] ** -2));
    }
    start[node + 1] = neighbours.length;
  }
  return {
    start,
    neighbours: neighbours.view(),
    relations: relations.view(),
    siblingCounts: siblingCounts.view(),
    functionalities: measureFunctionalities(adjacency),
  };
}

export function areAdjacent({ neighbourStart, neighbours }: Adjacency, node: number, otherNode: number): boolean {
  const link = findLowerBound(neighbours, neighbourStart[node], neighbourStart[node + 1], otherNode);
  return link < neighbourStart[node + 1] && neighbours[link] === otherNode;
}

/** As in PARIS: the number of nodes that have a relation, over the number of its edges. */
function measureFunctionalities({
  directedRelationCount,
  groupRelation,
  groupNeighbourStart,
}: Adjacency): Float32Array {
  const [nodeCounts, edgeCounts] = [0, 1].map(() => new Float32Array(directedRelationCount));
  groupRelation.forEach((relation, group) => {
    nodeCounts[relation]++;
    edgeCounts[relation] += groupNeighbourStart[group + 1] - groupNeighbourStart[group];
  });
  return nodeCounts.map((nodeCount, relation) => nodeCount / Math.max(1, edgeCounts[relation]));
}
