import { type Adjacency, getDegree } from '../../graph/adjacency.js';
import { isCertain, type Ranking, type ScoredPair } from '../assignment/ranking.js';
import { getCardinalityPolicy } from '../task/cardinality.js';

export interface InformativePair extends ScoredPair {
  /** The expected benefit of labelling the pair. It has no unit, and is comparable only within one run. */
  readonly informativeness: number;
}

const NEIGHBOUR_INFLUENCE_WEIGHT = 4;

/**
 * A label is positive with probability p, and then removes an uncertainty of 1 − p, scaled by the pair's `influence`.
 */
export function computeInformativeness(probability: number, influence: number): number {
  return probability * (1 - probability) * influence;
}

/**
 * Returns an unlabelled pair of each left entity, by descending informativeness. It is the entity's best pair, or its
 * most uncertain one if it may have several matches.
 */
export function rankByInformativeness(ranking: Ranking): InformativePair[] {
  const getInfluence = createInfluenceEstimator(ranking);
  const isLeftUnique = getCardinalityPolicy(ranking.task.cardinality).isUnique('left');
  const getUncertainty = ({ probability }: ScoredPair): number => computeInformativeness(probability, 1);
  const selectQuestion = (row: ScoredPair[]): ScoredPair[] =>
    (isLeftUnique ? row.slice(0, 1) : row)
      .filter((pair) => !isCertain(pair))
      .sort((a, b) => getUncertainty(b) - getUncertainty(a))
      .slice(0, 1);
  return Array.from(ranking.iterateRows(isLeftUnique ? 1 : Infinity), selectQuestion)
    .flat()
    .map((pair) => ({ ...pair, informativeness: computeInformativeness(pair.probability, getInfluence(pair)) }))
    .sort((a, b) => b.informativeness - a.informativeness);
}

/** Returns a function that estimates a pair's influence: 1 for the pair, plus a term for its uncertain neighbours. */
export function createInfluenceEstimator(ranking: Ranking): (pair: ScoredPair) => number {
  const { left, right } = ranking.sources;
  const leftUncertainty = new Float32Array(left.adjacency.entityCount).fill(1);
  const rightUncertainty = new Float32Array(right.adjacency.entityCount).fill(1);
  for (let leftIndex = 0; leftIndex < leftUncertainty.length; leftIndex++) {
    for (const { rightIndex, probability } of ranking.getPairs(leftIndex, 2)) {
      leftUncertainty[leftIndex] = Math.min(leftUncertainty[leftIndex], 1 - probability);
      rightUncertainty[rightIndex] = Math.min(rightUncertainty[rightIndex], 1 - probability);
    }
  }
  const leftSums = sumNeighbourUncertainties(left.adjacency, leftUncertainty);
  const rightSums = sumNeighbourUncertainties(right.adjacency, rightUncertainty);
  return ({ leftIndex, rightIndex }) =>
    1 + NEIGHBOUR_INFLUENCE_WEIGHT * Math.sqrt(leftSums[leftIndex] * rightSums[rightIndex]);
}

/** By entity: the sum over its neighbours, each weighted by 1/√degree and by the inverse size of its adjacency group. */
function sumNeighbourUncertainties(graph: Adjacency, uncertainty: Float32Array): Float64Array {
  return Float64Array.from(uncertainty, (_, entity) => {
    let sum = 0;
    for (let group = graph.groupStart[entity]; group < graph.groupStart[entity + 1]; group++) {
      const [start, end] = [graph.groupNeighbourStart[group], graph.groupNeighbourStart[group + 1]];
      for (let index = start; index < end; index++) {
        const neighbour = graph.groupNeighbours[index];
        sum += uncertainty[neighbour] / Math.sqrt(getDegree(graph, neighbour)) / (end - start);
      }
    }
    return sum;
  });
}
