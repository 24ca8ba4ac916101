import { Random } from '../../../compute/numeric/random.js';
import { sigmoid } from '../../../compute/numeric/sigmoid.js';
import { SIDES } from '../../../graph/model/side.js';
import { type AssignmentResult, rankCandidates } from '../../assignment/assignment-result.js';
import { selectPcgNodes } from '../../assignment/pcg-nodes.js';
import { Ranking, type ScoredPair } from '../../assignment/ranking.js';
import { ReverseBlocker } from '../../blocking/reverse-blocker.js';
import { createTokenCandidateCache } from '../../blocking/token-blocker.js';
import { listFeatures } from '../../features/feature-registry.js';
import { createPairTable, type EntityPair, findPairIndex, type RankedCandidates } from '../../pairs/pair-table.js';
import { createPriorNetwork, hasSameFeatures, loadNetwork } from '../../scoring/scorer-weights.js';
import { createAnchors } from '../../task/anchors.js';
import { getCardinalityPolicy } from '../../task/cardinality.js';
import type { LinkageTask } from '../../task/linkage-task.js';
import { createRules } from '../../task/rules.js';
import { IncrementalState } from './incremental/incremental-state.js';
import { ReusedRows } from './incremental/reused-rows.js';
import { buildLinkageInput, type ScoringContext, type SoftPcgResult } from './iteration-state.js';
import { Pipeline } from './pipeline.js';

/** A rescored row competes for a right entity if their pair has at least these odds. */
const MIN_COMPETING_ODDS = 0.1;
/** A reused row is rescored too if it has at least this probability for such an entity. */
const MIN_COMPETING_PROBABILITY = 0.01;

/**
 * Scores the pairs that labels kept out of the run, as if those labels were undone: the seeds, the confirmed and the
 * rejected pairs, and the candidates of each entity that is confirmed or unmatchable. It uses the run's scorer, or the
 * untrained one if the method has none.
 */
export async function scoreCounterfactuals(ranking: Ranking): Promise<ScoredPair[]> {
  const retainedContext = takeScoringContext(ranking.result);
  const { labels, options } = ranking.task;
  const { seeds, confirmed, rejected, leftUnmatchable, rightUnmatchable } = labels;
  const suspects = new Set(ranking.result.suspectSeeds);
  const trustedSeeds = seeds.filter((seed) => !suspects.has(seed));
  const decisionCount = confirmed.length + rejected.length + leftUnmatchable.length + rightUnmatchable.length;
  if (trustedSeeds.length + decisionCount === 0) return [];
  const { undecidedPairs }: Partial<SoftPcgResult> = ranking.result;
  if (undecidedPairs)
    return [...lookUpPairs(trustedSeeds, undecidedPairs, ranking.task), ...listDecidedPairs(ranking, undecidedPairs)];
  const pipeline = new Pipeline(trustedSeeds.length + 2 * decisionCount, options.threads);
  try {
    const context = retainedContext ?? createScoringContext(ranking, pipeline);
    const seedPairs = await scoreSeeds(trustedSeeds, ranking.task, context, pipeline);
    return decisionCount === 0
      ? seedPairs
      : [...seedPairs, ...(await scoreDecidedEntities(ranking, context, pipeline))];
  } finally {
    await pipeline.close();
  }
}

/** Removes the context from `result` and returns it, so that its memory is freed once the caller is done. */
function takeScoringContext(result: Partial<SoftPcgResult>): ScoringContext | undefined {
  const { scoringContext } = result;
  delete result.scoringContext;
  return scoringContext;
}

function createScoringContext(ranking: Ranking, pipeline: Pipeline): ScoringContext {
  const { task, result } = ranking;
  const input = buildLinkageInput(task);
  const features = listFeatures(input);
  // The state of another method has other features.
  const network =
    result.state && hasSameFeatures(result.state, features)
      ? loadNetwork(result.state, features)
      : createPriorNetwork(features, new Random(0));
  const rows = new ReusedRows(getProbablePairs(ranking), task);
  const { state } = new IncrementalState(rows, input, createAnchors(result.suspectSeeds, task), network, pipeline);
  return { state, network };
}

/** Scores each seed with all others anchored. Its competitors are not returned: seeds are many, and seldom undone. */
async function scoreSeeds(
  seeds: readonly EntityPair[],
  { cardinality }: LinkageTask,
  context: ScoringContext,
  pipeline: Pipeline,
): Promise<ScoredPair[]> {
  if (!getCardinalityPolicy(cardinality).isUnique('left')) {
    const logOdds = await pipeline.scorePairs(context, seeds);
    return seeds.map((seed, index) => toCounterfactual(seed, sigmoid(logOdds[index])));
  }
  const state = { ...context.state, tokenCandidates: createTokenCandidateCache(context.state.input.tokenIndexes) };
  await pipeline.searchTokens(state, [...new Set(seeds.map(([leftEntity]) => leftEntity))]);
  const probabilities = await pipeline.scorePairsWithinRows({ ...context, state }, seeds);
  return seeds.map((seed, index) => toCounterfactual(seed, probabilities[index]));
}

/** Scores the pairs that curators have decided, and their competitors, with all of those decisions removed. */
async function scoreDecidedEntities(
  ranking: Ranking,
  { state, network }: ScoringContext,
  pipeline: Pipeline,
): Promise<ScoredPair[]> {
  const { confirmed, rejected, leftUnmatchable, rightUnmatchable } = ranking.task.labels;
  const decidedPairs = [...confirmed, ...rejected];
  const task = removeDecisions(ranking.task);
  const rows = new ReusedRows(getProbablePairs(ranking), task);
  const anchors = createAnchors(ranking.result.suspectSeeds, task);
  const assignment = await rescoreAffectedRows(
    new IncrementalState(rows, { ...state.input, rules: task.rules }, anchors, network, pipeline),
    [...decidedPairs.map(([leftEntity]) => leftEntity), ...leftUnmatchable],
    [...decidedPairs.map(([, rightEntity]) => rightEntity), ...rightUnmatchable],
  );
  return listDecidedPairs(ranking, rankCandidates(assignment));
}

/** Selects the decided pairs and their competitors from `undecidedPairs`, which were scored without the decisions. */
function listDecidedPairs(ranking: Ranking, undecidedPairs: RankedCandidates): ScoredPair[] {
  const { labels, cardinality } = ranking.task;
  const decidedPairs = [...labels.confirmed, ...labels.rejected];
  const [takenLeftEntities, takenRightEntities] = SIDES.map((side, sideIndex) => {
    const confirmed = getCardinalityPolicy(cardinality).isUnique(side) ? labels.confirmed : [];
    return new Set([...confirmed.map((pair) => pair[sideIndex]), ...labels[`${side}Unmatchable`]]);
  });
  const decidedTable = createPairTable(decidedPairs, undecidedPairs.start.length - 1);
  const rescored = new Ranking(removeDecisions(ranking.task), { ...ranking.result, pairs: undecidedPairs });
  const competingPairs = selectPcgNodes(rescored)
    .filter(({ origin }) => origin === 'predicted')
    .map(({ leftIndex, rightIndex }): EntityPair => [leftIndex, rightIndex])
    .filter(
      (pair) =>
        (takenLeftEntities.has(pair[0]) || takenRightEntities.has(pair[1])) && findPairIndex(decidedTable, ...pair) < 0,
    );
  return lookUpPairs([...decidedPairs, ...competingPairs], undecidedPairs, ranking.task);
}

function lookUpPairs(pairs: readonly EntityPair[], table: RankedCandidates, { sources }: LinkageTask): ScoredPair[] {
  return pairs.map((pair) => {
    const index = sources.left.isOutOfScope[pair[0]] ? -1 : findPairIndex(table, ...pair);
    return toCounterfactual(pair, index < 0 ? 0 : table.probability[index]);
  });
}

function removeDecisions(task: LinkageTask): LinkageTask {
  const labels = { ...task.labels, confirmed: [], rejected: [], leftUnmatchable: [], rightUnmatchable: [] };
  return { ...task, labels, rules: createRules(task.sources, labels) };
}

/** Rescores the rows of `leftEntities`, the rows that may match one of `rightEntities`, and then their competitors. */
async function rescoreAffectedRows(
  incremental: IncrementalState,
  leftEntities: readonly number[],
  rightEntities: readonly number[],
): Promise<AssignmentResult> {
  const { rows, state } = incremental;
  const isDirty = new Uint8Array(state.input.graphs.left.entityCount);
  for (const leftEntity of leftEntities) isDirty[leftEntity] = 1;
  for (const [leftEntity] of new ReverseBlocker().findCandidatePairs(Int32Array.from(rightEntities), state))
    isDirty[leftEntity] = 1;
  await incremental.rescoreRows(isDirty);
  if (rows.isRightUnique) await incremental.rescoreRows(findCompetingRows(rows));
  return incremental.assignment;
}

/** Returns, by left entity, 1 for a reused row with a probable candidate for which a rescored row competes. */
function findCompetingRows({ table, isReused, previous, rescoredProbabilitySum }: ReusedRows): Uint8Array {
  const isRightContested = new Uint8Array(rescoredProbabilitySum.length);
  for (let row = 0; row < isReused.length; row++) {
    if (isReused[row]) continue;
    for (let cell = row * table.stride, end = cell + table.sizes[row]; cell < end; cell++)
      if (table.odds[cell] >= MIN_COMPETING_ODDS) isRightContested[table.right[cell]] = 1;
  }
  const isCompeting = new Uint8Array(isReused.length);
  for (let row = 0; row < isReused.length; row++) {
    if (!isReused[row]) continue;
    for (let pair = previous.start[row]; pair < previous.start[row + 1]; pair++)
      if (isRightContested[previous.right[pair]] && previous.probability[pair] >= MIN_COMPETING_PROBABILITY)
        isCompeting[row] = 1;
  }
  return isCompeting;
}

function getProbablePairs(ranking: Ranking): RankedCandidates {
  const { start, right, probability } = ranking.getMatchProbabilities();
  return { start, right, probability: Float64Array.from(probability) };
}

function toCounterfactual([leftIndex, rightIndex]: EntityPair, probability: number): ScoredPair {
  return { leftIndex, rightIndex, probability, match: false, origin: 'predicted' };
}
