import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatPercent, shortenIri } from '../../../src/web/components/format.js';
import { diffWords } from '../../../src/web/components/word-diff.js';

test('only the probabilities 0 and 1 are formatted as 0% and 100%', () => {
  const uncertain = fc.double({ min: 0, max: 1, minExcluded: true, maxExcluded: true, noNaN: true });
  fc.assert(fc.property(uncertain, (fraction) => !/^(100|0)(\.0)?%/.test(formatPercent(fraction))));
  expect([0, 0.4321, 1].map(formatPercent)).toEqual(['0%', '43.2%', '100%']);
});

test.each([
  ['http://example.org/ns#Person', 'Person'],
  ['https://example.org/place/Brno/', 'Brno'],
  ['https://example.org/work/casting/1', 'casting/1'],
  ['https://example.org', 'https://example.org'],
  ['Re:Zero/Extra', 'Re:Zero/Extra'],
  ['price/unit', 'price/unit'],
])('%s is shortened to %s', (name, expected) => expect(shortenIri(name)).toBe(expected));

test('the words that one value lacks are marked, and the segments concatenate to the text', () => {
  const findMarkedWords = (text: string, otherText: string) =>
    diffWords(text, otherText).flatMap((segment) => (segment.isUnshared ? segment.text : []));
  expect(findMarkedWords('Dryer DLE5955G, gray', 'GRAY dryer')).toEqual(['DLE5955G']);
  expect(findMarkedWords('東京', 'Tokyo')).toEqual([]);
  const words = fc
    .array(fc.oneof(fc.constantFrom('a ', 'b '), fc.string({ unit: 'grapheme' })))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(
      words,
      words,
      (text, otherText) => diffWords(text, otherText).reduce((parts, segment) => parts + segment.text, '') === text,
    ),
  );
});
