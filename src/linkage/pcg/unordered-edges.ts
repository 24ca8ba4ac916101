import { gather } from '../../graph/collections/typed-arrays.js';
import { findNameIndexes, type KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import type { Side } from '../../graph/model/side.js';
import type { EntityPair } from '../pairs/pair-table.js';
import { generatePcgEdges, type PcgEdge } from './edges.js';

/**
 * Like `generatePcgEdges`, for unordered pairs of the records of `graphs`: the triples ⟨a, r, b⟩ and ⟨a', r', b'⟩ give
 * an edge from the node (a, a') to the node of b and b' in either order.
 * @param nodes Record indexes, which number the entities of all `graphs` consecutively.
 * @param relations The names that the edges' relations index. They include those of all `graphs`.
 */
export function* generateUnorderedPcgEdges(
  graphs: readonly KnowledgeGraph[],
  nodes: Readonly<Record<Side, Int32Array>>,
  relations: readonly string[],
): Generator<PcgEdge> {
  const union = uniteGraphs(graphs, relations);
  if (union.triples.subject.length === 0) return;
  const pairs = Array.from(nodes.left, (left, node): EntityPair => [left, nodes.right[node]]);
  const reversedPairs = pairs.map(([left, right]): EntityPair => [right, left]);
  // Both orders of a target can give the same edge. The edges of one source are consecutive.
  const yieldedKeys = new Set<string>();
  let currentSource = -1;
  for (const edge of generatePcgEdges(union, union, pairs.concat(reversedPairs))) {
    if (edge.source >= pairs.length) continue;
    if (edge.source !== currentSource) yieldedKeys.clear();
    currentSource = edge.source;
    const target = edge.target % pairs.length;
    const key = `${edge.leftRelation} ${edge.rightRelation} ${target}`;
    if (!yieldedKeys.has(key)) yield { ...edge, target };
    yieldedKeys.add(key);
  }
}

/** Returns the disjoint union of `graphs`. */
function uniteGraphs(graphs: readonly KnowledgeGraph[], relations: readonly string[]): KnowledgeGraph {
  const tripleCount = graphs.reduce((sum, { triples }) => sum + triples.subject.length, 0);
  const [subject, relation, object] = [0, 1, 2].map(() => new Int32Array(tripleCount));
  let [entityOffset, tripleOffset] = [0, 0];
  for (const graph of graphs) {
    const addOffset = (entity: number): number => entityOffset + entity;
    subject.set(graph.triples.subject.map(addOffset), tripleOffset);
    relation.set(gather(findNameIndexes(graph.relations, relations), graph.triples.relation), tripleOffset);
    object.set(graph.triples.object.map(addOffset), tripleOffset);
    entityOffset += graph.entities.length;
    tripleOffset += graph.triples.subject.length;
  }
  return {
    entities: graphs.flatMap(({ entities }) => entities),
    relations,
    triples: { subject, relation, object },
    literals: graphs.flatMap(({ literals }) => literals),
  };
}
