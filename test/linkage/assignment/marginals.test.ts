import fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeOneToOneMarginals } from '../../../src/linkage/assignment/marginals.js';
import { MAX_LOG_ODDS } from '../../../src/linkage/pairs/candidate-table.js';

type Rows = [right: number, logOdds: number][][];
const RIGHT_COUNT = 5;

function computeProbabilities(rows: Rows) {
  const cells = rows.flatMap((row) => Array.from({ length: RIGHT_COUNT }, (_, column) => row[column] ?? [0, 0]));
  const table = {
    stride: RIGHT_COUNT,
    sizes: Int32Array.from(rows, (row) => row.length),
    right: Int32Array.from(cells, ([right]) => right),
    odds: Float32Array.from(cells, ([, logOdds]) => Math.exp(logOdds)),
  };
  const { probability } = computeOneToOneMarginals(table, RIGHT_COUNT, new Float64Array(cells.length));
  return rows.map((row, leftEntity) => row.map((_, column) => probability[leftEntity * RIGHT_COUNT + column]));
}

/** The summed weight of all matchings, or of those that contain the pair `forced`. */
function sumMatchingWeights(rows: Rows, forced?: [number, number], leftEntity = 0, taken: number[] = []): number {
  if (leftEntity === rows.length) return 1;
  const choices = rows[leftEntity].filter(
    ([rightEntity]) => !taken.includes(rightEntity) && (forced?.[0] !== leftEntity || forced[1] === rightEntity),
  );
  const unmatched = forced?.[0] === leftEntity ? 0 : sumMatchingWeights(rows, forced, leftEntity + 1, taken);
  return choices.reduce(
    (sum, [rightEntity, score]) =>
      sum + Math.exp(score) * sumMatchingWeights(rows, forced, leftEntity + 1, [...taken, rightEntity]),
    unmatched,
  );
}

test('the probabilities of an entity sum to at most 1, even with extreme odds', () => {
  const cell = fc.tuple(fc.nat(RIGHT_COUNT - 1), fc.double({ min: -40, max: MAX_LOG_ODDS, noNaN: true }));
  fc.assert(
    fc.property(fc.array(fc.uniqueArray(cell, { selector: ([right]) => right })), (rows) => {
      const columnSums = new Array(RIGHT_COUNT).fill(0);
      computeProbabilities(rows).forEach((row, leftEntity) => {
        row.forEach((p, column) => (columnSums[rows[leftEntity][column][0]] += p));
        expect(row.every((p) => p >= 0)).toBe(true);
        expect(row.reduce((sum, p) => sum + p, 0)).toBeLessThanOrEqual(1);
      });
      // Pairs with negligible odds are left out of the sweeps, and can add that much.
      expect(Math.max(...columnSums)).toBeLessThan(1.01);
    }),
    { numRuns: 500 },
  );
});

test('on a chain, where belief propagation is exact, the marginals equal those from enumerating all matchings', () => {
  const score = fc.double({ min: -4, max: 6, noNaN: true });
  fc.assert(
    fc.property(fc.array(fc.tuple(score, score), { maxLength: RIGHT_COUNT - 1 }), (scores) => {
      const rows: Rows = scores.map(([a, b], leftEntity) => [
        [leftEntity, a],
        [leftEntity + 1, b],
      ]);
      computeProbabilities(rows).forEach((row, leftEntity) =>
        row.forEach((p, column) =>
          expect(p).toBeCloseTo(
            sumMatchingWeights(rows, [leftEntity, leftEntity + column]) / sumMatchingWeights(rows),
            4,
          ),
        ),
      );
    }),
  );
});

test('indistinguishable candidates get a probability of at most 0.5', () => {
  const tiedRow: Rows[number] = [
    [0, 20],
    [1, 20],
  ];
  for (const rows of [[tiedRow], [tiedRow, tiedRow], [[tiedRow[0]], [tiedRow[0]]]]) {
    expect(Math.max(...computeProbabilities(rows).flat())).toBeLessThanOrEqual(0.5);
  }
});
