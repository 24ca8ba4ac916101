import { distance } from 'fastest-levenshtein';
import { foldLetters } from '../../graph/text/fold.js';
import { compactText } from '../../graph/text/romanise.js';
import { getQueryTerms } from '../../graph/text/search-terms.js';

/** A text without case, accents, punctuation and spaces. */
export interface NormalizedName {
  readonly romanised: string;
  /** The text in its original script. Undefined if that is Latin. */
  readonly native?: string;
}

export const MAX_NAME_LENGTH = 400;
const NON_LATIN_LETTER = /[^\P{L}\p{sc=Latin}\p{sc=Common}]/u;

export function normalizeName(text: string): NormalizedName {
  const folded = foldLetters(text);
  return {
    romanised: compactText(folded),
    native: NON_LATIN_LETTER.test(folded) ? folded.replaceAll(' ', '') : undefined,
  };
}

/** Whether two names differ in a non-Latin script. For example, 山西 and 陕西 are both romanized as Shanxi. */
export function differInNativeScript(a: NormalizedName, b: NormalizedName): boolean {
  return a.native !== undefined && b.native !== undefined && a.native !== b.native;
}

export function isSameName(a: NormalizedName, b: NormalizedName): boolean {
  return a.romanised === b.romanised && !differInNativeScript(a, b);
}

interface TokenizedName {
  readonly normalized: NormalizedName;
  readonly words: readonly string[];
}

/** Scales the similarity of unequal names, so that an equal name has a clear margin. */
const INEXACT_NAME_FACTOR = 0.9;
/** The cost of one edit, in letters of the word. */
const TYPO_COST = 1.5;
/** The similarity of a word with a prefix of it. */
const PREFIX_SIMILARITY = 0.6;
/** Scales the similarity if each name has a number that the other lacks, such as Apollo 11 and Apollo 13. */
const DIFFERENT_NUMBER_FACTOR = 0.8;
/** Arabic numerals, and Roman numerals up to 39. */
const NUMERAL = /^(\d+|x{0,3}(ix|iv|v?i{0,3}))$/;

/**
 * Returns the similarity, from 0 to 1, of `name` with each candidate's most similar name. Words are weighted by inverse
 * document frequency among the candidates.
 * @param candidates The names of each candidate.
 */
export function computeNameSimilarities(name: string, candidates: readonly (readonly string[])[]): number[] {
  const queryName = tokenizeName(name);
  const candidateNames = candidates.map((names) => names.map(tokenizeName));
  const documentFrequencies = new Map<string, number>();
  for (const names of candidateNames)
    for (const word of new Set(names.flatMap(({ words }) => words)))
      documentFrequencies.set(word, (documentFrequencies.get(word) ?? 0) + 1);
  const getWeight = (word: string): number => Math.log(2 + candidates.length / (documentFrequencies.get(word) ?? 1));
  return candidateNames.map((names) => Math.max(0, ...names.map((other) => compareNames(queryName, other, getWeight))));
}

function tokenizeName(name: string): TokenizedName {
  const truncatedName = name.slice(0, MAX_NAME_LENGTH);
  return { normalized: normalizeName(truncatedName), words: getQueryTerms(truncatedName) };
}

/** The geometric mean of the weighted fractions of each name that the other name covers. */
function compareNames(a: TokenizedName, b: TokenizedName, getWeight: (word: string) => number): number {
  if (a.words.length === 0 || b.words.length === 0) return 0;
  if (isSameName(a.normalized, b.normalized)) return 1;
  const [first, second] = [joinCompounds(a.words, b.words), joinCompounds(b.words, a.words)];
  const computeCoverage = (words: readonly string[], otherWords: readonly string[]): number => {
    let [coveredWeight, totalWeight] = [0, 0];
    for (const word of words) {
      // The lower weight is used, since a misspelt word would otherwise count as rare.
      const [similarity, closestWord] = findClosestWord(word, otherWords);
      const weight = Math.min(getWeight(word), similarity > 0 ? getWeight(closestWord) : Infinity);
      coveredWeight += weight * similarity;
      totalWeight += weight;
    }
    return coveredWeight / totalWeight;
  };
  const hasUnmatchedNumber = (words: readonly string[], otherWords: readonly string[]): boolean =>
    words.some((word) => NUMERAL.test(word) && !otherWords.includes(word));
  const penalty = hasUnmatchedNumber(first, second) && hasUnmatchedNumber(second, first) ? DIFFERENT_NUMBER_FACTOR : 1;
  return INEXACT_NAME_FACTOR * penalty * Math.sqrt(computeCoverage(first, second) * computeCoverage(second, first));
}

/** Concatenates two or three consecutive `words` if the result is among `otherWords`. */
function joinCompounds(words: readonly string[], otherWords: readonly string[]): string[] {
  const joined: string[] = [];
  for (let index = 0; index < words.length;) {
    const count = [3, 2].find((length) => otherWords.includes(words.slice(index, index + length).join(''))) ?? 1;
    joined.push(words.slice(index, index + count).join(''));
    index += count;
  }
  return joined;
}

function findClosestWord(word: string, otherWords: readonly string[]): [similarity: number, word: string] {
  if (otherWords.includes(word)) return [1, word];
  let best: [number, string] = [0, word];
  for (const other of otherWords) {
    const similarity = word.length <= other.length ? compareWords(word, other) : compareWords(other, word);
    if (similarity > best[0]) best = [similarity, other];
  }
  return best;
}

function compareWords(shorter: string, longer: string): number {
  const prefixSimilarity = longer.startsWith(shorter) && !/^\d+$/.test(shorter) ? PREFIX_SIMILARITY : 0;
  const maxEdits = longer.length < 4 ? 0 : longer.length < 8 ? 1 : 2;
  const countEdits = (): number => (isTransposition(shorter, longer) ? 1 : distance(shorter, longer));
  const editCount = longer.length - shorter.length > maxEdits ? Infinity : countEdits();
  // Words that differ in a digit are different models or codes, not typos.
  const isTypo = editCount <= maxEdits && shorter.replace(/\D/g, '') === longer.replace(/\D/g, '');
  const similarity = Math.max(prefixSimilarity, isTypo ? 1 - (TYPO_COST * editCount) / longer.length : 0);
  return similarity > 0 && NUMERAL.test(shorter) && NUMERAL.test(longer) ? 0 : similarity;
}

/** Whether `b` is `a` with two adjacent letters transposed. */
function isTransposition(a: string, b: string): boolean {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return a[index] === b[index + 1] && a[index + 1] === b[index] && a.slice(index + 2) === b.slice(index + 2);
}
