import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { DecisionProposal } from '../../../../src/domain/decisions/batch-plan.js';
import { collectKnownLinks } from '../../../../src/domain/decisions/known-links.js';
import type { PairProjection } from '../../../../src/domain/decisions/pair-projection.js';
import { getReviewQueue } from '../../../../src/domain/review/review-queue.js';
import { alignGraphs } from '../../../../src/linkage/align-graphs.js';
import { scoreCounterfactuals } from '../../../../src/linkage/methods/soft-pcg/counterfactuals.js';
import { getCardinalityPolicy } from '../../../../src/linkage/task/cardinality.js';
import { generateGraphPair } from '../../../support/graphs.js';
import { buildRunResults, createProjection, listPairs, recordBatch } from '../../../support/pair-projections.js';

const { left, right, links } = generateGraphPair({ size: 300, triplesPerEntity: 2 });
const goldPairs = links.map(([leftId, rightId]) => [left.entities.indexOf(leftId), right.entities.indexOf(rightId)]);
const seeds = goldPairs.slice(0, 90);
const ids = { left: left.entities, right: right.entities };
const listLinks = (projection: PairProjection) =>
  listPairs(projection).flatMap(({ leftId, rightId, isLink }) => (isLink ? `${leftId} ${rightId}` : []));
const describePairs = (projection: PairProjection) =>
  listPairs(projection).map((pair) => [pair.leftId, pair.rightId, pair.status, pair.probability].join());

describe.each([
  { cardinality: 'one-to-one' as const, threshold: 0.5 },
  { cardinality: 'one-to-one' as const, threshold: 0.2 },
  { cardinality: 'many-to-one' as const, threshold: 0.5 },
  { cardinality: 'one-to-many' as const, threshold: 0.5 },
])('decisions that are undone after a later run, with %j', async (options) => {
  const { cardinality, threshold } = options;
  const firstRun = await alignGraphs(left, right, { seeds: links.slice(0, seeds.length) }, options);
  const firstProjection = await createProjection(
    buildRunResults(firstRun, seeds.length, threshold),
    seeds,
    cardinality,
  );
  const matches = listPairs(firstProjection)
    .filter(({ status, probability }) => status === 'MATCH' && probability > 0.99)
    .slice(0, 25);
  const decisions = await recordBatch(firstProjection, (plan) =>
    matches.forEach(({ leftId, rightId }, index) => {
      const proposals: Omit<DecisionProposal, 'replaces'>[] = [
        { leftId, rightId, verdict: 'SAME' },
        { leftId, rightId, verdict: 'DIFFERENT' },
        { leftId, rightId: null, verdict: 'NO_COUNTERPART' },
        { leftId: null, rightId, verdict: 'NO_COUNTERPART' },
      ];
      plan.addDecision({ ...proposals[index % 4], replaces: [] });
    }),
  );
  const history = firstProjection.decisionLog.getRange(0, firstProjection.decisionLog.count);
  const secondRun = await alignGraphs(left, right, collectKnownLinks(history, ids, cardinality), {
    ...options,
    keepsScorer: true,
  });
  const counterfactuals = await scoreCounterfactuals(secondRun.ranking);
  const results = buildRunResults(secondRun, history.length, threshold, counterfactuals);
  const replayDecisions = async (log = history) => {
    const projection = await createProjection(results, [], cardinality);
    projection.applyChange(await projection.previewDecisions(log));
    return projection;
  };

  test('before an undo, the links and probabilities are those of the run', async () => {
    const withoutCounterfactuals = await createProjection(
      buildRunResults(secondRun, history.length, threshold),
      [],
      cardinality,
    );
    withoutCounterfactuals.applyChange(await withoutCounterfactuals.previewDecisions(history));
    const [projection, { rankedCount }] = [await replayDecisions(), results.pairTable];
    expect(listLinks(projection)).toEqual(listLinks(withoutCounterfactuals));
    expect(describePairs(projection).slice(0, rankedCount)).toEqual(
      describePairs(withoutCounterfactuals).slice(0, rankedCount),
    );
  });

  test('each undo restores the candidates of its entities, and most restore the match', async () => {
    const projection = await replayDecisions();
    await recordBatch(projection, (plan) => decisions.forEach((decision) => plan.undoDecision(decision)));
    const pairs = matches.map((match) => projection.findPair(match));
    expect(pairs.filter((pair) => !pair || pair.probability === 0.5)).toEqual([]);
    expect(pairs.filter((pair) => pair?.status === 'MATCH').length).toBeGreaterThan(0.8 * matches.length);
    expect(matches.filter(({ leftId }) => !getReviewQueue(projection).getItem(leftId))).toEqual([]);
  });

  test("an undone seed gets the model's probability, which is above 0.5 for most", async () => {
    const projection = await replayDecisions();
    const seedDecisions = history.slice(0, seeds.length);
    await recordBatch(projection, (plan) => seedDecisions.forEach((decision) => plan.undoDecision(decision)));
    const pairs = seeds.map(([leftId, rightId]) => projection.findPair({ leftId, rightId }));
    expect(pairs.filter((pair) => !pair || pair.probability === 0.5 || pair.status === 'CONFIRMED')).toEqual([]);
    expect(pairs.filter((pair) => pair && pair.probability > 0.5).length).toBeGreaterThan(0.5 * seeds.length);
  });

  test('in any order, no entity gets two links, and replaying the log in one batch gives the same pairs', () =>
    fc.assert(
      fc.asyncProperty(fc.shuffledSubarray([...history.slice(0, 10), ...decisions]), async (undone) => {
        const projection = await replayDecisions();
        for (const decision of undone) await recordBatch(projection, (plan) => plan.undoDecision(decision));
        for (const side of getCardinalityPolicy(cardinality).uniqueSides)
          expect([...ids[side].keys()].filter((entity) => projection.getLinks(side, entity).length > 1)).toEqual([]);
        expect(
          describePairs(await replayDecisions(projection.decisionLog.getRange(0, projection.decisionLog.count))),
        ).toEqual(describePairs(projection));
      }),
      { numRuns: 15, seed: 1 },
    ));
});
