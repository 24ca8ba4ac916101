import type { Side } from '../../graph/model/side.js';
import { buildWordDictionary, getWordLength, internWord, type WordDictionary } from './word-dictionary.js';
import {
  ABBREVIATION,
  compareWords,
  EXACT,
  matchesWordAtOffset,
  mayBeRelated,
  UNEXPLAINED,
  VARIANT,
} from './word-variants.js';

/** The maximum length of a word list. Later words of a long text are ignored. */
export const MAX_WORD_COUNT = 96;
/** Only this many words at the start of each list get inexact matches, whose cost is quadratic. */
const MAX_INEXACT_WORD_COUNT = 16;
const MAX_ACRONYM_LENGTH = 6;

/** A list of words, and how the other list explains each. */
export class WordList {
  length = 0;
  readonly words = new Int32Array(MAX_WORD_COUNT);
  /** By index in `words`: an index into `WORD_MATCHES`. */
  readonly matches = new Uint8Array(MAX_WORD_COUNT);

  /** By index in `words`, for those that may match inexactly: copies from the dictionary, which is slow to reach. */
  readonly initials = new Uint8Array(MAX_INEXACT_WORD_COUNT);
  readonly characterMasks = new Int32Array(MAX_INEXACT_WORD_COUNT);

  /** Replaces the list by `source[from..to)`. */
  setWords(source: ArrayLike<number>, from: number, to: number): void {
    this.length = Math.min(MAX_WORD_COUNT, to - from);
    for (let index = 0; index < this.length; index++) this.words[index] = source[from + index];
  }

  loadSpellings({ start, characters, characterMask }: WordDictionary): void {
    for (let index = 0; index < Math.min(this.length, MAX_INEXACT_WORD_COUNT); index++) {
      this.initials[index] = characters[start[this.words[index]]];
      this.characterMasks[index] = characterMask[this.words[index]];
    }
  }
}

/** Explains the words of two lists by each other: exactly, as variants or joined words, or as abbreviations. */
export class WordMatcher {
  readonly left = new WordList();
  readonly right = new WordList();
  /** By word: the `stamp` of the last list that had it. */
  private readonly stamps: Int32Array;
  private stamp = 0;

  constructor(private readonly dictionary: WordDictionary) {
    this.stamps = new Int32Array(dictionary.characterMask.length);
  }

  /** Fills `matches` of both lists. */
  matchWords(): void {
    const { left, right } = this;
    const leftUnexplainedCount = this.matchExactWords(left, right);
    const rightUnexplainedCount = this.matchExactWords(right, left);
    if (leftUnexplainedCount + rightUnexplainedCount === 0) return;
    left.loadSpellings(this.dictionary);
    right.loadSpellings(this.dictionary);
    if (leftUnexplainedCount > 0) this.matchWordSequences(left, right);
    if (rightUnexplainedCount > 0) this.matchWordSequences(right, left);
    if (leftUnexplainedCount > 0 && rightUnexplainedCount > 0) this.matchInexactWords();
  }

  /** Returns the number of words of `list` that `other` lacks. */
  private matchExactWords({ words, matches, length }: WordList, other: WordList): number {
    const { stamps } = this;
    const stamp = ++this.stamp;
    for (let index = 0; index < other.length; index++) stamps[other.words[index]] = stamp;
    let unexplainedCount = 0;
    for (let index = 0; index < length; index++) {
      const isShared = stamps[words[index]] === stamp;
      matches[index] = isShared ? EXACT : UNEXPLAINED;
      if (!isShared) unexplainedCount++;
    }
    return unexplainedCount;
  }

  /** Explains words of `list` as the concatenation or the acronym of consecutive words of `other`. */
  private matchWordSequences(list: WordList, other: WordList): void {
    const otherLength = Math.min(other.length, MAX_INEXACT_WORD_COUNT);
    for (let index = 0; index < Math.min(list.length, MAX_INEXACT_WORD_COUNT); index++) {
      const word = list.words[index];
      if (list.matches[index] !== UNEXPLAINED) continue;
      const initial = list.initials[index];
      for (let first = 0; first + 1 < otherLength; first++) {
        if (other.initials[first] !== initial) continue;
        const joinedCount = this.countJoinedWords(word, other, first);
        const count = joinedCount || this.countAcronymWords(word, other, first);
        if (count < 2) continue;
        const match = (list.matches[index] = joinedCount > 0 ? VARIANT : ABBREVIATION);
        for (let part = first; part < first + count; part++) other.matches[part] = Math.max(other.matches[part], match);
        break;
      }
    }
  }

  /** Returns how many words of `list` from `first` spell `word` together, or 0. */
  private countJoinedWords(word: number, list: WordList, first: number): number {
    const { dictionary } = this;
    const end = dictionary.start[word + 1];
    for (let index = first, offset = dictionary.start[word]; index < list.length; index++) {
      const partLength = getWordLength(dictionary, list.words[index]);
      if (offset + partLength > end || !matchesWordAtOffset(dictionary, offset, list.words[index])) return 0;
      offset += partLength;
      if (offset === end) return index - first + 1;
    }
    return 0;
  }

  /** Returns how many unexplained words of `list` from `first` have `word` as their initials, or 0. */
  private countAcronymWords(word: number, list: WordList, first: number): number {
    const { start, characters } = this.dictionary;
    const length = getWordLength(this.dictionary, word);
    if (length > MAX_ACRONYM_LENGTH || first + length > list.length) return 0;
    for (let index = 0; index < length; index++) {
      const isInitial = characters[start[list.words[first + index]]] === characters[start[word] + index];
      if (!isInitial || list.matches[first + index] === EXACT) return 0;
    }
    return length;
  }

  /** Pairs each unexplained left word with the most similar unexplained right word. */
  private matchInexactWords(): void {
    const { left, right, dictionary } = this;
    const rightLength = Math.min(right.length, MAX_INEXACT_WORD_COUNT);
    for (let leftIndex = 0; leftIndex < Math.min(left.length, MAX_INEXACT_WORD_COUNT); leftIndex++) {
      if (left.matches[leftIndex] !== UNEXPLAINED) continue;
      let bestMatch = UNEXPLAINED;
      let bestIndex = -1;
      for (let rightIndex = 0; rightIndex < rightLength && bestMatch < VARIANT; rightIndex++) {
        if (right.matches[rightIndex] !== UNEXPLAINED) continue;
        if (!mayBeRelated(left.characterMasks[leftIndex], right.characterMasks[rightIndex])) continue;
        const match = compareWords(dictionary, left.words[leftIndex], right.words[rightIndex]);
        if (match <= bestMatch) continue;
        bestMatch = match;
        bestIndex = rightIndex;
      }
      if (bestIndex >= 0) left.matches[leftIndex] = right.matches[bestIndex] = bestMatch;
    }
  }
}

/**
 * Returns the words of each record that the other lacks, even as a typo, a nickname, an abbreviation or part of a joined
 * word. The texts are canonical values, with the names first.
 */
export function findUnexplainedWords(
  leftTexts: readonly string[],
  rightTexts: readonly string[],
): Record<Side, string[]> {
  const wordIndexes = new Map<string, number>();
  const [leftWords, rightWords] = [leftTexts, rightTexts].map((texts) =>
    [...new Set(texts.flatMap((text) => text.split(' ')))].filter(Boolean).map((text) => internWord(wordIndexes, text)),
  );
  const matcher = new WordMatcher(buildWordDictionary(wordIndexes));
  matcher.left.setWords(leftWords, 0, leftWords.length);
  matcher.right.setWords(rightWords, 0, rightWords.length);
  matcher.matchWords();
  const spellings = [...wordIndexes.keys()];
  const listUnexplained = ({ words, matches, length }: WordList): string[] =>
    [...words.subarray(0, length)].filter((_, index) => matches[index] === UNEXPLAINED).map((word) => spellings[word]);
  return { left: listUnexplained(matcher.left), right: listUnexplained(matcher.right) };
}
