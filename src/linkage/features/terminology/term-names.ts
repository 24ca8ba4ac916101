import { Interner } from '../../../graph/collections/interner.js';
import { isSynonymAttribute } from '../../preprocessing/ontology/derive-names.js';
import { ENTITY_KINDS } from '../../task/entity-kinds.js';
import type { LinkageSource, LinkageSources } from '../../task/sources.js';
import { splitName } from './name-words.js';

/** A label or synonym of a term. */
export interface TermName {
  /** Indexes into `TermNames.words`. */
  readonly words: readonly number[];
  /** How reliably the name identifies its term, from 0 to 1. */
  readonly reliability: number;
}

export interface TermNames {
  /** By entity: its distinct names, the most reliable first. Empty if it is out of scope. */
  readonly left: readonly (readonly TermName[])[];
  readonly right: readonly (readonly TermName[])[];
  readonly words: readonly string[];
}

export const LABEL_RELIABILITY = 1;
const SYNONYM_RELIABILITY = 0.95;
export const ABBREVIATION_RELIABILITY = 0.75;
const ABBREVIATION = /^[\p{Lu}\d.-]{1,5}$/u;
/** These bound the work for a pair. */
const MAX_NAMES_PER_TERM = 32;
export const MAX_WORDS_PER_NAME = 30;
const MIN_COMPOUND_LENGTH = 5;

interface SpelledName {
  readonly words: readonly string[];
  readonly reliability: number;
}

/** Splits the names of the in-scope entities into words, and splits each compound that some name spells as two words. */
export function collectTermNames(sources: LinkageSources): TermNames {
  const spelledNames = [sources.left, sources.right].map((source) =>
    source.graph.entities.map((_, entity) => (source.isOutOfScope[entity] ? [] : listNames(source, entity))),
  );
  const compounds = findCompounds(spelledNames.flat(2));
  const interner = new Interner();
  const [left, right] = spelledNames.map((namesByEntity) =>
    namesByEntity.map((names) => {
      const namesByKey = new Map<string, TermName>();
      for (const { words: spellings, reliability } of names) {
        const parts = spellings.flatMap((word) => compounds.get(word) ?? word).slice(0, MAX_WORDS_PER_NAME);
        const words = parts.map((word) => interner.intern(word));
        if (!namesByKey.has(words.join())) namesByKey.set(words.join(), { words, reliability });
      }
      return [...namesByKey.values()].slice(0, MAX_NAMES_PER_TERM);
    }),
  );
  return { left, right, words: interner.strings };
}

/** Returns a key that is equal for names with the same `words`, in any order. */
export function getNameKey(words: readonly number[]): string {
  return words.toSorted((a, b) => a - b).join();
}

function listNames({ graph, nameAttributes, kinds }: LinkageSource, entity: number): SpelledName[] {
  const isProperty = (kinds[entity] & (ENTITY_KINDS.class | ENTITY_KINDS.individual)) === 0;
  return graph.literals[entity]
    .filter(({ attribute }) => nameAttributes.has(attribute))
    .map(({ attribute, value }) => ({
      words: splitName(value, isProperty),
      reliability: isSynonymAttribute(attribute) ? getSynonymReliability(value) : LABEL_RELIABILITY,
    }))
    .filter(({ words }) => words.length > 0)
    .sort((a, b) => b.reliability - a.reliability);
}

function getSynonymReliability(synonym: string): number {
  return ABBREVIATION.test(synonym) ? ABBREVIATION_RELIABILITY : SYNONYM_RELIABILITY;
}

/** Maps the concatenation of each two adjacent words to those words, as `forelimb` to `fore` and `limb`. */
function findCompounds(names: readonly SpelledName[]): Map<string, string[]> {
  const compounds = new Map<string, string[]>();
  for (const { words } of names) {
    for (let index = 1; index < words.length; index++) {
      const compound = words[index - 1] + words[index];
      if (compound.length >= MIN_COMPOUND_LENGTH && words[index].length > 1 && !/\d/.test(compound))
        compounds.set(compound, [words[index - 1], words[index]]);
    }
  }
  return compounds;
}
