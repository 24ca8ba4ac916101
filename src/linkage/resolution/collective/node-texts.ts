import { IntList } from '../../../graph/collections/int-list.js';
import { composePersonNames } from '../../../graph/text/person-names.js';
import { normalizeColumns } from '../../preprocessing/columns/normalize-columns.js';
import { normalizeOrganization } from '../../preprocessing/columns/words/organizations.js';
import { separateTitle } from '../../preprocessing/columns/words/person-names.js';
import { computeRarity, type RecordTables } from '../../records/record-tables.js';
import { buildWordDictionary, internWord } from '../../records/word-dictionary.js';
import type { LinkageSources } from '../../task/sources.js';

/**
 * The words of each node's **texts**: first that of all its values other than names, and then one for each name. A name
 * column of a graph mixes persons, organizations and places, so names are normalized alike whatever its type.
 */
export interface NodeTexts extends Pick<RecordTables, 'dictionary' | 'wordFrequency' | 'wordWeight'> {
  /** By node: the range of its texts. */
  readonly textStart: Int32Array;
  /** By text: the range of its distinct words. */
  readonly wordStart: Int32Array;
  readonly words: Int32Array;
  /** By node: the initials of its first name as a word, or that name itself if it is one word. -1 without a name. */
  readonly acronyms: Int32Array;
  /** By node: 1 for a title such as Mr, -1 for one such as Madame, or 0. */
  readonly genders: Int8Array;
  /** By node: the number of its values other than names. */
  readonly valueCounts: Int32Array;
}

const MAX_NAMES_PER_NODE = 3;
const MAX_WORDS_PER_TEXT = 48;
const STOP_WORDS = new Set(['', 'of', 'the', 'and', 'for']);
const GENDERS = { mr: 1, ms: -1 };

/** @param sources From `preprocessSelfJoin`. */
export function buildNodeTexts(sources: LinkageSources): NodeTexts {
  const { graph, nameAttributes } = sources.left;
  const { values } = normalizeColumns(sources).left;
  const nodeCount = graph.entities.length;
  const wordIndexes = new Map<string, number>();
  const [textStart, wordStart, words] = [new Int32Array(nodeCount + 1), new IntList(), new IntList()];
  const addText = (text: string): string[] => {
    const textWords = [...new Set(text.split(' ', MAX_WORDS_PER_TEXT))].filter((word) => !STOP_WORDS.has(word));
    for (const word of textWords) words.push(internWord(wordIndexes, word));
    wordStart.push(words.length);
    return textWords;
  };
  const acronyms = new Int32Array(nodeCount).fill(-1);
  const [genders, valueCounts] = [new Int8Array(nodeCount), new Int32Array(nodeCount)];
  wordStart.push(0);
  graph.literals.forEach((literals, node) => {
    const otherValues = values[node].filter((value, index) => value && !nameAttributes.has(literals[index].attribute));
    valueCounts[node] = otherValues.length;
    addText(otherValues.slice(0, MAX_WORDS_PER_TEXT).join(' '));
    const names = literals.filter(({ attribute, value }) => nameAttributes.has(attribute) && value !== '');
    for (const { value } of composePersonNames(names).slice(0, MAX_NAMES_PER_NODE)) {
      const { name, title } = separateTitle(normalizeOrganization(value));
      if (title) genders[node] = GENDERS[title];
      const nameWords = addText(name);
      if (acronyms[node] >= 0 || nameWords.length === 0) continue;
      acronyms[node] = internWord(
        wordIndexes,
        nameWords.length > 1 ? nameWords.map(([initial]) => initial).join('') : nameWords[0],
      );
    }
    textStart[node + 1] = wordStart.length - 1;
  });
  const wordFrequency = new Int32Array(wordIndexes.size);
  for (const word of words.view()) wordFrequency[word]++;
  return {
    textStart,
    wordStart: wordStart.view(),
    words: words.view(),
    acronyms,
    genders,
    valueCounts,
    dictionary: buildWordDictionary(wordIndexes),
    wordFrequency,
    wordWeight: Float32Array.from(wordFrequency, (frequency) =>
      computeRarity(Math.min(frequency, nodeCount), nodeCount),
    ),
  };
}
