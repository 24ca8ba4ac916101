import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildWordDictionary, internWord } from '../../../src/linkage/records/word-dictionary.js';
import { findUnexplainedWords, MAX_WORD_COUNT } from '../../../src/linkage/records/word-matching.js';
import { areWithinEdits, compareWords, WORD_MATCHES } from '../../../src/linkage/records/word-variants.js';

/** The optimal string alignment distance: Levenshtein with transpositions of adjacent characters. */
function computeEditDistance(a: string, b: string) {
  const distances = Array.from({ length: a.length + 1 }, (_, i) =>
    Array.from({ length: b.length + 1 }, (_, j) => i + j),
  );
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const isTransposed = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      distances[i][j] = Math.min(
        distances[i - 1][j] + 1,
        distances[i][j - 1] + 1,
        distances[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]),
        isTransposed ? distances[i - 2][j - 2] + 1 : Infinity,
      );
    }
  }
  return distances[a.length][b.length];
}

function internWords(a: string, b: string) {
  const wordIndexes = new Map<string, number>();
  const [first, second] = [a, b].map((text) => internWord(wordIndexes, text));
  return [buildWordDictionary(wordIndexes), first, second] as const;
}

const classifyWords = (a: string, b: string) => WORD_MATCHES[compareWords(...internWords(a, b))];

/** No nickname consists of these letters. */
const generateText = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...'qvwxz'), minLength, maxLength });
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), generateText(0, 2)), { minLength: 1, maxLength: 3 });
const similarWords = fc
  .tuple(generateText(1, 11), edits)
  .map(([word, splices]) => [
    word,
    splices.reduce(
      (text, [index, deleteCount, insertion]) =>
        [...text].toSpliced(index % (text.length + 1), deleteCount, insertion).join(''),
      word,
    ),
  ])
  .filter(([a, b]) => a !== b && b !== '');

test('areWithinEdits agrees with the reference edit distance', () => {
  fc.assert(
    fc.property(similarWords, fc.nat(3), ([a, b], maxEditCount) => {
      expect(areWithinEdits(...internWords(a, b), maxEditCount)).toBe(computeEditDistance(a, b) <= maxEditCount);
    }),
    { numRuns: 1000 },
  );
});

test('a variant has at most one edit from 4 letters and two from 8, in either order of the words', () => {
  fc.assert(
    fc.property(similarWords, ([a, b]) => {
      const length = Math.max(a.length, b.length);
      const maxEditCount = Number(length >= 4) + Number(length >= 8);
      expect(classifyWords(a, b) === 'variant').toBe(computeEditDistance(a, b) <= maxEditCount);
      expect(classifyWords(b, a)).toBe(classifyWords(a, b));
    }),
    { numRuns: 1000 },
  );
});

test('numbers have no typos, and one of up to 4 digits abbreviates no other', () => {
  fc.assert(
    fc.property(fc.nat(), fc.nat(9999), fc.nat(9), (long, number, digit) => {
      expect(classifyWords(String(long), String(long + 1))).toBe('unexplained');
      for (const other of [`${number}${digit}`, `${digit}${number}`])
        expect(classifyWords(String(number), other)).toBe('unexplained');
    }),
  );
});

test.each([
  ['bill', 'william', 'variant'],
  ['smith', 'smtih', 'variant'],
  ['j', 'john', 'abbreviation'],
  ['corp', 'corporation', 'abbreviation'],
  ['mgmt', 'management', 'abbreviation'],
  ['phone', 'smartphone', 'abbreviation'],
  ['512', '512mb', 'abbreviation'],
  ['cat', 'car', 'unexplained'],
  ['art', 'department', 'unexplained'],
  ['dx4500', 'dx4600', 'unexplained'],
])('%s and %s: %s', (a, b, expected) => {
  expect([classifyWords(a, b), classifyWords(b, a)]).toEqual([expected, expected]);
});

test.each([
  ['power shot camera', 'camera powershot', [], []],
  ['ibm research', 'international business machines research', [], []],
  ['acme holdings ltd', 'acme holdigns', ['ltd'], []],
  ['flat 2 mill road', 'flat 7 mill road', ['2'], ['7']],
  ['j smith', 'john james smith', [], ['james']],
  ['', 'acme', [], ['acme']],
])('the unexplained words of "%s" and "%s" are %j and %j', (a, b, left, right) => {
  expect(findUnexplainedWords([a], [b])).toEqual({ left, right });
  expect(findUnexplainedWords([b], [a])).toEqual({ left: right, right: left });
});

test('a word that both records have is never unexplained', () => {
  const wordLists = fc.array(generateText(1, 3), { maxLength: MAX_WORD_COUNT, size: 'max' });
  fc.assert(
    fc.property(wordLists, wordLists, (leftWords, rightWords) => {
      const { left, right } = findUnexplainedWords(leftWords, rightWords);
      expect(left.filter((word) => rightWords.includes(word) || !leftWords.includes(word))).toEqual([]);
      expect(right.filter((word) => leftWords.includes(word) || !rightWords.includes(word))).toEqual([]);
    }),
  );
});
