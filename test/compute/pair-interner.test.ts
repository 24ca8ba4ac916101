import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPairInterner, findInternedPair, internPair } from '../../src/compute/numeric/pair-interner.js';

test('pairs get the same indexes as in a Map, while the interner grows', () => {
  const anyInteger = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer());
  fc.assert(
    fc.property(fc.array(fc.tuple(anyInteger, anyInteger), { maxLength: 300, size: 'max' }), (pairs) => {
      const interner = createPairInterner(2);
      const expectedIndexes = new Map<string, number>();
      for (const pair of pairs) {
        expect(findInternedPair(interner, ...pair)).toBe(expectedIndexes.get(String(pair)) ?? -1);
        if (!expectedIndexes.has(String(pair))) expectedIndexes.set(String(pair), expectedIndexes.size);
        expect(internPair(interner, ...pair)).toBe(expectedIndexes.get(String(pair)));
      }
    }),
  );
});
