// Measures of how comparable the text of two sources is, independent of any match.
import { getOrCreate } from '../../common/memoize.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { foldText } from '../../graph/text/fold.js';
import { romaniseText } from '../../graph/text/romanise.js';
import type { LinkageSource } from '../task/sources.js';

/** Entities are ordered by a hash of their ids, so the first are an unbiased sample. */
const SAMPLED_ENTITY_COUNT = 1000;
/** Bounds the number of attribute pairs that one word counts for. */
const MAX_ATTRIBUTES_PER_WORD = 8;

const SCRIPT_PATTERNS = Object.entries({
  Latin: /\p{sc=Latin}/u,
  Cyrillic: /\p{sc=Cyrillic}/u,
  Greek: /\p{sc=Greek}/u,
  Arabic: /\p{sc=Arabic}/u,
  Hebrew: /\p{sc=Hebrew}/u,
  Devanagari: /\p{sc=Devanagari}/u,
  Thai: /\p{sc=Thai}/u,
  Korean: /\p{sc=Hangul}/u,
  'Chinese or Japanese': /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u,
});

export interface TextProfile {
  /** By distinct word: the attributes that contain it. */
  readonly attributesByWord: ReadonlyMap<string, readonly string[]>;
  /** By attribute: its number of distinct words. */
  readonly wordCounts: ReadonlyMap<string, number>;
  /** The most frequent script, and the most frequent language tag. */
  readonly script: string | undefined;
  readonly language: string | undefined;
}

/** Profiles the values of the in-scope entities of `source`. */
export function buildTextProfile({ graph, isOutOfScope }: LinkageSource): TextProfile {
  const entityLiterals = graph.literals.filter((_, entity) => !isOutOfScope[entity]);
  const attributesByWord = new Map<string, string[]>();
  const wordCounts = new Map<string, number>();
  for (const literals of entityLiterals) {
    for (const { attribute, value } of literals) {
      for (const word of romaniseText(foldText(value)).match(/\S+/g) ?? []) {
        const attributes = getOrCreate(attributesByWord, word, () => []);
        if (attributes.length === MAX_ATTRIBUTES_PER_WORD || attributes.includes(attribute)) continue;
        attributes.push(attribute);
        incrementCount(wordCounts, attribute);
      }
    }
  }
  const sample = entityLiterals.slice(0, SAMPLED_ENTITY_COUNT).flat();
  return {
    attributesByWord,
    wordCounts,
    script: findMostFrequent(sample, ({ value }) => SCRIPT_PATTERNS.find(([, pattern]) => pattern.test(value))?.[0]),
    language: findMostFrequent(sample, ({ language }) => language.split('-')[0].toLowerCase()),
  };
}

/**
 * Returns the highest overlap coefficient between the words of a left attribute and those of a right attribute: 0 if
 * the sources share no word, and 1 if one attribute has all words of another.
 */
export function computeMaxAttributeOverlap(left: TextProfile, right: TextProfile): number {
  const sharedCounts = new Map<string, Map<string, number>>();
  let maxOverlap = 0;
  for (const [word, leftAttributes] of left.attributesByWord) {
    for (const rightAttribute of right.attributesByWord.get(word) ?? []) {
      const countsByLeftAttribute = getOrCreate(sharedCounts, rightAttribute, () => new Map<string, number>());
      for (const leftAttribute of leftAttributes) {
        const wordCount = Math.min(left.wordCounts.get(leftAttribute) ?? 1, right.wordCounts.get(rightAttribute) ?? 1);
        maxOverlap = Math.max(maxOverlap, incrementCount(countsByLeftAttribute, leftAttribute) / wordCount);
      }
    }
  }
  return maxOverlap;
}

function findMostFrequent(
  literals: readonly Literal[],
  getKey: (literal: Literal) => string | undefined,
): string | undefined {
  const counts = new Map<string, number>();
  for (const key of literals.map(getKey)) if (key) incrementCount(counts, key);
  return [...counts].sort((a, b) => b[1] - a[1]).at(0)?.[0];
}

/** Returns the new count. */
function incrementCount(counts: Map<string, number>, key: string): number {
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  return count;
}
