import { allocateSharedFloats, findLowerBound, gather, groupByKey } from '../../../graph/collections/typed-arrays.js';
import { SIDES } from '../../../graph/model/side.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import { isCode } from './name-words.js';
import { listCrossGraphEdits } from './recurring-edits.js';
import { findInflections, findTypos } from './spelling-variants.js';
import { getNameKey, type TermName, type TermNames } from './term-names.js';

/** The probabilities that replacing or omitting a word keeps the meaning of a name. */
export interface Thesaurus {
  /** By word: its range in `substitutes`, which is sorted, and `similarity`. */
  readonly start: Int32Array;
  readonly substitutes: Int32Array;
  readonly similarity: Float32Array;
  /** By word: the probability for its omission. */
  readonly redundancy: Float32Array;
}

/** The probability for an inflection or a typo of which the names have no example. */
const VARIANT_PRIOR = 0.85;
/** The weight of the prior, in examples. */
const PRIOR_WEIGHT = 1;

/** The replacement of `word` by `substitute`, which is -1 for an omission. */
interface Edit {
  readonly word: number;
  readonly substitute: number;
  prior: number;
  supportCount: number;
}

/**
 * Learns a thesaurus from the terminologies themselves. Two names that differ in one word support that edit if they
 * name one term (`renal artery`, `kidney artery`), and oppose it if they name two terms of one graph (`left lung`,
 * `right lung`). The entities of each of `knownPairs` count as one term.
 */
export function learnThesaurus(names: TermNames, knownPairs: readonly EntityPair[]): Thesaurus {
  const wordCount = names.words.length;
  const edits = new Map<number, Edit>();
  const getEdit = (a: number, b: number): Edit => {
    const [word, substitute] = [Math.max(a, b), Math.min(a, b)];
    const key = word * (wordCount + 1) + substitute + 1;
    const edit = edits.get(key) ?? { word, substitute, prior: 0, supportCount: 0 };
    edits.set(key, edit);
    return edit;
  };
  const indexes = SIDES.map((side) => new NameIndex(names[side], wordCount));
  for (const pair of [...findInflections(names.words), ...findTypos(names.words)])
    getEdit(...pair).prior = VARIANT_PRIOR;
  // One such difference is no evidence, as lookalikes have it too. Each repetition is.
  const seenEdits = new Set<Edit>();
  for (const edit of listCrossGraphEdits(names).map((pair) => getEdit(...pair))) {
    if (seenEdits.has(edit)) edit.supportCount++;
    seenEdits.add(edit);
  }
  for (const synonyms of listSynonymSets(names, knownPairs)) {
    const supportedEdits = new Set(listSingleEdits(synonyms).map((pair) => getEdit(...pair)));
    for (const edit of supportedEdits) edit.supportCount++;
  }

  const redundancy = allocateSharedFloats(wordCount);
  const entries: [word: number, substitute: number, similarity: number][] = [];
  for (const { word, substitute, prior, supportCount } of edits.values()) {
    if (prior + supportCount === 0) continue;
    if (isCode(names.words[word]) && (substitute < 0 || isCode(names.words[substitute]))) continue;
    const contrastCount = indexes.reduce((count, index) => count + index.countContrasts(word, substitute), 0);
    const probability = (supportCount + PRIOR_WEIGHT * prior) / (supportCount + contrastCount + PRIOR_WEIGHT);
    if (substitute < 0) redundancy[word] = probability;
    else entries.push([word, substitute, probability], [substitute, word, probability]);
  }
  entries.sort((a, b) => a[1] - b[1]);
  const { start, items } = groupByKey(new Int32Array(entries.map(([word]) => word)), wordCount);
  const similarity = allocateSharedFloats(entries.length);
  items.forEach((entry, index) => (similarity[index] = entries[entry][2]));
  const substitutes = entries.map(([, substitute]) => substitute);
  return { start, substitutes: gather(substitutes, items), similarity, redundancy };
}

export function getWordSimilarity({ start, substitutes, similarity }: Thesaurus, a: number, b: number): number {
  if (a === b) return 1;
  const entry = findLowerBound(substitutes, start[a], start[a + 1], b);
  return entry < start[a + 1] && substitutes[entry] === b ? similarity[entry] : 0;
}

/** Returns the names of each known pair together, and those of each other entity. */
function listSynonymSets({ left, right }: TermNames, knownPairs: readonly EntityPair[]): (readonly TermName[])[] {
  const [pairedLeft, pairedRight] = [0, 1].map((column) => new Set(knownPairs.map((pair) => pair[column])));
  return [
    ...knownPairs.map(([leftEntity, rightEntity]) => [...left[leftEntity], ...right[rightEntity]]),
    ...left.filter((_, entity) => !pairedLeft.has(entity)),
    ...right.filter((_, entity) => !pairedRight.has(entity)),
  ].filter(({ length }) => length > 1);
}

/** For each two of `names` that differ by at most one word each, returns those words, with -1 for none. */
function listSingleEdits(names: readonly TermName[]): [number, number][] {
  const edits: [number, number][] = [];
  names.forEach(({ words }, index) => {
    for (const { words: otherWords } of names.slice(index + 1)) {
      if (Math.abs(words.length - otherWords.length) > 1) continue;
      const removed = words.filter((word) => !otherWords.includes(word));
      const added = otherWords.filter((word) => !words.includes(word));
      if (Math.max(removed.length, added.length) === 1) edits.push([removed.at(0) ?? -1, added.at(0) ?? -1]);
    }
  });
  return edits;
}

/** The names of one graph, by their words. */
class NameIndex {
  private readonly entitiesByKey = new Map<string, number>();
  private readonly namesByWord: { entity: number; words: readonly number[] }[][];

  constructor(namesByEntity: readonly (readonly TermName[])[], wordCount: number) {
    this.namesByWord = Array.from({ length: wordCount }, () => []);
    namesByEntity.forEach((names, entity) => {
      for (const { words } of names) {
        this.entitiesByKey.set(getNameKey(words), entity);
        for (const word of words) this.namesByWord[word].push({ entity, words });
      }
    });
  }

  countNames(word: number): number {
    return this.namesByWord[word].length;
  }

  /** Returns the number of entities of which a name becomes another entity's if `word` is replaced by `substitute`. */
  countContrasts(word: number, substitute: number): number {
    // The count is nearly symmetric, so the rarer word's names are searched.
    if (substitute >= 0 && this.countNames(substitute) < this.countNames(word))
      return this.countContrasts(substitute, word);
    const entities = new Set<number>();
    for (const { entity, words } of this.namesByWord[word]) {
      const editedWords = words.filter((other) => other !== word).concat(substitute < 0 ? [] : substitute);
      if ((this.entitiesByKey.get(getNameKey(editedWords)) ?? entity) !== entity) entities.add(entity);
    }
    return entities.size;
  }
}
