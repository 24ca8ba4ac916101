import { findInternedPair } from '../../compute/numeric/pair-interner.js';
import {
  DIGIT_BIT,
  getWordLength,
  isLetter,
  NICKNAME_BIT,
  SYMBOL_BIT,
  type WordDictionary,
} from './word-dictionary.js';

/** How a word of one record is explained by the other record, from worst to best. */
export const WORD_MATCHES = ['unexplained', 'abbreviation', 'variant', 'exact'] as const;
export const [UNEXPLAINED, ABBREVIATION, VARIANT, EXACT] = WORD_MATCHES.keys();

/** The longer of two words needs this many letters for one typo, and for two. */
const MIN_LENGTH_FOR_ONE_EDIT = 4;
const MIN_LENGTH_FOR_TWO_EDITS = 8;
/** A shorter word occurs inside another by chance too often. */
const MIN_INFIX_LENGTH = 5;
/** 10000 is not short for 100000, but a phone number may lack its area code. */
const MIN_NUMBER_INFIX_LENGTH = 7;
const MIN_CODE_PREFIX_LENGTH = 3;
/** Bounds the cost of a comparison. A longer word is encoded data. */
const MAX_INEXACT_WORD_LENGTH = 200;
const MIN_CONTRACTION_LENGTH = 3;
const MAX_CONTRACTION_LENGTH = 5;

/** A quick test by the `characterMask` of two words. If it fails, `compareWords` returns `UNEXPLAINED`. */
export function mayBeRelated(aMask: number, bMask: number): boolean {
  const aOnly = aMask & ~bMask & ~NICKNAME_BIT;
  const bOnly = bMask & ~aMask & ~NICKNAME_BIT;
  if (aOnly === 0 || bOnly === 0 || aMask & bMask & NICKNAME_BIT) return true;
  // Two edits remove at most two letters from each word.
  const aRest = aOnly & (aOnly - 1);
  const bRest = bOnly & (bOnly - 1);
  return ((aRest & (aRest - 1)) | (bRest & (bRest - 1))) === 0;
}

/** Returns `VARIANT` for a typo or nickname, `ABBREVIATION` or `UNEXPLAINED`. Words with digits have no typos. */
export function compareWords(dictionary: WordDictionary, a: number, b: number): number {
  const isShorter = getWordLength(dictionary, a) <= getWordLength(dictionary, b);
  const shorter = isShorter ? a : b;
  const longer = isShorter ? b : a;
  const shorterMask = dictionary.characterMask[shorter];
  if (getWordLength(dictionary, longer) > MAX_INEXACT_WORD_LENGTH) return UNEXPLAINED;
  const longerMask = dictionary.characterMask[longer];
  if (shorterMask & longerMask & NICKNAME_BIT && areNicknames(dictionary, a, b)) return VARIANT;
  if ((shorterMask | longerMask) & SYMBOL_BIT) return UNEXPLAINED;
  const missingLetters = shorterMask & ~longerMask & ~NICKNAME_BIT;
  if (!((shorterMask | longerMask) & DIGIT_BIT)) {
    const length = getWordLength(dictionary, longer);
    const maxEditCount = Number(length >= MIN_LENGTH_FOR_ONE_EDIT) + Number(length >= MIN_LENGTH_FOR_TWO_EDITS);
    let unmatchedLetters = missingLetters;
    for (let edit = 0; edit < maxEditCount; edit++) unmatchedLetters &= unmatchedLetters - 1;
    if (unmatchedLetters === 0 && areWithinEdits(dictionary, a, b, maxEditCount)) return VARIANT;
  }
  return missingLetters === 0 && isAbbreviation(dictionary, shorter, longer) ? ABBREVIATION : UNEXPLAINED;
}

/** Whether `maxEditCount` insertions, deletions, substitutions or transpositions convert word `a` to word `b`. */
export function areWithinEdits(
  { start, characters }: WordDictionary,
  a: number,
  b: number,
  maxEditCount: number,
): boolean {
  return areRangesWithinEdits(characters, start[a], start[a + 1], start[b], start[b + 1], maxEditCount);
}

/** Whether the characters from `offset` start with all of `word`. */
export function matchesWordAtOffset({ start, characters }: WordDictionary, offset: number, word: number): boolean {
  for (let index = start[word]; index < start[word + 1]; index++)
    if (characters[offset++] !== characters[index]) return false;
  return true;
}

function areRangesWithinEdits(
  text: Uint8Array,
  a: number,
  aEnd: number,
  b: number,
  bEnd: number,
  edits: number,
): boolean {
  if (Math.abs(aEnd - a - (bEnd - b)) > edits) return false;
  while (a < aEnd && b < bEnd && text[a] === text[b]) {
    a++;
    b++;
  }
  if (a === aEnd || b === bEnd) return true;
  if (edits === 0) return false;
  const isTransposed = a + 1 < aEnd && b + 1 < bEnd && text[a] === text[b + 1] && text[a + 1] === text[b];
  return (
    areRangesWithinEdits(text, a + 1, aEnd, b + 1, bEnd, edits - 1) ||
    areRangesWithinEdits(text, a + 1, aEnd, b, bEnd, edits - 1) ||
    areRangesWithinEdits(text, a, aEnd, b + 1, bEnd, edits - 1) ||
    (isTransposed && areRangesWithinEdits(text, a + 2, aEnd, b + 2, bEnd, edits - 1))
  );
}

function areNicknames({ nicknames }: WordDictionary, a: number, b: number): boolean {
  return findInternedPair(nicknames, a, b) >= 0 || findInternedPair(nicknames, b, a) >= 0;
}

/** Whether `shorter` is an initial, a prefix, a long infix or a contraction (mgmt) of `longer`. */
function isAbbreviation(dictionary: WordDictionary, shorter: number, longer: number): boolean {
  const { start, characters, characterMask } = dictionary;
  const length = getWordLength(dictionary, shorter);
  const isNumber = characterMask[longer] === DIGIT_BIT;
  if (length >= (isNumber ? MIN_NUMBER_INFIX_LENGTH : MIN_INFIX_LENGTH)) {
    for (let offset = start[longer]; offset + length <= start[longer + 1]; offset++)
      if (matchesWordAtOffset(dictionary, offset, shorter)) return true;
  }
  if (characters[start[shorter]] !== characters[start[longer]]) return false;
  const isPrefix = matchesWordAtOffset(dictionary, start[longer], shorter);
  // 12 is not short for 123, but 512 may be for 512mb.
  if (characterMask[shorter] & DIGIT_BIT)
    return isPrefix && length >= MIN_CODE_PREFIX_LENGTH && isLetter(characters[start[longer] + length]);
  if (isPrefix || length < MIN_CONTRACTION_LENGTH || length > MAX_CONTRACTION_LENGTH) return isPrefix;
  let next = start[shorter];
  for (let index = start[longer]; index < start[longer + 1] && next < start[shorter + 1]; index++)
    if (characters[index] === characters[next]) next++;
  return next === start[shorter + 1] && characters[next - 1] === characters[start[longer + 1] - 1];
}
