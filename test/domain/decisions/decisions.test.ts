import { expect, test } from 'vitest';
import type { DecisionProposal } from '../../../src/domain/decisions/batch-plan.js';
import { collectKnownLinks } from '../../../src/domain/decisions/known-links.js';
import { PairProjection } from '../../../src/domain/decisions/pair-projection.js';
import { selectPairsToAssign } from '../../../src/domain/review/assign-pairs.js';
import { getReviewQueue } from '../../../src/domain/review/review-queue.js';
import type { Cardinality } from '../../../src/index.js';
import { createPredictedResults, createProjection, listPairs, recordBatch } from '../../support/pair-projections.js';

// The ids of the left entities a and b, and of the right entities x and y.
const [a, b] = [0, 1];
const [x, y] = [0, 1];
const SOURCE_IDS = { left: ['a', 'b'], right: ['x', 'y'] };

/** Two entities on each side, with all four pairs near the threshold. */
function createAmbiguousProjection({ cardinality = 'one-to-one' as Cardinality, seeds = [] as number[][] } = {}) {
  const results = createPredictedResults([
    { leftId: a, rightId: x, probability: 0.6 },
    { leftId: b, rightId: y, probability: 0.6 },
    { leftId: a, rightId: y, probability: 0.38 },
    { leftId: b, rightId: x, probability: 0.38 },
  ]);
  return createProjection(results, seeds, cardinality);
}

/** Returns the number of the resulting decision. */
async function recordDecision(
  projection: PairProjection,
  leftId: number | null,
  verdict: DecisionProposal['verdict'],
  rightId: number | null,
  ...replaces: number[]
) {
  const [decision] = await recordBatch(projection, (plan) => plan.addDecision({ leftId, rightId, verdict, replaces }));
  return decision.number;
}

const undoDecision = (projection: PairProjection, number: number) =>
  recordBatch(projection, (plan) => plan.undoDecision(projection.decisionLog.getDecision(number)));
const listStatuses = (projection: PairProjection) => listPairs(projection).map(({ status }) => status);
const collectLabels = ({ decisionLog }: PairProjection) =>
  collectKnownLinks(decisionLog.getRange(0, decisionLog.count), SOURCE_IDS, 'one-to-one');

test('confirming a pair excludes its competing pairs, and makes the remaining pair nearly certain', async () => {
  const projection = await createAmbiguousProjection();
  await recordDecision(projection, a, 'SAME', y);
  expect(listStatuses(projection)).toEqual(['EXCLUDED', 'EXCLUDED', 'CONFIRMED', 'MATCH']);
  expect(projection.getPair(3).probability).toBeGreaterThan(0.99);
});

test('rejecting one of two ambiguous matches swaps both', async () => {
  const projection = await createAmbiguousProjection();
  await recordDecision(projection, a, 'DIFFERENT', x);
  expect(listStatuses(projection)).toEqual(['REJECTED', 'CANDIDATE', 'MATCH', 'MATCH']);
});

test('in many-to-one, a confirmation excludes only the other pairs of its left entity', async () => {
  const projection = await createAmbiguousProjection({ cardinality: 'many-to-one' });
  await recordDecision(projection, a, 'SAME', y);
  expect(listStatuses(projection)).toEqual(['EXCLUDED', 'MATCH', 'CONFIRMED', 'CANDIDATE']);
  await recordDecision(projection, b, 'SAME', y);
  await expect(recordDecision(projection, a, 'SAME', x)).rejects.toMatchObject({ kind: 'taken' });
  await expect(recordDecision(projection, null, 'NO_COUNTERPART', y)).rejects.toMatchObject({ kind: 'taken' });
});

test('overruling a decision requires listing it in "replaces" while it is in effect', async () => {
  const projection = await createAmbiguousProjection();
  const confirmed = await recordDecision(projection, a, 'SAME', x);
  await expect(recordDecision(projection, a, 'DIFFERENT', x)).rejects.toMatchObject({
    kind: 'contradiction',
    decisions: [{ number: confirmed }],
  });
  const rejected = await recordDecision(projection, a, 'DIFFERENT', x, confirmed);
  await expect(recordDecision(projection, a, 'UNSURE', x, confirmed)).rejects.toMatchObject({
    kind: 'stale',
    decisions: [{ number: rejected }],
  });
  expect(await recordDecision(projection, a, 'DIFFERENT', x, confirmed)).toBe(rejected);
  expect(collectLabels(projection)).toMatchObject({ confirmed: [], rejected: [['a', 'x']] });
});

test('overruling a seed needs no "replaces", and confirming a seed is recorded', async () => {
  const projection = await createAmbiguousProjection({
    seeds: [
      [a, x],
      [b, y],
    ],
  });
  await recordDecision(projection, a, 'DIFFERENT', x);
  await recordDecision(projection, b, 'SAME', y);
  expect(collectLabels(projection)).toMatchObject({ seeds: [], confirmed: [['b', 'y']], rejected: [['a', 'x']] });
});

test('an unsure pair leaves the queue, keeps its link, is no label for a run, and can be decided without "replaces"', async () => {
  const projection = await createAmbiguousProjection();
  await recordDecision(projection, a, 'UNSURE', x);
  expect(projection.getPair(0)).toMatchObject({ status: 'UNSURE', isLink: true, probability: 0.6 });
  expect(getReviewQueue(projection).items.map(({ tiebreaker }) => tiebreaker)).toEqual([b]);
  expect(collectLabels(projection)).toMatchObject({ confirmed: [], rejected: [] });
  await recordDecision(projection, a, 'DIFFERENT', x);
  expect(getReviewQueue(projection).getItem(a)?.pairIndex).toBe(2);
});

test('NO_COUNTERPART is in effect until a confirmation overrules it, and again once that is undone', async () => {
  const projection = await createAmbiguousProjection();
  const noCounterpart = await recordDecision(projection, a, 'NO_COUNTERPART', null);
  expect(listStatuses(projection)).toEqual(['EXCLUDED', expect.anything(), 'EXCLUDED', expect.anything()]);
  await expect(recordDecision(projection, a, 'SAME', y)).rejects.toMatchObject({ kind: 'contradiction' });
  const confirmed = await recordDecision(projection, a, 'SAME', y, noCounterpart);
  expect(collectLabels(projection).noCounterpart).toEqual({ left: [], right: [] });
  await undoDecision(projection, confirmed);
  expect(collectLabels(projection)).toMatchObject({ confirmed: [], noCounterpart: { left: ['a'] } });
});

test('an undo is rejected if it gives an entity two matches, or if its decision was replaced', async () => {
  const projection = await createAmbiguousProjection();
  const first = await recordDecision(projection, a, 'SAME', x);
  const rejected = await recordDecision(projection, a, 'DIFFERENT', x, first);
  const second = await recordDecision(projection, a, 'SAME', y);
  await expect(undoDecision(projection, first)).rejects.toMatchObject({ kind: 'stale' });
  await expect(undoDecision(projection, rejected)).rejects.toMatchObject({
    kind: 'taken',
    decisions: [{ number: second }],
  });
  const undone = await undoDecision(projection, second);
  expect(await undoDecision(projection, second)).toEqual(undone);
  await undoDecision(projection, rejected);
  expect(listStatuses(projection)[0]).toBe('CONFIRMED');
});

test('a conflict within a batch reports both indexes', async () => {
  const recording = recordBatch(await createAmbiguousProjection(), (plan) => {
    for (const right of [x, y]) plan.addDecision({ leftId: a, rightId: right, verdict: 'SAME', replaces: [] });
  });
  await expect(recording).rejects.toMatchObject({
    message: expect.stringContaining('0 and 1'),
    index: 1,
    decisions: [],
  });
});

test('an UNSURE leaves a seed in effect, and can be repeated and undone', async () => {
  const projection = await createAmbiguousProjection({ seeds: [[a, x]] });
  const unsure = await recordDecision(projection, a, 'UNSURE', x);
  expect([listStatuses(projection)[0], collectLabels(projection).seeds]).toEqual(['CONFIRMED', [['a', 'x']]]);
  expect(await recordDecision(projection, a, 'UNSURE', x)).toBe(unsure);
  await undoDecision(projection, unsure);
  await recordDecision(projection, a, 'UNSURE', x);
  await recordDecision(projection, a, 'DIFFERENT', x);
  expect(projection.decisionLog.getPairDecisions({ leftId: a, rightId: x })).toMatchObject([{ verdict: 'DIFFERENT' }]);
});

test("an assigned entity is released once its next best pair conflicts with another assignment's pair", async () => {
  const projection = await createAmbiguousProjection();
  const assignments = [a, b].map((leftId) => ({
    alignment: 1,
    author: 'curator',
    id: String(leftId),
    lefts: [leftId],
    expiresAt: '',
  }));
  expect(selectPairsToAssign(projection, assignments, assignments[0], 5)).toMatchObject([{ leftId: a, rightId: x }]);
  await recordDecision(projection, b, 'DIFFERENT', x);
  await recordDecision(projection, a, 'DIFFERENT', x);
  expect(selectPairsToAssign(projection, assignments, assignments[0], 5)).toEqual([]);
});

test.each(['SAME', 'DIFFERENT', 'CLOSE', 'UNSURE', 'NO_COUNTERPART'] as const)(
  'two curators who agree on %s each have a decision, and each undo removes only its own',
  async (verdict) => {
    for (const undoOrder of [
      [0, 1],
      [1, 0],
    ]) {
      const projection = await createAmbiguousProjection();
      const undecided = listStatuses(projection);
      const proposal = { leftId: a, rightId: verdict === 'NO_COUNTERPART' ? null : x, verdict, replaces: [] };
      const decideAs = async (author: string) =>
        (await recordBatch(projection, (plan) => plan.addDecision(proposal), author))[0].number;
      expect([
        await decideAs('first'),
        await decideAs('second'),
        await decideAs('second'),
        await decideAs('first'),
      ]).toEqual([0, 1, 1, 0]);
      const decided = listStatuses(projection);
      await undoDecision(projection, undoOrder[0]);
      expect(listStatuses(projection)).toEqual(decided);
      expect(projection.decisionLog.getPairDecisions(proposal)).toMatchObject([{ number: undoOrder[1] }]);
      await undoDecision(projection, undoOrder[1]);
      expect(listStatuses(projection)).toEqual(undecided);
    }
  },
);

test('overruling agreeing decisions requires listing all of them, and its undo restores all of them', async () => {
  const projection = await createAmbiguousProjection();
  for (const author of ['first', 'second'])
    await recordBatch(
      projection,
      (plan) => plan.addDecision({ leftId: a, rightId: x, verdict: 'SAME', replaces: [] }),
      author,
    );
  await expect(recordDecision(projection, a, 'DIFFERENT', x, 0)).rejects.toMatchObject({
    kind: 'contradiction',
    decisions: [{ number: 1 }],
  });
  await undoDecision(projection, await recordDecision(projection, a, 'DIFFERENT', x, 0, 1));
  expect(projection.decisionLog.getPairDecisions({ leftId: a, rightId: x })).toMatchObject([
    { author: 'first' },
    { author: 'second' },
  ]);
});

test('in one-to-many, the other candidates of a confirmed left entity stay in the review queue', async () => {
  const projection = await createAmbiguousProjection({ cardinality: 'one-to-many' });
  await recordDecision(projection, a, 'SAME', x);
  expect(listStatuses(projection)).toEqual(['CONFIRMED', 'MATCH', 'CANDIDATE', 'EXCLUDED']);
  expect(getReviewQueue(projection).getItem(a)?.pairIndex).toBe(2);
  await recordDecision(projection, a, 'SAME', y);
  expect(listStatuses(projection)).toEqual(['CONFIRMED', 'EXCLUDED', 'CONFIRMED', 'EXCLUDED']);
  expect(getReviewQueue(projection).items).toEqual([]);
});

test('in many-to-many, a decision changes no other pair of its entities', async () => {
  const projection = await createAmbiguousProjection({ cardinality: 'many-to-many' });
  await recordDecision(projection, a, 'DIFFERENT', x);
  await recordDecision(projection, b, 'SAME', y);
  expect(listPairs(projection).map(({ probability }) => probability)).toEqual([0, 1, 0.38, 0.38]);
});

test('a stricter run keeps all matches of an entity, also when a second curator confirms one of them', async () => {
  const relaxed = await createAmbiguousProjection({ cardinality: 'one-to-many', seeds: [[a, x]] });
  await recordDecision(relaxed, a, 'SAME', y);
  const strict = new PairProjection(relaxed.alignment, { ...relaxed.results, cardinality: 'one-to-one' });
  strict.applyChange(await strict.previewDecisions(relaxed.decisionLog.getRange(0, 2)));
  await recordBatch(
    strict,
    (plan) => plan.addDecision({ leftId: a, rightId: y, verdict: 'SAME', replaces: [] }),
    'second',
  );
  expect(listStatuses(strict)).toEqual(['CONFIRMED', 'EXCLUDED', 'CONFIRMED', 'EXCLUDED']);
  expect(new Set(collectLabels(strict).confirmed.map(String))).toEqual(new Set(['a,x', 'a,y']));
});
