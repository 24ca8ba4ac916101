import { InputError } from '../../../common/errors.js';
import type { TypedEdges } from '../../../compute/models/node-ranking/attention-graph.js';
import type { RankingExamples } from '../../../compute/models/node-ranking/model.js';
import { createPairInterner, internPair } from '../../../compute/numeric/pair-interner.js';
import { expandRowIndexes, groupByKey, toSharedInts } from '../../../graph/collections/typed-arrays.js';
import { type EntityPair, findPairIndex, type PairTable } from '../../pairs/pair-table.js';
import { generatePcgEdges } from '../../pcg/edges.js';
import type { LinkageSources } from '../../task/sources.js';
import { getCardinalityPolicy } from '../../task/cardinality.js';
import type { LinkageTask } from '../../task/linkage-task.js';
import { SIZE_LIMIT_REMEDY } from './candidates.js';

/** Training holds several vectors per edge in memory. */
const MAX_EDGE_COUNT = 6_000_000;

export function listNodes({ start, right }: PairTable): EntityPair[] {
  return Array.from(expandRowIndexes(start), (leftIndex, index) => [leftIndex, right[index]]);
}

/** The edges of equation 1. An edge type is a pair of relations. */
export function findEdges({ left, right }: LinkageSources, nodes: readonly EntityPair[]): TypedEdges {
  const types = createPairInterner();
  const [source, target, type]: number[][] = [[], [], []];
  for (const edge of generatePcgEdges(left.graph, right.graph, nodes)) {
    source.push(edge.source);
    target.push(edge.target);
    type.push(internPair(types, edge.leftRelation, edge.rightRelation));
    if (type.length > MAX_EDGE_COUNT)
      throw new InputError(`The PCG exceeds the limit of ${MAX_EDGE_COUNT} edges for epea. ${SIZE_LIMIT_REMEDY}`);
  }
  return { source: toSharedInts(source), target: toSharedInts(target), type: toSharedInts(type) };
}

/** The terms of equation 13: each training pair that is a node, against each other node with one of its entities. */
export function buildRankingExamples(
  nodes: PairTable,
  trainingPairs: readonly EntityPair[],
  { sources, cardinality }: LinkageTask,
): RankingExamples {
  const isRightUnique = getCardinalityPolicy(cardinality).isUnique('right');
  const byRight = groupByKey(nodes.right, sources.right.graph.entities.length);
  const labelledNodes = trainingPairs.map(([leftIndex, rightIndex]) => findPairIndex(nodes, leftIndex, rightIndex));
  const labelledNodeSet = new Set(labelledNodes);
  const [positiveNodes, negativeNodes]: number[][] = [[], []];
  trainingPairs.forEach(([leftIndex, rightIndex], pairIndex) => {
    const addNegative = (node: number): void => {
      if (labelledNodes[pairIndex] < 0 || labelledNodeSet.has(node)) return;
      positiveNodes.push(labelledNodes[pairIndex]);
      negativeNodes.push(node);
    };
    for (let node = nodes.start[leftIndex]; node < nodes.start[leftIndex + 1]; node++) addNegative(node);
    // If a right entity may have several matches, another pair with the same right entity is not a negative example.
    if (isRightUnique)
      for (let index = byRight.start[rightIndex]; index < byRight.start[rightIndex + 1]; index++)
        addNegative(byRight.items[index]);
  });
  if (positiveNodes.length === 0)
    throw new InputError('epea has no training examples: no seed is among the candidates. Try soft-pcg');
  return { positiveNodes: toSharedInts(positiveNodes), negativeNodes: toSharedInts(negativeNodes) };
}
