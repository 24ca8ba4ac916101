import type { Groups } from '../../../graph/collections/typed-arrays.js';
import type { MatchedName } from './name-matcher.js';
import type { Terminologies, TermTable } from './terminology.js';
import { getWordSimilarity, type Thesaurus } from './thesaurus.js';

/** How one name differs from another. A word with a substitute in the other name counts by their dissimilarity. */
export interface WordDifferences {
  /** The number of words that the other name lacks, and of the codes among them. */
  wordCount: number;
  codeCount: number;
  /** The weight of those words, discounted if they are redundant or implied. */
  unexplainedWeight: number;
  /** The weight of the rarest word that the other name has too. */
  maxSharedWeight: number;
}

/** For a word that the other term has in a synonym or a parent: `heart endocardium` and the heart's `endocardium`. */
const IMPLIED_WORD_FACTOR = 0.3;
/** For a word that the term repeats from its own parent: `poster paper` and `poster`. */
const INHERITED_WORD_FACTOR = 0.5;
const MIN_WORD_SIMILARITY = 0.6;

export function measureDifferences(
  { wordWeights, isCode, thesaurus }: Terminologies,
  { table, entity, name, similarities }: MatchedName,
  other: MatchedName,
): WordDifferences {
  const differences = { wordCount: 0, codeCount: 0, unexplainedWeight: 0, maxSharedWeight: 0 };
  for (let index = table.wordStart[name], position = 0; index < table.wordStart[name + 1]; index++, position++) {
    const word = table.words[index];
    const similarity = similarities[position];
    let factor = 1 - Math.max(similarity, thesaurus.redundancy[word]);
    if (similarity === 0) {
      if (
        hasWord(thesaurus, other.table, other.entity, word) ||
        inheritsWord(thesaurus, other.table, other.entity, word)
      )
        factor *= IMPLIED_WORD_FACTOR;
      else if (!isCode[word] && inheritsWord(thesaurus, table, entity, word)) factor *= INHERITED_WORD_FACTOR;
    }
    differences.wordCount += 1 - similarity;
    differences.codeCount += isCode[word] * (1 - similarity);
    differences.unexplainedWeight += factor * (isCode[word] ? 1 : wordWeights[word]);
    differences.maxSharedWeight = Math.max(differences.maxSharedWeight, similarity * wordWeights[word]);
  }
  return differences;
}

/** Whether a name of `entity` has `word` or a close substitute. */
function hasWord(
  thesaurus: Thesaurus,
  { nameStart, wordStart, words }: TermTable,
  entity: number,
  word: number,
): boolean {
  for (let index = wordStart[nameStart[entity]]; index < wordStart[nameStart[entity + 1]]; index++)
    if (getWordSimilarity(thesaurus, word, words[index]) > MIN_WORD_SIMILARITY) return true;
  return false;
}

function inheritsWord(thesaurus: Thesaurus, table: TermTable, entity: number, word: number): boolean {
  const isInRelative = ({ start, items }: Groups): boolean => {
    for (let index = start[entity]; index < start[entity + 1]; index++)
      if (hasWord(thesaurus, table, items[index], word)) return true;
    return false;
  };
  return isInRelative(table.parents) || isInRelative(table.ranges);
}
