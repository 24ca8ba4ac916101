import {
  createPairInterner,
  findInternedPair,
  internPair,
  type PairInterner,
} from '../../compute/numeric/pair-interner.js';
import type { Adjacency } from '../../graph/adjacency.js';
import { allocateSharedFloats, groupByKey, type Groups } from '../../graph/collections/typed-arrays.js';
import { encodeIncoming, encodeOutgoing } from '../../graph/model/directed-relation.js';
import type { Side } from '../../graph/model/side.js';
import {
  type EntityPair,
  type MatchProbabilities,
  MIN_TRAINING_PROBABILITY,
  sumProbabilitiesByEntity,
} from '../pairs/pair-table.js';
import type { LinkageSources } from '../task/sources.js';
import { PcgNeighbourFinder } from './neighbour-finder.js';

// In this file, a relation is always a directed relation.

/** Which relations of the left graph correspond to which of the right. Only pairs that co-occur are stored. */
export interface RelationAlignment {
  readonly pairs: PairInterner;
  /** By relation pair: from 0 to 1. */
  readonly strength: Float32Array;
  /** By relation pair: the expected number of PCG edges between matches that have it. */
  readonly support: Float32Array;
  /** By left relation: its relation pairs, by descending strength. */
  readonly pairsByLeftRelation: Groups;
  /** By relation: the fraction of its edges to matched neighbours that have a counterpart in the other graph. */
  readonly leftCounterpartRate: Float32Array;
  readonly rightCounterpartRate: Float32Array;
  /** By relation: high if it has few observations. The product of two is the strength of a pair that is not stored. */
  readonly leftUncertainty: Float32Array;
  readonly rightUncertainty: Float32Array;
}

export interface GraphPair<Graph extends Adjacency = Adjacency> extends Readonly<Record<Side, Graph>> {
  /** Pairs of undirected relations that have the same name in both graphs. */
  readonly sameRelations: readonly EntityPair[];
}

/** Added to each relation's number of edges, so that a single co-occurrence gives a low strength. */
const SMOOTHING_COUNT = 1;
/** Entities are indexed by a hash of their ids, so the first pairs are an unbiased sample of a larger graph. */
const MAX_TRAINING_PAIRS = 150_000;
/** The resolution of the counting sort by strength. */
const STRENGTH_BUCKET_COUNT = 1000;
/** The strength of two relations of which neither has been observed. */
const PRIOR_STRENGTH = 0.3;

/** Returns how well two relations correspond, from 0 to 1. */
export function getRelationStrength(alignment: RelationAlignment, leftRelation: number, rightRelation: number): number {
  const pair = findInternedPair(alignment.pairs, leftRelation, rightRelation);
  return pair < 0
    ? alignment.leftUncertainty[leftRelation] * alignment.rightUncertainty[rightRelation]
    : alignment.strength[pair];
}

/**
 * Counts the PCG edges between probable pairs by their pair of relations, relative to the edges of each relation that
 * could have had a counterpart.
 * @param entityProbabilities The result of `sumProbabilitiesByEntity` for `probabilities`.
 */
export function alignRelations(
  graphs: GraphPair,
  probabilities: MatchProbabilities,
  entityProbabilities: Record<Side, Float32Array>,
): RelationAlignment {
  const { left, right } = graphs;
  const { pairs, counts, sampleWeights } = countCooccurrences(graphs, probabilities);
  const leftEdgeCounts = countEdgesToMatches(left, sampleWeights.left, entityProbabilities.left);
  const rightEdgeCounts = countEdgesToMatches(right, sampleWeights.right, entityProbabilities.right);
  const strength = allocateSharedFloats(pairs.size);
  const leftCounterpartRate = allocateSharedFloats(left.directedRelationCount);
  const rightCounterpartRate = allocateSharedFloats(right.directedRelationCount);
  counts.forEach((count, pair) => {
    const [leftRelation, rightRelation] = [pairs.first[pair], pairs.second[pair]];
    const leftRate = Math.min(1, count / (leftEdgeCounts[leftRelation] + SMOOTHING_COUNT));
    const rightRate = Math.min(1, count / (rightEdgeCounts[rightRelation] + SMOOTHING_COUNT));
    strength[pair] = Math.sqrt(Math.max(leftRate, rightRate));
    leftCounterpartRate[leftRelation] = Math.max(leftCounterpartRate[leftRelation], leftRate);
    rightCounterpartRate[rightRelation] = Math.max(rightCounterpartRate[rightRelation], rightRate);
  });
  return {
    pairs,
    strength,
    support: Float32Array.from(counts),
    pairsByLeftRelation: groupByLeftRelation(pairs, strength, left.directedRelationCount),
    leftCounterpartRate,
    rightCounterpartRate,
    leftUncertainty: computeUncertainty(leftEdgeCounts),
    rightUncertainty: computeUncertainty(rightEdgeCounts),
  };
}

/** `alignRelations` for the sources of a task. */
export function alignSourceRelations(sources: LinkageSources, probabilities: MatchProbabilities): RelationAlignment {
  const graphs = { left: sources.left.adjacency, right: sources.right.adjacency, sameRelations: sources.sameRelations };
  return alignRelations(graphs, probabilities, sumProbabilitiesByEntity(probabilities, graphs.right.entityCount));
}

/** Returns the alignment with left and right swapped. */
export function transposeRelationAlignment(alignment: RelationAlignment): RelationAlignment {
  const { first, second, size } = alignment.pairs;
  const pairs = createPairInterner();
  for (let pair = 0; pair < size; pair++) internPair(pairs, second[pair], first[pair]);
  return {
    ...alignment,
    pairs,
    pairsByLeftRelation: groupByLeftRelation(pairs, alignment.strength, alignment.rightCounterpartRate.length),
    leftCounterpartRate: alignment.rightCounterpartRate,
    rightCounterpartRate: alignment.leftCounterpartRate,
    leftUncertainty: alignment.rightUncertainty,
    rightUncertainty: alignment.leftUncertainty,
  };
}

interface Cooccurrences {
  readonly pairs: PairInterner;
  /** By relation pair: its PCG edges, each weighted by the probabilities of both nodes. */
  readonly counts: number[];
  /** By entity: the summed probability of its pairs whose edges were counted. */
  readonly sampleWeights: Record<Side, Float32Array>;
}

function countCooccurrences(
  { left, right, sameRelations }: GraphPair,
  probabilities: MatchProbabilities,
): Cooccurrences {
  const pairs = createPairInterner();
  const counts: number[] = [];
  const addCount = (leftRelation: number, rightRelation: number, amount: number): void => {
    const pair = internPair(pairs, leftRelation, rightRelation);
    if (pair < counts.length) counts[pair] += amount;
    else counts.push(amount);
  };
  const addLinkCounts = (leftLink: number, rightLink: number, amount: number): void => {
    for (let leftEdge = left.edgeStart[leftLink]; leftEdge < left.edgeStart[leftLink + 1]; leftEdge++) {
      for (let rightEdge = right.edgeStart[rightLink]; rightEdge < right.edgeStart[rightLink + 1]; rightEdge++)
        addCount(left.edgeRelation[leftEdge], right.edgeRelation[rightEdge], amount);
    }
  };
  for (const [leftRelation, rightRelation] of sameRelations) {
    for (const encode of [encodeOutgoing, encodeIncoming])
      addCount(encode(leftRelation), encode(rightRelation), SMOOTHING_COUNT);
  }

  const { start, probability } = probabilities;
  const sampleWeights = { left: new Float32Array(left.entityCount), right: new Float32Array(right.entityCount) };
  const finder = new PcgNeighbourFinder(left, right, probabilities);
  let sampleSize = 0;
  for (let leftEntity = 0; leftEntity < left.entityCount && sampleSize < MAX_TRAINING_PAIRS; leftEntity++) {
    for (let pair = start[leftEntity]; pair < start[leftEntity + 1]; pair++) {
      if (probability[pair] < MIN_TRAINING_PROBABILITY) break;
      if (pair === start[leftEntity]) finder.setLeftEntity(leftEntity);
      const rightEntity = probabilities.right[pair];
      sampleSize++;
      sampleWeights.left[leftEntity] += probability[pair];
      sampleWeights.right[rightEntity] += probability[pair];
      for (let index = finder.findNeighbours(rightEntity) - 1; index >= 0; index--) {
        const amount = probability[pair] * probability[finder.pairIndexes[index]];
        addLinkCounts(finder.leftLinks[index], finder.rightLinks[index], amount);
      }
    }
  }
  return { pairs, counts, sampleWeights };
}

/** Returns, by relation, the expected number of its edges from a sampled entity to a matched neighbour. */
function countEdgesToMatches(
  graph: Adjacency,
  sampleWeights: Float32Array,
  matchProbability: Float32Array,
): Float64Array {
  const { groupStart, groupRelation, groupNeighbourStart, groupNeighbours } = graph;
  const edgeCounts = new Float64Array(graph.directedRelationCount);
  for (let entity = 0; entity < graph.entityCount; entity++) {
    if (sampleWeights[entity] === 0) continue;
    for (let group = groupStart[entity]; group < groupStart[entity + 1]; group++) {
      let matchedCount = 0;
      for (let index = groupNeighbourStart[group]; index < groupNeighbourStart[group + 1]; index++)
        matchedCount += matchProbability[groupNeighbours[index]];
      edgeCounts[groupRelation[group]] += sampleWeights[entity] * matchedCount;
    }
  }
  return edgeCounts;
}

function groupByLeftRelation(pairs: PairInterner, strength: Float32Array, leftRelationCount: number): Groups {
  const buckets = Int32Array.from(strength, (value) => (1 - value) * STRENGTH_BUCKET_COUNT);
  const byDescendingStrength = groupByKey(buckets, STRENGTH_BUCKET_COUNT + 1).items;
  return groupByKey(pairs.first.subarray(0, pairs.size), leftRelationCount, byDescendingStrength);
}

function computeUncertainty(edgeCounts: Float64Array): Float32Array {
  return Float32Array.from(edgeCounts, (count) => Math.sqrt(PRIOR_STRENGTH / (1 + count)));
}
