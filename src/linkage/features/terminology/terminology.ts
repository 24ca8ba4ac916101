import { allocateShared, allocateSharedFloats, toSharedInts } from '../../../graph/collections/typed-arrays.js';
import { isGlobalId } from '../../../graph/text/names.js';
import type { EntityPair, PairTable } from '../../pairs/pair-table.js';
import { isTermKind } from '../../task/entity-kinds.js';
import type { LinkageSource, LinkageSources } from '../../task/sources.js';
import { buildHierarchy, type Hierarchy } from './hierarchy.js';
import { isCode, PROPERTY_PREFIX } from './name-words.js';
import { findSharedValuePairs } from './shared-values.js';
import { collectTermNames, getNameKey, LABEL_RELIABILITY, type TermName, type TermNames } from './term-names.js';
import { learnThesaurus, type Thesaurus } from './thesaurus.js';

/** The names and the hierarchy of one graph's terms. */
export interface TermTable extends Hierarchy {
  /** By entity: the range of its names. */
  readonly nameStart: Int32Array;
  /** By name: see `TermName`. */
  readonly reliability: Float32Array;
  /** By name: its range in `words`. */
  readonly wordStart: Int32Array;
  readonly words: Int32Array;
}

/** Two graphs that consist of terms, as plain data that threads can share. */
export interface Terminologies {
  readonly left: TermTable;
  readonly right: TermTable;
  /** By word: its inverse document frequency, as a fraction of `maxIdf`. */
  readonly wordWeights: Float32Array;
  readonly maxIdf: number;
  /** By word: 1 if `isCode`. */
  readonly isCode: Uint8Array;
  readonly thesaurus: Thesaurus;
  /** See `findSharedValuePairs`. */
  readonly sharedValuePairs: PairTable;
}

const MIN_TERM_FRACTION = 2 / 3;
/** Fewer known pairs do not show whether the graphs share a language. */
const MIN_KNOWN_PAIR_COUNT = 10;
const MIN_WORD_SHARING_FRACTION = 1 / 3;
/** Added to the term count in the IDF, so that words keep some weight in a very small input. */
const IDF_SMOOTHING_COUNT = 100;
/** Small enough for `has email` to match `email`, but it decides between `has review` and `reviews`. */
const PROPERTY_PREFIX_WEIGHT = 0.05;

/**
 * Returns undefined unless most in-scope entities of both graphs are terms, with names in a common language.
 * @param knownPairs Seeds and confirmed pairs.
 */
export function buildTerminologies(
  sources: LinkageSources,
  knownPairs: readonly EntityPair[],
): Terminologies | undefined {
  const areTerminologies = isTerminology(sources.left, sources.right) && isTerminology(sources.right, sources.left);
  if (!areTerminologies || !haveCommonLanguage(sources)) return undefined;
  const names = collectTermNames(sources);
  const wordSharingPairs = knownPairs.filter((pair) => haveCommonWord(names.left[pair[0]], names.right[pair[1]]));
  const areUnrelated = wordSharingPairs.length < MIN_WORD_SHARING_FRACTION * knownPairs.length;
  if (knownPairs.length >= MIN_KNOWN_PAIR_COUNT && areUnrelated) return undefined;

  const isWordCode = allocateShared<Uint8Array>(Uint8Array, names.words.length);
  isWordCode.set(names.words.map((word) => Number(isCode(word))));
  return {
    left: { ...tabulateNames(names.left), ...buildHierarchy(sources.left) },
    right: { ...tabulateNames(names.right), ...buildHierarchy(sources.right) },
    ...computeWordWeights(names),
    isCode: isWordCode,
    sharedValuePairs: findSharedValuePairs(sources),
    thesaurus: learnThesaurus(names, [...new Map([...findEqualLabelPairs(names), ...knownPairs])]),
  };
}

/** @param other Entities that it has too need no matching, so they do not count: data often includes its schema. */
function isTerminology({ graph, kinds, isOutOfScope, nameAttributes }: LinkageSource, other: LinkageSource): boolean {
  if (kinds.every((kind) => !isTermKind(kind))) return false;
  const otherIds = new Set(other.graph.entities);
  const subjects = new Set(graph.triples.subject);
  let [entityCount, termCount, namedTermCount] = [0, 0, 0];
  graph.entities.forEach((id, entity) => {
    const literals = graph.literals[entity];
    const isDescribed = subjects.has(entity) || literals.length > 0;
    if (isOutOfScope[entity] || !isDescribed || (isGlobalId(id) && otherIds.has(id))) return;
    entityCount++;
    if (!isTermKind(kinds[entity])) return;
    termCount++;
    if (literals.some(({ attribute }) => nameAttributes.has(attribute))) namedTermCount++;
  });
  return termCount > MIN_TERM_FRACTION * entityCount && 2 * namedTermCount > termCount;
}

/** A name without a language tag may be in any language. */
function haveCommonLanguage({ left, right }: LinkageSources): boolean {
  const [leftLanguages, rightLanguages] = [left, right].map(({ graph, nameAttributes }) => {
    const names = graph.literals.flat().filter(({ attribute }) => nameAttributes.has(attribute));
    const taggedNames = names.filter(({ language }) => language !== '');
    return new Set(
      2 * taggedNames.length > names.length ? taggedNames.map(({ language }) => language.split('-')[0]) : [],
    );
  });
  if (leftLanguages.size === 0 || rightLanguages.size === 0) return true;
  return [...leftLanguages].some((language) => rightLanguages.has(language));
}

function haveCommonWord(leftNames: readonly TermName[], rightNames: readonly TermName[]): boolean {
  const leftWords = new Set(leftNames.flatMap(({ words }) => words));
  return rightNames.some(({ words }) => words.some((word) => leftWords.has(word)));
}

function findEqualLabelPairs({ left, right }: TermNames): EntityPair[] {
  const [leftEntities, rightEntities] = [left, right].map((namesByEntity) => {
    const entitiesByKey = new Map<string, number>();
    namesByEntity.forEach((names, entity) => {
      for (const { words, reliability } of names)
        if (reliability === LABEL_RELIABILITY) entitiesByKey.set(getNameKey(words), entity);
    });
    return entitiesByKey;
  });
  return [...leftEntities].flatMap(([key, leftEntity]): EntityPair[] => {
    const rightEntity = rightEntities.get(key);
    return rightEntity === undefined ? [] : [[leftEntity, rightEntity]];
  });
}

function computeWordWeights({ left, right, words }: TermNames): Pick<Terminologies, 'wordWeights' | 'maxIdf'> {
  const terms = [...left, ...right].filter(({ length }) => length > 0);
  const frequencies = new Int32Array(words.length);
  for (const names of terms) for (const word of new Set(names.flatMap((name) => name.words))) frequencies[word]++;
  const maxIdf = Math.log(terms.length + IDF_SMOOTHING_COUNT);
  const wordWeights = allocateSharedFloats(words.length);
  frequencies.forEach((frequency, word) => {
    wordWeights[word] = words[word] === PROPERTY_PREFIX ? PROPERTY_PREFIX_WEIGHT : 1 - Math.log(frequency) / maxIdf;
  });
  return { wordWeights, maxIdf };
}

function tabulateNames(namesByEntity: TermNames['left']): Omit<TermTable, keyof Hierarchy> {
  const names = namesByEntity.flat();
  const reliability = allocateSharedFloats(names.length);
  reliability.set(names.map((name) => name.reliability));
  return {
    nameStart: computeOffsets(namesByEntity),
    reliability,
    wordStart: computeOffsets(names.map(({ words }) => words)),
    words: toSharedInts(names.flatMap(({ words }) => words)),
  };
}

function computeOffsets(lists: readonly ArrayLike<unknown>[]): Int32Array {
  const offsets = [0];
  for (const { length } of lists) offsets.push(offsets[offsets.length - 1] + length);
  return toSharedInts(offsets);
}
