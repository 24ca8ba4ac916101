import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sigmoid } from '../../../src/compute/numeric/sigmoid.js';
import { CARDINALITIES } from '../../../src/graph/model/labels.js';
import { SIDES } from '../../../src/graph/model/side.js';
import { type EntityPair, findPairIndex } from '../../../src/linkage/pairs/pair-table.js';
import { constrainProbabilities, rankRecordPairs } from '../../../src/linkage/records/constrain-probabilities.js';
import { collectRecordPairs, mapSides, sumByRecord } from '../../../src/linkage/records/record-pairs.js';
import { getCardinalityPolicy } from '../../../src/linkage/task/cardinality.js';

const RECORD_COUNT = 5;

function createPairs(entityPairs: readonly EntityPair[]) {
  const emptyResults = mapSides(() => ({ hitsPerRecord: 1, hits: new Int32Array(RECORD_COUNT).fill(-1) }));
  return collectRecordPairs(emptyResults, entityPairs);
}

const records = fc.nat(RECORD_COUNT - 1);
const scoredPairs = fc
  .array(fc.tuple(records, records), { maxLength: 25, size: 'max' })
  .map(createPairs)
  .chain((pairs) => {
    const length = { minLength: pairs.left.length, maxLength: pairs.left.length };
    return fc.record({
      pairs: fc.constant(pairs),
      probability: fc.array(fc.integer({ min: -12, max: 12 }).map(sigmoid), length).map((p) => Float64Array.from(p)),
      isExcluded: fc.array(fc.constantFrom(0, 0, 0, 1), length).map((flags) => Uint8Array.from(flags)),
    });
  });

test.each(CARDINALITIES)('constrained probabilities obey %s, and only decrease where they must', (cardinality) => {
  const { uniqueSides } = getCardinalityPolicy(cardinality);
  fc.assert(
    fc.property(scoredPairs, ({ pairs, probability, isExcluded }) => {
      const constrained = constrainProbabilities(pairs, probability, isExcluded, cardinality);
      for (const side of uniqueSides) expect(Math.max(...sumByRecord(pairs, side, constrained))).toBeLessThan(1 + 1e-6);
      const included = probability.map((p, pair) => (isExcluded[pair] ? 0 : p));
      const sums = mapSides((side) => sumByRecord(pairs, side, included));
      included.forEach((p, pair) => {
        const isContested = uniqueSides.some((side) => sums[side][pairs[side][pair]] >= 1);
        expect(constrained[pair]).toBeGreaterThanOrEqual(isContested ? 0 : p);
        expect(constrained[pair]).toBeLessThanOrEqual(p);
      });
      expect(constrainProbabilities(pairs, constrained, isExcluded, cardinality)).toEqual(constrained);
    }),
  );
});

test.each(SIDES)('of two tied pairs of one %s record, neither has a probability above 0.5', (side) => {
  const pairs = createPairs([[0, 0], side === 'left' ? [0, 1] : [1, 0]]);
  fc.assert(
    fc.property(fc.double({ min: 0, max: 12, noNaN: true }), (logOdds) => {
      const probability = new Float64Array(2).fill(sigmoid(Math.fround(logOdds)));
      const [first, second] = constrainProbabilities(pairs, probability, new Uint8Array(2), 'one-to-one');
      expect(second).toBe(first);
      expect(first).toBeCloseTo(0.5);
      expect(first).toBeLessThanOrEqual(0.5 + 1e-9);
    }),
  );
});

test('each ranked row has the pairs that are not excluded, by descending probability', () => {
  fc.assert(
    fc.property(scoredPairs, ({ pairs, probability, isExcluded }) => {
      const ranked = rankRecordPairs(pairs, probability, isExcluded);
      for (let record = 0; record < RECORD_COUNT; record++) {
        const [from, to] = ranked.start.subarray(record);
        const expected = [...pairs.left.keys()]
          .filter((pair) => pairs.left[pair] === record && !isExcluded[pair])
          .sort((a, b) => probability[b] - probability[a]);
        expect([...ranked.right.subarray(from, to)].map((right) => findPairIndex(pairs, record, right))).toEqual(
          expected,
        );
        expect([...ranked.probability.subarray(from, to)]).toEqual(expected.map((pair) => probability[pair]));
      }
    }),
  );
});
