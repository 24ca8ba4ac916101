import { Interner } from '../../../graph/collections/interner.js';
import { toSharedInts } from '../../../graph/collections/typed-arrays.js';
import { foldText } from '../../../graph/text/fold.js';
import { romaniseText } from '../../../graph/text/romanise.js';
import type { TermSets, Vocabulary } from '../../indexes/vocabulary.js';
import type { LinkageSource } from '../../task/sources.js';

/** A graph's literals, normalized for comparison: case-folded, romanized and split into n-grams. */
export interface NormalizedValues {
  /** Entity → its values, names first. */
  readonly start: Int32Array;
  readonly nameCount: Int32Array;
  readonly text: readonly string[];
  readonly attribute: Int32Array;
  readonly attributeCount: number;
  /** Value → its n-grams, in ascending order. */
  readonly ngrams: TermSets;
}

/** Translates an entity's name into the other graph's language. */
export type Translate = (entity: number, name: string) => string;

// These bound the cost of a pair, for which all values are compared with each other.
const MAX_NAMES_PER_ENTITY = 4;
const MAX_VALUES_PER_ENTITY = 32;
const MAX_VALUE_LENGTH = 256;

export function normalizeValues(
  { graph, nameAttributes }: LinkageSource,
  vocabulary: Vocabulary,
  translate?: Translate,
): NormalizedValues {
  const attributes = new Interner();
  const [start, nameCount, attribute]: number[][] = [[0], [], []];
  const text: string[] = [];
  graph.literals.forEach((literals, entity) => {
    const firstValue = text.length;
    const addValues = (areNames: boolean, maxValueCount: number): void => {
      for (const { attribute: name, value } of literals) {
        if (text.length - firstValue === maxValueCount) return;
        if (nameAttributes.has(name) !== areNames || value === '') continue;
        const translated = areNames && translate ? translate(entity, value) : value;
        const normalized = romaniseText(foldText(translated.slice(0, MAX_VALUE_LENGTH)));
        if (normalized === '') continue;
        text.push(normalized);
        attribute.push(attributes.intern(name));
      }
    };
    addValues(true, MAX_NAMES_PER_ENTITY);
    nameCount.push(text.length - firstValue);
    addValues(false, MAX_VALUES_PER_ENTITY);
    start.push(text.length);
  });
  const ngrams = vocabulary.collectTermSets(text.length, (value) => vocabulary.addTrigrams(text[value]));
  text.forEach((_, value) => ngrams.term.subarray(ngrams.start[value], ngrams.start[value + 1]).sort());
  return {
    start: toSharedInts(start),
    nameCount: toSharedInts(nameCount),
    text,
    attribute: toSharedInts(attribute),
    attributeCount: attributes.strings.length,
    ngrams,
  };
}

/** Equation 2, for set `leftSet` of `left` and set `rightSet` of `right`. The terms of both must be sorted. */
export function computeJaccard(left: TermSets, leftSet: number, right: TermSets, rightSet: number): number {
  const [leftEnd, rightEnd] = [left.start[leftSet + 1], right.start[rightSet + 1]];
  let intersectionSize = 0;
  for (let i = left.start[leftSet], j = right.start[rightSet]; i < leftEnd && j < rightEnd;) {
    const difference = left.term[i] - right.term[j];
    intersectionSize += +(difference === 0);
    i += +(difference <= 0);
    j += +(difference >= 0);
  }
  const unionSize = leftEnd - left.start[leftSet] + rightEnd - right.start[rightSet] - intersectionSize;
  return intersectionSize > 0 ? intersectionSize / unionSize : 0;
}
