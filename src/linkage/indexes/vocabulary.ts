import { createPairInterner, internPair } from '../../compute/numeric/pair-interner.js';
import { allocateSharedInts, toSharedInts } from '../../graph/collections/typed-arrays.js';

/** The distinct terms of each entity: those of entity `e` are `term[start[e]..start[e + 1])`. */
export interface TermSets {
  readonly start: Int32Array;
  readonly term: Int32Array;
}

/** `cjk` covers kana and Han characters, whose words are not separated by spaces. */
type CharacterClass = 'space' | 'digit' | 'letter' | 'cjk';

const SPACE_CODE = 32;
const DIGIT_NINE_CODE = 57;
const FNV_OFFSET_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
const MURMUR_MULTIPLIER = 0x5bd1e995;

/** Assigns indexes to the terms of both graphs. A term is identified by a 64-bit hash, so no substring is allocated. */
export class Vocabulary {
  private readonly interner = createPairInterner();
  /** By term: the number of the last set that it was added to. */
  private readonly lastSetByTerm: number[] = [];
  private setCount = 0;
  private collectedTerms: number[] = [];

  get size(): number {
    return this.interner.size;
  }

  /** @param addEntityTerms Calls the `add…` methods of this vocabulary for the terms of one entity. */
  collectTermSets(entityCount: number, addEntityTerms: (entity: number) => void): TermSets {
    const start = allocateSharedInts(entityCount + 1);
    this.collectedTerms = [];
    for (let entity = 0; entity < entityCount; entity++) {
      this.setCount++;
      addEntityTerms(entity);
      start[entity + 1] = this.collectedTerms.length;
    }
    return { start, term: toSharedInts(this.collectedTerms) };
  }

  /** Adds `text[from..to)` as one term. */
  addTerm(text: string, from = 0, to = text.length): void {
    this.addSubstring(text, from, to, to - from);
  }

  /** Adds `text` without its spaces, as a term that is distinct from every word. */
  addCompactTerm(text: string): void {
    this.addSubstring(text, 0, text.length, -1);
  }

  /** Adds the words of `foldedText`, also split between letters and digits. CJK text gives unigrams and bigrams. */
  addWords(foldedText: string): void {
    let wordStart = 0;
    let currentClass: CharacterClass = 'space';
    for (let index = 0; index <= foldedText.length; index++) {
      const previousClass: CharacterClass = currentClass;
      currentClass = index < foldedText.length ? classifyCharacter(foldedText.charCodeAt(index)) : 'space';
      if (currentClass === 'cjk' && previousClass === 'cjk') this.addTerm(foldedText, index - 1, index + 1);
      if (currentClass === previousClass && currentClass !== 'cjk') continue;
      if (previousClass !== 'space') this.addTerm(foldedText, wordStart, index);
      wordStart = index;
    }
  }

  /** Adds the character trigrams of `text`, padded with a space at each end. */
  addTrigrams(text: string): void {
    let previousTwoCodes = (SPACE_CODE << 16) | text.charCodeAt(0);
    for (let index = 1; index <= text.length; index++) {
      const code = index < text.length ? text.charCodeAt(index) : SPACE_CODE;
      this.addHash(previousTwoCodes, code);
      previousTwoCodes = (previousTwoCodes << 16) | code;
    }
  }

  private addSubstring(text: string, from: number, to: number, salt: number): void {
    let highHash = FNV_OFFSET_BASIS | 0;
    let lowHash = salt;
    for (let index = from; index < to; index++) {
      const code = text.charCodeAt(index);
      if (code === SPACE_CODE) continue;
      highHash = Math.imul(highHash ^ code, FNV_PRIME);
      lowHash = Math.imul(lowHash ^ code, MURMUR_MULTIPLIER);
      lowHash ^= lowHash >>> 13;
    }
    this.addHash(highHash, lowHash);
  }

  /** Adds the term that two 32-bit integers identify. */
  addHash(highHash: number, lowHash: number): void {
    const term = internPair(this.interner, highHash, lowHash);
    if (term < this.lastSetByTerm.length && this.lastSetByTerm[term] === this.setCount) return;
    this.lastSetByTerm[term] = this.setCount;
    this.collectedTerms.push(term);
  }
}

/** @param code A UTF-16 code unit of folded text, which has no punctuation. */
function classifyCharacter(code: number): CharacterClass {
  if (code <= DIGIT_NINE_CODE) return code === SPACE_CODE ? 'space' : 'digit';
  return code >= 0x3040 && code <= 0x9fff ? 'cjk' : 'letter';
}
