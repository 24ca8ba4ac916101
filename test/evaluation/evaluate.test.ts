import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/common/errors.js';
import { evaluate, type EvaluateOptions } from '../../src/evaluation/evaluate.js';
import type { IdPair } from '../../src/graph/model/knowledge-graph.js';

const createLink = (left: string, right: string, probability?: number) => ({ left, right, probability });
const GOLD: IdPair[] = [
  ['a', 'A'],
  ['b', 'B'],
  ['c', 'C'],
  ['d', 'D'],
];
const LINKS = [
  ...[createLink('a', 'A', 0.95), createLink('a', 'B', 0.05)],
  ...[createLink('b', 'X', 0.75), createLink('b', 'B', 0.25)],
  ...[createLink('c', 'C', 0.45), createLink('c', 'A', 0.45)],
  createLink('d', 'A', 0.05),
  createLink('y', 'Y', 0.95),
];

test('all metrics of a small example', () => {
  expect(evaluate({ links: LINKS, gold: GOLD })).toEqual({
    goldLinks: 4,
    ranking: {
      protocol: 'open',
      hits: { 1: 1.5 / 4, 10: 3 / 4 },
      mrr: (1 + 0.5 + 0.75) / 4,
      meanRank: null,
      meanRankOfListed: (1 + 2 + 1.5) / 3,
      unlisted: 1,
      tied: 1,
    },
    matches: { precision: 1 / 3, recall: 1 / 4, f1: 2 / 7, correct: 1, wrong: 2, unjudged: 0 },
    calibration: {
      ece: expect.closeTo((0.05 + 0.75 + 2 * 0.45) / 4),
      reliability: [
        { from: 0.4, to: 0.5, count: 1, meanProbability: 0.45, shareCorrect: 0.5 },
        { from: 0.7, to: 0.8, count: 1, meanProbability: 0.75, shareCorrect: 0 },
        { from: 0.9, to: 1, count: 2, meanProbability: 0.95, shareCorrect: 0.5 },
      ],
    },
  });
});

test('under the closed protocol, a right entity outside the gold is not a competing candidate', () => {
  expect(evaluate({ links: LINKS, gold: GOLD, protocol: 'closed' }).ranking.hits[1]).toBe(2.5 / 4);
});

test('with incomplete gold, a match is evaluated by either entity, and calibration by the left entity', () => {
  const links = [...LINKS, createLink('z', 'D', 0.95)];
  const { matches, calibration } = evaluate({ links, gold: GOLD, incompleteGold: true });
  expect(matches).toMatchObject({ correct: 1, wrong: 2, unjudged: 1 });
  expect(calibration?.reliability.at(-1)).toMatchObject({ count: 1, shareCorrect: 1 });
});

test('links without probabilities are matches, and have no calibration', () => {
  expect(evaluate({ links: GOLD.map(([left, right]) => createLink(left, right)), gold: GOLD })).toMatchObject({
    ranking: { hits: { 1: 1 }, meanRank: 1 },
    matches: { f1: 1 },
    calibration: null,
  });
});

test('an explicit match flag overrides the probability', () => {
  const links = [
    { ...createLink('a', 'A', 0.1), match: true },
    { ...createLink('b', 'X', 0.9), match: false },
  ];
  expect(evaluate({ links, gold: GOLD }).matches).toMatchObject({ correct: 1, wrong: 0 });
});

test.each<[Partial<EvaluateOptions>, RegExp]>([
  [{ gold: [] }, /no gold links$/],
  [{ seeds: GOLD }, /no gold links besides the seeds/],
  [{ links: [createLink('a', 'A', NaN)] }, /"a" to "A" has the probability NaN/],
  [{ links: [createLink('a', 'A', 0.2), createLink('a', 'A', 0.3)] }, /occurs twice/],
  [{ hitsAt: [0] }, /hitsAt must be positive integers, not 0/],
  [{ protocol: 'unknown' as any }, /open or closed/],
])('%j is rejected', (options, message) => {
  const runEvaluation = () => evaluate({ links: LINKS, gold: GOLD, ...options });
  expect(runEvaluation).toThrow(message);
  expect(runEvaluation).toThrow(InputError);
});

// Few ids and few probabilities give many ties. Sums of eighths are exact in any order.
const anyPair = fc.tuple(fc.constantFrom(...'abcd'), fc.constantFrom(...'ABCDEF'));
const anyCase = fc.record({
  links: fc
    .uniqueArray(fc.tuple(anyPair, fc.nat(8)), { selector: ([pair]) => pair.join(), maxLength: 20, size: 'max' })
    .map((rows) => rows.map(([[left, right], eighths]) => createLink(left, right, eighths / 8))),
  gold: fc.array(anyPair, { minLength: 1, maxLength: 5 }),
  incompleteGold: fc.boolean(),
});

test('the result does not depend on the order of the links or on duplicates', () => {
  const withOrder = anyCase.chain((options) =>
    fc.tuple(fc.constant(options), fc.shuffledSubarray(options.links, { minLength: options.links.length })),
  );
  fc.assert(
    fc.property(withOrder, ([options, shuffled]) => {
      const repeated = { ...options, links: [...shuffled, ...shuffled], gold: [...options.gold, ...options.gold] };
      expect(evaluate(repeated)).toEqual(evaluate(options));
    }),
  );
});

test('the metrics stay within their bounds', () => {
  fc.assert(
    fc.property(anyCase, (options) => {
      const { goldLinks, ranking, matches, calibration } = evaluate(options);
      const { precision, recall, f1 } = matches;
      for (const ascendingValues of [
        [0, ranking.hits[1], ranking.mrr, ranking.hits[10], 1 - ranking.unlisted / goldLinks],
        [0, Math.min(precision, recall), f1, Math.max(precision, recall), 1],
        [0, calibration?.ece ?? 0, 1],
      ]) {
        ascendingValues
          .slice(1)
          .forEach((value, previousIndex) => expect(value).toBeGreaterThan(ascendingValues[previousIndex] - 1e-12));
      }
      expect(ranking.meanRank === null).toBe(ranking.unlisted > 0);
    }),
  );
});

test('the closed protocol ranks no true match lower, and changes nothing else', () => {
  fc.assert(
    fc.property(anyCase, (options) => {
      const [open, closed] = [evaluate(options), evaluate({ ...options, protocol: 'closed' })];
      expect(closed.ranking.mrr).toBeGreaterThanOrEqual(open.ranking.mrr);
      expect({ ...closed, ranking: open.ranking }).toEqual(open);
    }),
  );
});

test('seeds do not affect the metrics', () => {
  const seeds: IdPair[] = [['s', 'S']];
  fc.assert(
    fc.property(anyCase, (options) => {
      const withSeeds = {
        ...options,
        links: [...options.links, createLink('s', 'S', 1)],
        gold: [...options.gold, ...seeds],
        seeds,
      };
      expect(evaluate(withSeeds)).toEqual(evaluate(options));
    }),
  );
});

test('a tie scores the mean over all tie-breaks', () => {
  fc.assert(
    fc.property(fc.nat(4), fc.integer({ min: 1, max: 6 }), (betterCount, tiedCount) => {
      const computeMetrics = (getProbability: (index: number) => number) => {
        const links = [
          ...Array.from({ length: betterCount }, (_, index) => createLink('a', `better${index}`, 1)),
          ...Array.from({ length: tiedCount }, (_, index) => createLink('a', String(index), getProbability(index))),
        ];
        const { hits, mrr, meanRank } = evaluate({ links, gold: [['a', '0']], hitsAt: [1, 3] }).ranking;
        return [hits[1], hits[3], mrr, Number(meanRank)];
      };
      const metricsByTieBreak = Array.from({ length: tiedCount }, (_, rotation) =>
        computeMetrics((index) => ((index + rotation) % tiedCount) / 10),
      );
      computeMetrics(() => 0.5).forEach((metric, index) => {
        expect(metric).toBeCloseTo(metricsByTieBreak.reduce((sum, metrics) => sum + metrics[index], 0) / tiedCount, 10);
      });
    }),
  );
});
