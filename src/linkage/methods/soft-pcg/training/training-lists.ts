import type { TrainingLists } from '../../../../compute/models/scorer/network.js';
import type { Random } from '../../../../compute/numeric/random.js';
import { type AssignmentResult, getAvailability, MIN_AVAILABILITY } from '../../../assignment/assignment-result.js';
import { MAX_CANDIDATES_PER_ROW } from '../../../blocking/blocker-registry.js';
import { findFirstLiteralColumn } from '../../../features/feature-registry.js';
import type { ScoringContext } from '../iteration-state.js';
import type { Pipeline } from '../pipeline.js';
import type { TrainingSet } from './training-set.js';

/**
 * The factor on the odds of a rejected pair in a graph. Curators review uncertain pairs, and only the rejected ones are
 * examples, as the confirmed ones are anchors. Undiscounted, the scorer would learn that all uncertain pairs are wrong.
 */
const REJECTED_PAIR_DISCOUNT = 0.02;
/**
 * Pseudo-labels are mostly pairs with similar text. This fraction of them gets the literal features of a random
 * candidate, so that the scorer also learns from structure. The second applies to graphs in different languages.
 */
const LITERAL_SWAP_RATE = 0.1;
const CROSS_LINGUAL_LITERAL_SWAP_RATE = 0.3;

/**
 * Converts each example to the candidate list that blocking gives its left entity, as in prediction. A list without
 * the true match is an example of "no match". A rejected pair is such a list of one candidate.
 * @param assignment That of the previous iteration, if there is one.
 */
export async function buildTrainingLists(
  pipeline: Pipeline,
  context: ScoringContext,
  trainingSet: TrainingSet,
  assignment: AssignmentResult | undefined,
  random: Random,
): Promise<TrainingLists> {
  const { labelledPairs, pseudoLabels, unmatchableLeftEntities, rejectedPairs, unmatchedRate } = trainingSet;
  const positivePairs = [...labelledPairs, ...pseudoLabels];
  const blockedEntities = [...positivePairs.map(([leftEntity]) => leftEntity), ...unmatchableLeftEntities];
  const { sizes, candidates, features } = await pipeline.extractLists(context, blockedEntities, rejectedPairs);
  const stride = MAX_CANDIDATES_PER_ROW;
  const getList = (list: number): Int32Array => candidates.subarray(list * stride, list * stride + sizes[list]);

  const targets = new Int32Array(sizes.length).fill(-1);
  positivePairs.forEach(([, rightEntity], list) => (targets[list] = getList(list).indexOf(rightEntity)));

  // The assignment discounts pairs whose entities are taken. As an offset, that discount is not learned a second time.
  const offsets = new Float32Array(candidates.length);
  // Without edges, confirmed pairs are examples too, and a rejected pair gets the same weight as they have.
  const rejectedDiscount = context.state.input.hasStructure ? REJECTED_PAIR_DISCOUNT : 1 - unmatchedRate;
  [...blockedEntities, ...rejectedPairs.map(([leftEntity]) => leftEntity)].forEach((leftEntity, list) => {
    const isRejected = list >= blockedEntities.length;
    const leftAvailability = isRejected ? rejectedDiscount * (1 - (assignment?.bestProbability[leftEntity] ?? 0)) : 1;
    getList(list).forEach((rightEntity, index) => {
      const rightAvailability = assignment ? getAvailability(assignment, leftEntity, rightEntity) : 1;
      offsets[list * stride + index] = Math.log(Math.max(MIN_AVAILABILITY, leftAvailability * rightAvailability));
    });
  });

  const lists = { stride, sizes, features, offsets, targets, unmatchedRate };
  swapLiteralFeatures(lists, labelledPairs.length, positivePairs.length, context, random);
  return lists;
}

/** In a random subset of the lists [from, to), gives the target the literal features of a random candidate. */
function swapLiteralFeatures(
  { stride, sizes, features, targets }: TrainingLists,
  from: number,
  to: number,
  { state: { input }, network: { width } }: ScoringContext,
  random: Random,
): void {
  if (!input.hasStructure || input.tokenIndexes.length === 0) return;
  const firstColumn = findFirstLiteralColumn(input);
  const swapRate = input.foreignWords ? CROSS_LINGUAL_LITERAL_SWAP_RATE : LITERAL_SWAP_RATE;
  for (let list = from; list < to; list++) {
    if (targets[list] < 0 || random.next() >= swapRate) continue;
    const sourceStart = (list * stride + random.nextInt(sizes[list])) * width;
    const targetStart = (list * stride + targets[list]) * width;
    features.copyWithin(targetStart + firstColumn, sourceStart + firstColumn, sourceStart + width);
  }
}
