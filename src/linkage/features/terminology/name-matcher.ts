import { ABBREVIATION_RELIABILITY, MAX_WORDS_PER_NAME } from './term-names.js';
import type { Terminologies, TermTable } from './terminology.js';
import { getWordSimilarity } from './thesaurus.js';

/** One name of a term, and how far each of its words has a counterpart in the name that it is compared with. */
export interface MatchedName {
  readonly table: TermTable;
  entity: number;
  name: number;
  /** By position in the name: the word's similarity to its counterpart, or 0. */
  readonly similarities: Float32Array;
}

/** Finds the most similar pair of names of one left term and each of any number of right terms. */
export class NameMatcher {
  /** The result of `findBestNames`. */
  readonly left: MatchedName;
  readonly right: MatchedName;
  /** By word: the last left entity that has it, or a substitute for it. */
  private readonly lastRelatedEntity: Int32Array;
  /** By position in the left name: the position of the word's counterpart. */
  private readonly partners = new Int32Array(MAX_WORDS_PER_NAME);

  constructor(private readonly terminologies: Terminologies) {
    [this.left, this.right] = [terminologies.left, terminologies.right].map((table) => {
      return { table, entity: 0, name: 0, similarities: new Float32Array(MAX_WORDS_PER_NAME) };
    });
    this.lastRelatedEntity = new Int32Array(terminologies.wordWeights.length).fill(-1);
  }

  setLeftEntity(leftEntity: number): void {
    const { left, thesaurus } = this.terminologies;
    this.left.entity = leftEntity;
    const [from, to] = [leftEntity, leftEntity + 1].map((entity) => left.wordStart[left.nameStart[entity]]);
    for (const word of left.words.subarray(from, to)) {
      this.lastRelatedEntity[word] = leftEntity;
      for (let entry = thesaurus.start[word]; entry < thesaurus.start[word + 1]; entry++)
        this.lastRelatedEntity[thesaurus.substitutes[entry]] = leftEntity;
    }
  }

  /** Sets `left` and `right` to the most similar names, unless the result is 0, and returns their similarity. */
  findBestNames(rightEntity: number): number {
    const { left, right } = this.terminologies;
    const leftEntity = this.left.entity;
    this.right.entity = rightEntity;
    let maxSimilarity = 0;
    let bestLeftName = 0;
    let bestRightName = 0;
    for (let leftName = left.nameStart[leftEntity]; leftName < left.nameStart[leftEntity + 1]; leftName++) {
      for (let rightName = right.nameStart[rightEntity]; rightName < right.nameStart[rightEntity + 1]; rightName++) {
        const similarity = this.compareNames(leftName, rightName);
        if (similarity <= maxSimilarity) continue;
        maxSimilarity = similarity;
        bestLeftName = leftName;
        bestRightName = rightName;
      }
    }
    return maxSimilarity > 0 ? this.compareNames(bestLeftName, bestRightName) : 0;
  }

  /** Returns the weighted Jaccard similarity of the names' words, times the reliability of both names. */
  private compareNames(leftName: number, rightName: number): number {
    const { left, right } = this;
    left.name = leftName;
    right.name = rightName;
    const leftReliability = left.table.reliability[leftName];
    const rightReliability = right.table.reliability[rightName];
    // Two terms that only share an abbreviation are most likely unrelated.
    if (Math.max(leftReliability, rightReliability) <= ABBREVIATION_RELIABILITY) return 0;
    const sharedWeight = this.pairWords();
    if (sharedWeight === 0) return 0;
    const jaccard = sharedWeight / (sharedWeight + this.weighUnpairedWords(left) + this.weighUnpairedWords(right));
    return jaccard * leftReliability * rightReliability;
  }

  /** Pairs each right word with its most similar left word, unless that has a better one. Returns the shared weight. */
  private pairWords(): number {
    const { left, right, partners } = this;
    const { thesaurus, wordWeights } = this.terminologies;
    const leftStart = left.table.wordStart[left.name];
    const rightStart = right.table.wordStart[right.name];
    const leftCount = left.table.wordStart[left.name + 1] - leftStart;
    const rightCount = right.table.wordStart[right.name + 1] - rightStart;
    for (let position = 0; position < leftCount; position++) left.similarities[position] = 0;
    for (let rightPosition = 0; rightPosition < rightCount; rightPosition++) {
      const rightWord = right.table.words[rightStart + rightPosition];
      right.similarities[rightPosition] = 0;
      if (this.lastRelatedEntity[rightWord] !== left.entity) continue;
      let bestPosition = -1;
      let maxSimilarity = 0;
      for (let position = 0; position < leftCount; position++) {
        const similarity = getWordSimilarity(thesaurus, left.table.words[leftStart + position], rightWord);
        if (similarity <= Math.max(maxSimilarity, left.similarities[position])) continue;
        bestPosition = position;
        maxSimilarity = similarity;
      }
      if (bestPosition < 0) continue;
      if (left.similarities[bestPosition] > 0) right.similarities[partners[bestPosition]] = 0;
      left.similarities[bestPosition] = right.similarities[rightPosition] = maxSimilarity;
      partners[bestPosition] = rightPosition;
    }
    let sharedWeight = 0;
    for (let position = 0; position < leftCount; position++) {
      if (left.similarities[position] === 0) continue;
      const leftWeight = wordWeights[left.table.words[leftStart + position]];
      const rightWeight = wordWeights[right.table.words[rightStart + partners[position]]];
      sharedWeight += (left.similarities[position] * (leftWeight + rightWeight)) / 2;
    }
    return sharedWeight;
  }

  private weighUnpairedWords({ table: { wordStart, words }, name, similarities }: MatchedName): number {
    const { wordWeights, thesaurus } = this.terminologies;
    let weight = 0;
    for (let index = wordStart[name], position = 0; index < wordStart[name + 1]; index++, position++)
      weight += (1 - Math.max(similarities[position], thesaurus.redundancy[words[index]])) * wordWeights[words[index]];
    return weight;
  }
}
