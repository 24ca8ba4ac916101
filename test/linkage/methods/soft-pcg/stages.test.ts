import { expect, test } from 'vitest';
import { ROWS_PER_BATCH } from '../../../../src/compute/parallel/thread-pool.js';
import { alignGraphs } from '../../../../src/linkage/align-graphs.js';
import { createBlocker, MAX_CANDIDATES_PER_ROW } from '../../../../src/linkage/blocking/blocker-registry.js';
import { createFeatureExtractor, listFeatures } from '../../../../src/linkage/features/feature-registry.js';
import type { SoftPcgResult } from '../../../../src/linkage/methods/soft-pcg/iteration-state.js';
import { createPairScorer } from '../../../../src/linkage/scoring/pair-scorer.js';
import { buildGraph, generateGraphPair, listTriples, type Triple } from '../../../support/graphs.js';

const graphPair = generateGraphPair({ size: 200, hasNames: true });
const [left, right] = [graphPair.left, graphPair.right].map((graph) =>
  buildGraph(
    listTriples(graph),
    graph.entities.flatMap((id, entity): Triple[] => [
      [id, 'name', graph.literals[entity][0].value],
      [id, 'year', String(1900 + (entity % 50))],
    ]),
  ),
);
const { ranking } = await alignGraphs(left, right, { seeds: graphPair.links.slice(0, 60) }, { keepsScorer: true });
const { scoringContext } = ranking.result as SoftPcgResult;
if (!scoringContext) throw new Error('keepsScorer did not retain the scoring context');
const { state, network } = scoringContext;

const maxPairCount = ROWS_PER_BATCH * MAX_CANDIDATES_PER_ROW;
const blocker = createBlocker(state);
const extractor = createFeatureExtractor(state);
const scorer = createPairScorer(network, maxPairCount);
const featureMatrix = { values: new Float32Array(maxPairCount * network.width), stride: network.width, pairCount: 0 };
const leftEntities = Int32Array.from(left.entities.keys()).filter((entity) => !state.anchors.isLeftAnchored[entity]);

/** Passes `leftEntities[from..to)` through blocking, feature extraction and scoring as one batch. */
function scoreBatch(from: number, to: number) {
  const pairBatch = blocker.generateCandidates({ leftEntities, from, to });
  extractor.extractFeatures(pairBatch, featureMatrix);
  const logOdds = scorer.scorePairs(featureMatrix);
  return Array.from({ length: pairBatch.rowCount }, (_, row) => ({
    candidates: [...pairBatch.right.subarray(pairBatch.start[row], pairBatch.start[row + 1])],
    logOdds: [...logOdds.subarray(pairBatch.start[row], pairBatch.start[row + 1])],
  }));
}

test('the candidates and scores of a row do not depend on the other rows of its batch', () => {
  const singleRows = Array.from({ length: ROWS_PER_BATCH }, (_, row) => scoreBatch(row, row + 1)[0]);
  expect(scoreBatch(0, ROWS_PER_BATCH)).toEqual(singleRows);
});

test('blocking gives each row a bounded number of distinct candidates that are not anchored', () => {
  for (const { candidates } of scoreBatch(0, ROWS_PER_BATCH)) {
    expect(candidates.length).toBeGreaterThan(0);
    expect(candidates.length).toBeLessThanOrEqual(MAX_CANDIDATES_PER_ROW);
    expect(new Set(candidates).size).toBe(candidates.length);
    expect(candidates.filter((entity) => state.anchors.isRightAnchored[entity])).toEqual([]);
  }
});

test('the feature names are those that saved models contain', () => {
  const addPrefix = (prefix: string, names: string) => names.split(' ').map((name) => `${prefix}.${name}`);
  expect(listFeatures(state.input).map(({ name }) => name)).toEqual([
    ...'sharedNeighbours fittingRoles overlap fittingOverlap certainNeighbours singlingOut bestSinglingOut'.split(' '),
    ...'surprise independentSurprise leftFulfilled rightFulfilled leftUnshared rightUnshared'.split(' '),
    ...'leftMissed rightMissed leftExpected rightExpected leftDegree rightDegree degreeGap'.split(' '),
    ...addPrefix('traits', 'rightFit leftFit worstFit cosine'),
    ...['textSimilarity', 'textCloseness'],
    ...['nameTrigrams', 'nameWords', 'valueWords', 'codes', 'context'].flatMap((tokenizer) =>
      addPrefix(tokenizer, 'cosine shared leftOnly rightOnly'),
    ),
    ...['agreement', 'disagreement', 'strongestAgreement', 'strongestDisagreement'],
  ]);
});
