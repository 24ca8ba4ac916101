import type { Random } from '../../../compute/numeric/random.js';
import type { Adjacency } from '../../../graph/adjacency.js';
import { findLowerBound } from '../../../graph/collections/typed-arrays.js';
import { decodeRelation, isIncoming, isOutgoing } from '../../../graph/model/directed-relation.js';
import type { Triples } from '../../../graph/model/knowledge-graph.js';

/** By triple: the two relations of a path from its head to its tail, or -1 if there is no such path. */
export interface Paths {
  readonly first: Int32Array;
  readonly second: Int32Array;
}

/**
 * Samples one two-step path per triple, with the probability R(p|h,t) / Z of equation 7, by reservoir sampling. R is
 * PTransE's reliability: the fraction of a resource that reaches t, if each step splits it evenly among its targets.
 */
export function samplePaths({ subject, object }: Triples, graph: Adjacency, random: Random): Paths {
  const { neighbourStart, neighbours, edgeStart, edgeRelation, edgeSpecificity } = graph;
  const { groupStart, groupRelation, groupNeighbourStart } = graph;
  const [first, second] = [0, 1].map(() => new Int32Array(subject.length).fill(-1));
  for (let triple = 0; triple < subject.length; triple++) {
    const [head, tail] = [subject[triple], object[triple]];
    let totalReliability = 0;
    const sampleThroughNeighbour = (headLink: number, tailLink: number): void => {
      for (let headEdge = edgeStart[headLink]; headEdge < edgeStart[headLink + 1]; headEdge++) {
        if (isIncoming(edgeRelation[headEdge])) continue;
        const group = findLowerBound(groupRelation, groupStart[head], groupStart[head + 1], edgeRelation[headEdge]);
        for (let tailEdge = edgeStart[tailLink]; tailEdge < edgeStart[tailLink + 1]; tailEdge++) {
          if (isOutgoing(edgeRelation[tailEdge])) continue;
          const reliability =
            edgeSpecificity[tailEdge] ** 2 / (groupNeighbourStart[group + 1] - groupNeighbourStart[group]);
          totalReliability += reliability;
          if (random.next() * totalReliability >= reliability) continue;
          first[triple] = decodeRelation(edgeRelation[headEdge]);
          second[triple] = decodeRelation(edgeRelation[tailEdge]);
        }
      }
    };

    // Binary-search each neighbour of the lower-degree entity among those of the other, so the cost follows the lower
    // degree.
    const isHeadSmaller =
      neighbourStart[head + 1] - neighbourStart[head] <= neighbourStart[tail + 1] - neighbourStart[tail];
    const [smallerEnd, largerEnd] = isHeadSmaller ? [head, tail] : [tail, head];
    let otherLink = neighbourStart[largerEnd];
    for (let link = neighbourStart[smallerEnd]; link < neighbourStart[smallerEnd + 1]; link++) {
      otherLink = findLowerBound(neighbours, otherLink, neighbourStart[largerEnd + 1], neighbours[link]);
      if (otherLink === neighbourStart[largerEnd + 1]) break;
      if (neighbours[otherLink] !== neighbours[link]) continue;
      if (isHeadSmaller) sampleThroughNeighbour(link, otherLink);
      else sampleThroughNeighbour(otherLink, link);
    }
  }
  return { first, second };
}
