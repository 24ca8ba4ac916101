import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createL1DistanceFunction, selectSmallest } from '../../src/compute/kernels/distances.js';

test('the distance kernel finds the nearest points', () => {
  const cases = fc.integer({ min: 1, max: 9 }).chain((width) =>
    fc.array(fc.array(fc.integer({ min: -99, max: 99 }), { minLength: width, maxLength: width }), {
      minLength: 1,
      maxLength: 40,
      size: 'max',
    }),
  );
  fc.assert(
    fc.property(cases, ([query, ...points]) => {
      const exactDistances = points.map((point) =>
        point.reduce((sum, value, k) => sum + Math.abs(value - query[k]), 0),
      );
      const distances = createL1DistanceFunction({ width: query.length, values: Float32Array.from(points.flat()) })(
        query,
      );
      expect([...distances]).toEqual(exactDistances);
      const selected = new Int32Array(5);
      const expected = [...exactDistances.keys()]
        .filter((index) => index !== 2)
        .sort((a, b) => exactDistances[a] - exactDistances[b]);
      expect([
        ...selected.subarray(
          0,
          selectSmallest(distances, selected, (index) => index !== 2),
        ),
      ]).toEqual(expected.slice(0, 5));
    }),
  );
});
