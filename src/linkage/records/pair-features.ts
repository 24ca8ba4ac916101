import { hashInt32 } from '../../compute/numeric/random.js';
import type { BatchTask } from '../../compute/parallel/thread-pool.js';
import { allocateSharedInts } from '../../graph/collections/typed-arrays.js';
import type { Side } from '../../graph/model/side.js';
import { RecordSimilarity } from './candidate-search.js';
import { FeatureWriter, nameRanges, prefixNames } from './feature-writer.js';
import type { RecordIndexes } from './record-indexes.js';
import { mapSides, type RecordPairs } from './record-pairs.js';
import type { RecordTable, RecordTables } from './record-tables.js';
import { type WordList, WordMatcher } from './word-matching.js';
import { WordSummary } from './word-summary.js';
import { UNEXPLAINED } from './word-variants.js';

// The features of a pair that depend on no other pair. For the unexplained words, the minimum over both records tells a
// substitution (Fund II, Fund III) from an omission (Acme, Acme Ltd).

const WORD_FEATURES = [
  'similarity',
  'wordCount',
  'unexplainedCount',
  'unexplainedWeight',
  'maxUnexplainedWeight',
  'unexplainedCodeCount',
  'maxUnexplainedCodeWeight',
];
const SHARED_WORD_FEATURES = ['exactWeight', 'maxExactWeight', 'maxExactCodeWeight', 'variants', 'abbreviations'];

export const PAIR_FEATURES = [
  'similarity',
  ...['terms', 'trigrams'].flatMap((index) => prefixNames(index, ['cosine', 'containment'])),
  ...['record', 'name'].flatMap((scope) => [
    ...nameRanges(scope, WORD_FEATURES),
    ...prefixNames(scope, SHARED_WORD_FEATURES),
  ]),
  ...nameRanges('name', ['inexactFrequency', 'firstWordMatch', 'lastWordMatch', 'ownNamesakes', 'otherNamesakes']),
  ...nameRanges('bestName', ['similarity', 'unexplainedCount', 'isOnlyName']),
  ...prefixNames('bestName', ['isEqual', 'exactWeight', 'characterCount']),
];

/** How many unexplained words of each name are kept, to estimate how often matches omit each word. */
export const OMITTED_WORD_COUNT = 4;
const MAX_NAME_COMBINATIONS = 169;

/** By record: how many records of its own and of the other source have the same name. */
type Namesakes = Record<Side, Record<'own' | 'other', Int32Array>>;

export interface PairFeatures {
  /** By pair: `RecordSimilarity`. */
  readonly similarity: Float32Array;
  /** [pairCount, PAIR_FEATURES.length] */
  readonly features: Uint8ClampedArray;
  /** [pairCount, 2, OMITTED_WORD_COUNT]: the first unexplained words of the left and the right name. -1 pads a list. */
  readonly omittedWords: Int32Array;
}

export interface PairFeatureInput extends PairFeatures {
  readonly tables: RecordTables;
  readonly indexes: RecordIndexes;
  readonly pairs: RecordPairs;
  readonly namesakes: Namesakes;
}

/** Fills the `PairFeatures` of the input, by left record. */
export const extractPairFeatures: BatchTask<PairFeatureInput> = (input) => {
  const extractor = new PairFeatureExtractor(input);
  return (from, to) => {
    for (let record = from; record < to; record++) extractor.extractRow(record);
  };
};

export function copyPairFeatures({ features }: PairFeatures, pair: number, writer: FeatureWriter): void {
  for (let index = pair * PAIR_FEATURES.length; index < (pair + 1) * PAIR_FEATURES.length; index++)
    writer.bytes[writer.offset++] = features[index];
}

export function countNamesakes(tables: RecordTables): Namesakes {
  const hashes = mapSides((side) => hashNames(tables[side]));
  const counts = mapSides((side) => {
    const countByHash = new Map<number, number>();
    for (const hash of hashes[side]) countByHash.set(hash, (countByHash.get(hash) ?? 0) + 1);
    return countByHash;
  });
  return mapSides((side, otherSide) => {
    const [own, other] = [side, otherSide].map((countedSide) => {
      const namesakeCounts = allocateSharedInts(hashes[side].length);
      hashes[side].forEach((hash, record) => (namesakeCounts[record] = hash && (counts[countedSide].get(hash) ?? 0)));
      return namesakeCounts;
    });
    return { own, other };
  });
}

/** The order of the words does not matter. A record without a name has 0. */
function hashNames({ wordStart, words, nameLength }: RecordTable): Int32Array {
  return new Int32Array(nameLength).map((length, record) => {
    let hash = 0;
    for (let index = wordStart[record]; index < wordStart[record] + length; index++)
      hash += hashInt32(words[index] + 1);
    // Small integers are the fastest keys of a map.
    return hash >> 1;
  });
}

class PairFeatureExtractor {
  private readonly writer: FeatureWriter;
  private readonly similarity: RecordSimilarity;
  private readonly matcher: WordMatcher;
  private readonly left: WordSummary;
  private readonly right: WordSummary;
  private readonly nameValues: Record<Side, number[]> = { left: [], right: [] };

  constructor(private readonly input: PairFeatureInput) {
    const { tables, indexes, features } = input;
    this.writer = new FeatureWriter(features);
    this.similarity = new RecordSimilarity([indexes.terms, indexes.trigrams]);
    this.matcher = new WordMatcher(tables.dictionary);
    this.left = new WordSummary(tables);
    this.right = new WordSummary(tables);
  }

  extractRow(leftRecord: number): void {
    const { writer, similarity, input } = this;
    const { start, right } = input.pairs;
    similarity.setLeftRecord(leftRecord);
    this.listNameValues('left', leftRecord);
    for (let pair = start[leftRecord]; pair < start[leftRecord + 1]; pair++) {
      writer.offset = pair * PAIR_FEATURES.length;
      writer.write((input.similarity[pair] = similarity.computeSimilarity(right[pair])));
      for (let index = 0; index < similarity.cosines.length; index++) {
        writer.write(similarity.cosines[index]);
        writer.write(similarity.containments[index]);
      }
      this.writeRecordFeatures(pair, leftRecord, right[pair]);
      this.listNameValues('right', right[pair]);
      this.writeBestNameFeatures();
    }
  }

  /** The words of a name may be explained by any word of the other record. */
  private writeRecordFeatures(pair: number, leftRecord: number, rightRecord: number): void {
    const { writer, matcher, left, right } = this;
    const { tables, namesakes } = this.input;
    matcher.left.setWords(tables.left.words, tables.left.wordStart[leftRecord], tables.left.wordStart[leftRecord + 1]);
    matcher.right.setWords(
      tables.right.words,
      tables.right.wordStart[rightRecord],
      tables.right.wordStart[rightRecord + 1],
    );
    matcher.matchWords();
    this.writeWordFeatures(left.summarize(matcher.left), right.summarize(matcher.right));

    const leftLength = tables.left.nameLength[leftRecord];
    const rightLength = tables.right.nameLength[rightRecord];
    this.writeWordFeatures(left.summarize(matcher.left, leftLength), right.summarize(matcher.right, rightLength));
    writer.writeMagnitudeRange(left.maxInexactFrequency, right.maxInexactFrequency, 4);
    const [leftMatches, rightMatches] = [matcher.left.matches, matcher.right.matches];
    writer.writeRange(leftLength && leftMatches[0] / 3, rightLength && rightMatches[0] / 3);
    writer.writeRange(leftLength && leftMatches[leftLength - 1] / 3, rightLength && rightMatches[rightLength - 1] / 3);
    writer.writeMagnitudeRange(namesakes.left.own[leftRecord], namesakes.right.own[rightRecord], 2);
    writer.writeMagnitudeRange(namesakes.left.other[leftRecord], namesakes.right.other[rightRecord], 2);
    this.storeOmittedWords(matcher.left, leftLength, 2 * pair * OMITTED_WORD_COUNT);
    this.storeOmittedWords(matcher.right, rightLength, (2 * pair + 1) * OMITTED_WORD_COUNT);
  }

  private writeWordFeatures(left: WordSummary, right: WordSummary): void {
    const { writer } = this;
    writer.writeRange(left.similarity, right.similarity);
    writer.writeMagnitudeRange(left.count, right.count, 5);
    writer.writeMagnitudeRange(left.unexplainedCount, right.unexplainedCount, 2);
    writer.writeMagnitudeRange(left.unexplainedWeight, right.unexplainedWeight, 1);
    writer.writeRange(left.maxUnexplainedWeight, right.maxUnexplainedWeight);
    writer.writeMagnitudeRange(left.unexplainedCodeCount, right.unexplainedCodeCount, 1);
    writer.writeRange(left.maxUnexplainedCodeWeight, right.maxUnexplainedCodeWeight);
    writer.writeMagnitude(Math.max(left.exactWeight, right.exactWeight), 2);
    writer.write(Math.max(left.maxExactWeight, right.maxExactWeight));
    writer.write(Math.max(left.maxExactCodeWeight, right.maxExactCodeWeight));
    writer.writeMagnitude(left.variantWeight + right.variantWeight, 2);
    writer.writeMagnitude(left.abbreviationWeight + right.abbreviationWeight, 2);
  }

  private storeOmittedWords({ words, matches }: WordList, nameLength: number, from: number): void {
    const { omittedWords } = this.input;
    const to = from + OMITTED_WORD_COUNT;
    for (let index = 0; index < nameLength && from < to; index++)
      if (matches[index] === UNEXPLAINED) omittedWords[from++] = words[index];
    while (from < to) omittedWords[from++] = -1;
  }

  private listNameValues(side: Side, record: number): void {
    const { cellStart, cellColumn, cellValue, columns } = this.input.tables[side];
    const values = this.nameValues[side];
    values.length = 0;
    for (let cell = cellStart[record]; cell < cellStart[record + 1]; cell++)
      if (columns[cellColumn[cell]].isName) values.push(cellValue[cell]);
  }

  /** Of several names, such as synonyms, the two that share the most weight are compared. */
  private writeBestNameFeatures(): void {
    const { writer, left, right, nameValues } = this;
    const combinationCount = Math.min(MAX_NAME_COMBINATIONS, nameValues.left.length * nameValues.right.length);
    let best = combinationCount > 0 ? 0 : -1;
    for (let combination = 0, bestScore = 0; combination < combinationCount && combinationCount > 1; combination++) {
      this.matchNames(combination);
      const score = Math.min(left.similarity, right.similarity) ** 2 * (left.weight + right.weight);
      if (score > bestScore) [best, bestScore] = [combination, score];
    }
    const isEqual = this.matchNames(best);
    writer.writeRange(left.similarity, right.similarity);
    writer.writeMagnitudeRange(left.unexplainedCount, right.unexplainedCount, 2);
    writer.writeRange(Number(nameValues.left.length === 1), Number(nameValues.right.length === 1));
    writer.write(Number(isEqual));
    writer.writeMagnitude(left.exactWeight, 2);
    writer.writeMagnitude(
      Math.min(this.countCharacters(this.matcher.left), this.countCharacters(this.matcher.right)),
      10,
    );
  }

  /**
   * Summarizes one combination of a left and a right name, or two empty names for -1.
   * @returns Whether they are equal.
   */
  private matchNames(combination: number): boolean {
    const { matcher, nameValues } = this;
    const { wordStart, words } = this.input.tables.values;
    let isEqual = false;
    if (combination < 0) matcher.left.length = matcher.right.length = 0;
    else {
      const leftValue = nameValues.left[combination % nameValues.left.length];
      const rightValue = nameValues.right[Math.floor(combination / nameValues.left.length)];
      matcher.left.setWords(words, wordStart[leftValue], wordStart[leftValue + 1]);
      matcher.right.setWords(words, wordStart[rightValue], wordStart[rightValue + 1]);
      matcher.matchWords();
      isEqual = leftValue === rightValue;
    }
    this.left.summarize(matcher.left);
    this.right.summarize(matcher.right);
    return isEqual;
  }

  private countCharacters({ words, length }: WordList): number {
    const { start } = this.input.tables.dictionary;
    let count = 0;
    for (let index = 0; index < length; index++) count += start[words[index] + 1] - start[words[index]];
    return count;
  }
}
