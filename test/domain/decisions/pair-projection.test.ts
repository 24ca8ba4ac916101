import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DecisionConflict } from '../../../src/domain/decisions/decision-conflict.js';
import type { PairProjection } from '../../../src/domain/decisions/pair-projection.js';
import { getEntityId } from '../../../src/domain/model/decision.js';
import { getReviewQueue, ReviewQueue } from '../../../src/domain/review/review-queue.js';
import { indexEntities } from '../../../src/graph/model/knowledge-graph.js';
import { SIDES } from '../../../src/graph/model/side.js';
import { align } from '../../../src/index.js';
import { getCardinalityPolicy } from '../../../src/linkage/task/cardinality.js';
import { generateGraphPair } from '../../support/graphs.js';
import { buildRunResults, createProjection, listPairs, recordBatch } from '../../support/pair-projections.js';

const graphPair = generateGraphPair({ size: 150, triplesPerEntity: 2 });
const [leftIndexes, rightIndexes] = [graphPair.left, graphPair.right].map(indexEntities);
const seedLinks = graphPair.links.slice(0, 40);
const seeds = seedLinks.map(([left, right]) => [leftIndexes.get(left) ?? -1, rightIndexes.get(right) ?? -1]);

const operationArbitrary = fc.record({
  verdict: fc.constantFrom('SAME', 'SAME', 'DIFFERENT', 'BROAD', 'UNSURE', 'NO_COUNTERPART', 'UNDO'),
  // Pair indexes are small, so that operations often refer to the same entities.
  pairIndex: fc.nat(200),
  // If set, the right entity comes from this pair, so the decision may refer to a pair that the run lacks.
  rightPairIndex: fc.option(fc.nat(200), { freq: 2 }),
  // The side of a NO_COUNTERPART.
  isLeft: fc.boolean(),
});
const operationsArbitrary = fc.array(operationArbitrary, { minLength: 5, maxLength: 40 });

type Operation = typeof operationArbitrary extends fc.Arbitrary<infer Value> ? Value : never;

async function applyOperations(projection: PairProjection, operations: readonly Operation[]) {
  const { decisionLog } = projection;
  for (const { verdict, pairIndex, rightPairIndex, isLeft } of operations) {
    const [{ leftId }, { rightId }] = [projection.getPair(pairIndex), projection.getPair(rightPairIndex ?? pairIndex)];
    const singleEntityIds = isLeft ? { leftId, rightId: null } : { leftId: null, rightId };
    const ids = verdict === 'NO_COUNTERPART' ? singleEntityIds : { leftId, rightId };
    const replaces = SIDES.flatMap((side) =>
      decisionLog.getEffectiveDecisions(side, getEntityId(side, ids)).decisions.map(({ number }) => number),
    );
    const recent = decisionLog.getDecision(decisionLog.count - 1 - (pairIndex % 5));
    await recordBatch(projection, (plan) => {
      if (verdict !== 'UNDO') plan.addDecision({ ...ids, verdict, replaces });
      else if (recent.verdict !== 'UNDO') plan.undoDecision(recent);
    }).catch((error) => expect(error).toBeInstanceOf(DecisionConflict));
  }
}

const serializeState = (projection: PairProjection) =>
  listPairs(projection).map(({ leftId, rightId, status, probability, isLink }) =>
    [leftId, rightId, status, probability, isLink].join(),
  );

describe.each([
  { cardinality: 'one-to-one', threshold: 0.5 },
  { cardinality: 'one-to-one', threshold: 0.2 },
  { cardinality: 'many-to-one', threshold: 0.8 },
  { cardinality: 'one-to-many', threshold: 0.5 },
  { cardinality: 'many-to-many', threshold: 0.4 },
] as const)('after any decisions, with %j', async ({ cardinality, threshold }) => {
  const results = buildRunResults(
    await align({ ...graphPair, seeds: seedLinks, cardinality, threshold }),
    seeds.length,
    threshold,
  );
  const assertProperty = (assertion: (projection: PairProjection) => Promise<void> | void) =>
    fc.assert(
      fc.asyncProperty(operationsArbitrary, async (operations) => {
        const projection = await createProjection(results, seeds, cardinality);
        expect(getReviewQueue(projection).items.length).toBeGreaterThan(50);
        await applyOperations(projection, operations);
        await assertion(projection);
      }),
      { numRuns: 40 },
    );

  if (cardinality !== 'many-to-many')
    test('no entity on a unique side has two links, or probabilities that sum to more than 1', () =>
      assertProperty((projection) => {
        for (const side of getCardinalityPolicy(cardinality).uniqueSides) {
          for (let entity = 0; entity < 150; entity++) {
            expect(projection.getLinks(side, entity).length).toBeLessThan(2);
            const scored = projection
              .getEntityPairs(side, entity)
              .filter(({ pairIndex }) => results.pairTable.getOrigin(pairIndex) !== 'known');
            expect(scored.reduce((sum, { probability }) => sum + probability, 0)).toBeLessThan(1.01);
          }
        }
      }));

  test('applying the decisions in one change gives the same state as applying them one by one', () =>
    assertProperty(async (projection) => {
      const fresh = await createProjection(results, seeds, cardinality);
      fresh.applyChange(
        await fresh.previewDecisions(projection.decisionLog.getRange(seeds.length, projection.decisionLog.count)),
      );
      expect(serializeState(fresh)).toEqual(serializeState(projection));
      for (const [status, count] of Object.entries(projection.statusCounts))
        expect(listPairs(projection).filter((pair) => pair.status === status)).toHaveLength(count);
      expect(getReviewQueue(projection).items).toEqual(new ReviewQueue(fresh).items);
    }));

  test('updating a queue for all entities at once keeps it sorted', () =>
    assertProperty(async (projection) => {
      const fresh = await createProjection(results, seeds, cardinality);
      const queue = new ReviewQueue(fresh);
      fresh.applyChange(
        await fresh.previewDecisions(projection.decisionLog.getRange(seeds.length, projection.decisionLog.count)),
      );
      queue.updateItems(new Set(Array(150).keys()));
      expect(queue.items).toEqual(getReviewQueue(projection).items);
    }));

  test('undoing all decisions restores the initial state exactly', () =>
    assertProperty(async (projection) => {
      const decisions = projection.decisionLog.getRange(seeds.length, projection.decisionLog.count);
      // An undo cannot be undone, so an undone seed cannot be restored.
      fc.pre(decisions.every(({ undoes }) => (undoes ?? Infinity) >= seeds.length));
      await recordBatch(projection, (plan) =>
        decisions.toReversed().forEach((decision) => decision.verdict !== 'UNDO' && plan.undoDecision(decision)),
      );
      const before = serializeState(await createProjection(results, seeds, cardinality));
      expect(serializeState(projection).slice(0, before.length)).toEqual(before);
    }));
});

test("correct decisions reduce the squared error of the other pairs' probabilities", async () => {
  const { links, ...graphs } = generateGraphPair({ size: 1000, triplesPerEntity: 1.2, relationCount: 3 });
  const [leftIds, rightIds] = [graphs.left, graphs.right].map(indexEntities);
  const goldPairs = links.map(([left, right]): [number, number] => [
    leftIds.get(left) ?? -1,
    rightIds.get(right) ?? -1,
  ]);
  const goldRightIds = new Map(goldPairs);
  const results = buildRunResults(await align({ ...graphs, seeds: links.slice(0, 150) }), 150);
  const projection = await createProjection(results, goldPairs.slice(0, 150));
  for (let decisionCount = 0; decisionCount < 150; decisionCount++) {
    const { leftId, rightId } = projection.getPair(getReviewQueue(projection).items[0].pairIndex);
    await recordBatch(projection, (plan) =>
      plan.addDecision({
        leftId,
        rightId,
        verdict: goldRightIds.get(leftId) === rightId ? 'SAME' : 'DIFFERENT',
        replaces: [],
      }),
    );
  }
  const undecided = listPairs(projection).filter(({ status }) => status === 'MATCH' || status === 'CANDIDATE');
  const computeError = (probabilities: number[]) =>
    undecided.reduce(
      (sum, { leftId, rightId }, index) =>
        sum + (probabilities[index] - Number(goldRightIds.get(leftId) === rightId)) ** 2,
      0,
    );
  const before = computeError(undecided.map(({ pairIndex }) => results.pairTable.scores.probability[pairIndex]));
  expect(computeError(undecided.map(({ probability }) => probability))).toBeLessThan(0.97 * before);
  expect(
    undecided.filter(({ pairIndex }) => projection.getPairState(pairIndex).logOddsShift > 0).length,
  ).toBeGreaterThan(20);
});
