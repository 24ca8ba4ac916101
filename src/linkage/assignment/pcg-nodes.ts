import { isCertain, type Ranking, type ScoredPair } from './ranking.js';

/** This many of the best pairs of each entity, left or right, are nodes however improbable they are. */
export const MIN_NODES_PER_ENTITY = 3;
/** Every pair with at least this probability is a node. */
export const NODE_PROBABILITY_THRESHOLD = 0.01;

/**
 * Selects the pairs that a run stores as the nodes of its pair-wise connectivity graph (PCG): the best pairs of each
 * entity, all sufficiently probable pairs, and all labelled pairs and suspect seeds.
 * @returns The certain pairs, then the others by descending probability.
 */
export function selectPcgNodes(ranking: Ranking): ScoredPair[] {
  const rightCount = ranking.sources.right.graph.entities.length;
  const nodes: ScoredPair[] = [];
  // The best pairs of each right entity, by descending probability. Null stands for a pair that is already in `nodes`.
  const bestPairsByRight = new Array<ScoredPair | null>(MIN_NODES_PER_ENTITY * rightCount).fill(null);
  const bestProbabilitiesByRight = new Float64Array(bestPairsByRight.length).fill(-1);
  for (const row of ranking.iterateRows(Infinity)) {
    for (let rank = 0; rank < row.length; rank++) {
      const pair = row[rank];
      const isNode =
        rank < MIN_NODES_PER_ENTITY || pair.probability >= NODE_PROBABILITY_THRESHOLD || pair.origin !== 'predicted';
      if (isNode) nodes.push(pair);
      const firstSlot = MIN_NODES_PER_ENTITY * pair.rightIndex;
      let slot = firstSlot + MIN_NODES_PER_ENTITY - 1;
      if (pair.probability <= bestProbabilitiesByRight[slot]) continue;
      for (; slot > firstSlot && bestProbabilitiesByRight[slot - 1] < pair.probability; slot--) {
        bestProbabilitiesByRight[slot] = bestProbabilitiesByRight[slot - 1];
        bestPairsByRight[slot] = bestPairsByRight[slot - 1];
      }
      bestProbabilitiesByRight[slot] = pair.probability;
      bestPairsByRight[slot] = isNode ? null : pair;
    }
  }
  for (const pair of bestPairsByRight) if (pair) nodes.push(pair);
  return [
    ...nodes.filter(isCertain).sort(compareRanks),
    ...nodes.filter((pair) => !isCertain(pair)).sort(compareRanks),
  ];
}

function compareRanks(a: ScoredPair, b: ScoredPair): number {
  return b.probability - a.probability || a.leftIndex - b.leftIndex || a.rightIndex - b.rightIndex;
}
