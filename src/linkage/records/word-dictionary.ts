import { createPairInterner, internPair, type PairInterner } from '../../compute/numeric/pair-interner.js';
import { allocateShared, allocateSharedInts } from '../../graph/collections/typed-arrays.js';
import { getFormalNames } from '../preprocessing/columns/nicknames.js';

/** The spellings of the words of both sources, as plain data that threads can share. */
export interface WordDictionary {
  /** The ASCII codes of word `w` are `characters[start[w]..start[w + 1])`. */
  readonly start: Int32Array;
  readonly characters: Uint8Array;
  /** By word: a bit for each letter that it has, and `DIGIT_BIT`. It rules out most variants in one operation. */
  readonly characterMask: Int32Array;
  /** Pairs of a nickname and its formal name. */
  readonly nicknames: PairInterner;
}

export const DIGIT_BIT = 1 << 26;
/** Set for both words of each pair in `nicknames`. */
export const NICKNAME_BIT = 1 << 27;
/** Set for the canonical form of a word with a symbol, such as C++ or A-. It has no variants. */
export const SYMBOL_BIT = 1 << 28;
const SPELT_SYMBOL = /^[a-z0-9](plus|minus|sharp|star)$|.plusplus$/;
const LOWERCASE_A_CHAR_CODE = 97;

/** @param wordIndexes Its values are consecutive from 0, in the order of insertion. */
export function buildWordDictionary(wordIndexes: ReadonlyMap<string, number>): WordDictionary {
  const start = allocateSharedInts(wordIndexes.size + 1);
  for (const [text, word] of wordIndexes) start[word + 1] = start[word] + text.length;
  const characters = allocateShared<Uint8Array>(Uint8Array, start[wordIndexes.size]);
  const characterMask = allocateSharedInts(wordIndexes.size);
  const nicknames = createPairInterner();
  for (const [text, word] of wordIndexes) {
    for (let index = 0; index < text.length; index++) {
      const code = (characters[start[word] + index] = text.charCodeAt(index));
      characterMask[word] |= isLetter(code) ? 1 << (code - LOWERCASE_A_CHAR_CODE) : DIGIT_BIT;
    }
    if (SPELT_SYMBOL.test(text)) characterMask[word] |= SYMBOL_BIT;
    for (const formalName of getFormalNames(text)) {
      const formalWord = wordIndexes.get(formalName);
      if (formalWord === undefined) continue;
      internPair(nicknames, word, formalWord);
      characterMask[word] |= NICKNAME_BIT;
      characterMask[formalWord] |= NICKNAME_BIT;
    }
  }
  return { start, characters, characterMask, nicknames };
}

/** @param code A character of canonical text, in which letters are lower case. */
export function isLetter(code: number): boolean {
  return code >= LOWERCASE_A_CHAR_CODE;
}

/** A **code** is a word with a digit or a symbol. */
export function isCode({ characterMask }: WordDictionary, word: number): boolean {
  return (characterMask[word] & (DIGIT_BIT | SYMBOL_BIT)) !== 0;
}

export function getWordLength({ start }: WordDictionary, word: number): number {
  return start[word + 1] - start[word];
}

/** Returns the index of `text` in `wordIndexes`, to which it is added if it is new. */
export function internWord(wordIndexes: Map<string, number>, text: string): number {
  let word = wordIndexes.get(text);
  if (word === undefined) wordIndexes.set(text, (word = wordIndexes.size));
  return word;
}
