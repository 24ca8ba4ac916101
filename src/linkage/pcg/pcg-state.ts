// The **pair-wise connectivity graph** (PCG) has a node for each candidate pair, and an edge between two pairs whose
// entities are neighbours in both graphs (EPEA, equation 1). Training derives its edges from the two adjacencies.
import { type Adjacency, getDegree } from '../../graph/adjacency.js';
import { allocateSharedFloats, expandRowIndexes, gather, groupByKey } from '../../graph/collections/typed-arrays.js';
import type { Side } from '../../graph/model/side.js';
import { type MatchProbabilities, sumProbabilitiesByEntity } from '../pairs/pair-table.js';
import {
  alignRelations,
  type GraphPair,
  type RelationAlignment,
  transposeRelationAlignment,
} from './relation-alignment.js';

export interface WeightedAdjacency extends Adjacency {
  /** By entity: 1/√ln(2 + degree). A neighbour of many entities is weak evidence about each. */
  readonly rarity: Float32Array;
}

/** By entity of one graph: how much of its neighbourhood is matched. All counts are expected values. */
export interface NeighbourhoodStatistics {
  /** The probability that the entity itself has a match. */
  readonly matchProbability: Float32Array;
  /** Its matched neighbours. */
  readonly matchedCount: Float32Array;
  /** The same, each weighted by its squared rarity. */
  readonly rareMatchedCount: Float32Array;
  /** The matched neighbours that its true match would share: each is weighted by `linkCounterpartRate`. */
  readonly expectedSharedCount: Float32Array;
  /** The same with the rate squared, which favours relations that nearly always have a counterpart. */
  readonly reliableSharedCount: Float32Array;
  /** By link: the highest counterpart rate of its directed relations. */
  readonly linkCounterpartRate: Float32Array;
}

/**
 * The pair-wise connectivity graph (PCG) of one iteration, as structural blocking and features read it. Its nodes are
 * the pairs of `probabilities`. Its edges are implicit: `PcgNeighbourFinder` enumerates them.
 */
export interface PcgState {
  readonly graphs: Readonly<Record<Side, WeightedAdjacency>>;
  readonly probabilities: MatchProbabilities;
  readonly relationAlignment: RelationAlignment;
  readonly neighbourhoods: Readonly<Record<Side, NeighbourhoodStatistics>>;
}

/** Added to `rareMatchedCount` wherever it is a divisor. */
export const MATCHED_COUNT_SMOOTHING = 0.3;

export function addRarityWeights(adjacency: Adjacency): WeightedAdjacency {
  const rarity = allocateSharedFloats(adjacency.entityCount);
  for (let entity = 0; entity < rarity.length; entity++)
    rarity[entity] = 1 / Math.sqrt(Math.log(2 + getDegree(adjacency, entity)));
  return { ...adjacency, rarity };
}

/** @param previousAlignment Reused if given. Otherwise the relations are aligned from `probabilities`. */
export function buildPcgState(
  graphs: GraphPair<WeightedAdjacency>,
  probabilities: MatchProbabilities,
  previousAlignment?: RelationAlignment,
): PcgState {
  const entityProbabilities = sumProbabilitiesByEntity(probabilities, graphs.right.entityCount);
  const relationAlignment = previousAlignment ?? alignRelations(graphs, probabilities, entityProbabilities);
  const neighbourhoods = {
    left: computeNeighbourhoodStatistics(graphs.left, entityProbabilities.left, relationAlignment.leftCounterpartRate),
    right: computeNeighbourhoodStatistics(
      graphs.right,
      entityProbabilities.right,
      relationAlignment.rightCounterpartRate,
    ),
  };
  return { graphs, probabilities, relationAlignment, neighbourhoods };
}

/** Returns the state with left and right swapped. The rows of its `probabilities` are not sorted. */
export function transposePcgState({ graphs, probabilities, relationAlignment, neighbourhoods }: PcgState): PcgState {
  const { start, items } = groupByKey(probabilities.right, graphs.right.entityCount);
  return {
    graphs: { left: graphs.right, right: graphs.left },
    probabilities: {
      start,
      right: gather(expandRowIndexes(probabilities.start), items),
      probability: new Float32Array(items.length).map((_, pair) => probabilities.probability[items[pair]]),
    },
    relationAlignment: transposeRelationAlignment(relationAlignment),
    neighbourhoods: { left: neighbourhoods.right, right: neighbourhoods.left },
  };
}

function computeNeighbourhoodStatistics(
  { entityCount, neighbourStart, neighbours, edgeStart, edgeRelation, rarity }: WeightedAdjacency,
  matchProbability: Float32Array,
  relationCounterpartRate: Float32Array,
): NeighbourhoodStatistics {
  const matchedCount = allocateSharedFloats(entityCount);
  const rareMatchedCount = allocateSharedFloats(entityCount);
  const expectedSharedCount = allocateSharedFloats(entityCount);
  const reliableSharedCount = allocateSharedFloats(entityCount);
  const linkCounterpartRate = allocateSharedFloats(neighbours.length);
  for (let entity = 0; entity < entityCount; entity++) {
    for (let link = neighbourStart[entity]; link < neighbourStart[entity + 1]; link++) {
      const neighbour = neighbours[link];
      const probability = matchProbability[neighbour];
      let rate = 0;
      for (let edge = edgeStart[link]; edge < edgeStart[link + 1]; edge++)
        rate = Math.max(rate, relationCounterpartRate[edgeRelation[edge]]);
      linkCounterpartRate[link] = rate;
      matchedCount[entity] += probability;
      rareMatchedCount[entity] += probability * rarity[neighbour] * rarity[neighbour];
      expectedSharedCount[entity] += probability * rate;
      reliableSharedCount[entity] += probability * rate * rate;
    }
  }
  return {
    matchProbability,
    matchedCount,
    rareMatchedCount,
    expectedSharedCount,
    reliableSharedCount,
    linkCounterpartRate,
  };
}
