import { buildAdjacency } from '../../graph/adjacency.js';
import { gather, groupByKey } from '../../graph/collections/typed-arrays.js';
import { decodeRelation, isIncoming } from '../../graph/model/directed-relation.js';
import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import type { EntityPair } from '../pairs/pair-table.js';
import { PcgNeighbourFinder } from './neighbour-finder.js';

/** `source` and `target` are indexes of nodes. Each relation is an index in its own graph. */
export interface PcgEdge {
  readonly source: number;
  readonly leftRelation: number;
  readonly rightRelation: number;
  readonly target: number;
}

/**
 * Yields the edges of the pair-wise connectivity graph over `nodes`, by equation 1 of the EPEA paper: the triples
 * ⟨a, r, b⟩ and ⟨a', r', b'⟩ give the edge ⟨(a, a'), (r, r'), (b, b')⟩.
 */
export function* generatePcgEdges(
  leftGraph: KnowledgeGraph,
  rightGraph: KnowledgeGraph,
  nodes: readonly EntityPair[],
): Generator<PcgEdge> {
  const [left, right] = [leftGraph, rightGraph].map((graph) => buildAdjacency(graph, { keepLoops: true }));
  const [leftEntities, rightEntities] = [0, 1].map((column) => new Int32Array(nodes.map((node) => node[column])));
  const { start, items: nodeByPair } = groupByKey(leftEntities, left.entityCount);
  const table = { start, right: gather(rightEntities, nodeByPair) };
  const finder = new PcgNeighbourFinder(left, right, table);
  for (let leftEntity = 0; leftEntity < left.entityCount; leftEntity++) {
    finder.setLeftEntity(leftEntity);
    for (let pair = start[leftEntity]; pair < start[leftEntity + 1]; pair++) {
      for (let index = finder.findNeighbours(table.right[pair]) - 1; index >= 0; index--) {
        const leftLink = finder.leftLinks[index];
        const rightLink = finder.rightLinks[index];
        for (let leftEdge = left.edgeStart[leftLink]; leftEdge < left.edgeStart[leftLink + 1]; leftEdge++) {
          for (let rightEdge = right.edgeStart[rightLink]; rightEdge < right.edgeStart[rightLink + 1]; rightEdge++) {
            if (isIncoming(left.edgeRelation[leftEdge]) || isIncoming(right.edgeRelation[rightEdge])) continue;
            yield {
              source: nodeByPair[pair],
              leftRelation: decodeRelation(left.edgeRelation[leftEdge]),
              rightRelation: decodeRelation(right.edgeRelation[rightEdge]),
              target: nodeByPair[finder.pairIndexes[index]],
            };
          }
        }
      }
    }
  }
}
