import { type FeatureWriter, nameRanges, prefixNames } from '../../records/feature-writer.js';
import { type WordList, WordMatcher } from '../../records/word-matching.js';
import { WordSummary } from '../../records/word-summary.js';
import { UNEXPLAINED } from '../../records/word-variants.js';
import type { NodeTexts } from './node-texts.js';

/**
 * How two names agree. With a `substitution` each has a word that the other lacks, and with an `omission` only one has.
 * A `variant` differs only by typos, abbreviations or acronyms.
 */
export const NAME_LEVELS = ['missing', 'unrelated', 'substitution', 'omission', 'variant', 'equal'] as const;
export const [MISSING, UNRELATED, SUBSTITUTION, OMISSION, VARIANT, EQUAL] = NAME_LEVELS.keys();

export const TEXT_FEATURES = [
  ...prefixNames('name', NAME_LEVELS),
  ...nameRanges('name', ['count', 'similarity', 'unexplainedCount', 'maxUnexplained', 'unexplainedCodes']),
  ...nameRanges('name', ['variant', 'abbreviation', 'isFirstExplained', 'isLastExplained']),
  ...prefixNames('name', ['exact', 'maxExact', 'inexactFrequency', 'genderConflict']),
  ...nameRanges('values', ['count', 'similarity']),
  ...prefixNames('values', ['exact', 'maxExact', 'unexplainedCodes']),
];

/** Compares the names and the other values of two nodes, word by word. */
export class TextComparator {
  private readonly matcher: WordMatcher;
  private readonly left: WordSummary;
  private readonly right: WordSummary;

  constructor(private readonly texts: NodeTexts) {
    this.matcher = new WordMatcher(texts.dictionary);
    [this.left, this.right] = [new WordSummary(texts), new WordSummary(texts)];
  }

  /** Returns an index into `NAME_LEVELS`, for the two most similar names, and leaves their comparison in the summaries. */
  compareNames(leftNode: number, rightNode: number): number {
    const { textStart } = this.texts;
    const { left, right } = this;
    let [bestSimilarity, bestLeft, bestRight, comparisonCount] = [-1, 0, 0, 0];
    for (let leftText = textStart[leftNode] + 1; leftText < textStart[leftNode + 1]; leftText++) {
      for (let rightText = textStart[rightNode] + 1; rightText < textStart[rightNode + 1]; rightText++) {
        this.compareTexts(leftText, rightText);
        comparisonCount++;
        if (left.similarity + right.similarity <= bestSimilarity) continue;
        [bestSimilarity, bestLeft, bestRight] = [left.similarity + right.similarity, leftText, rightText];
      }
    }
    if (comparisonCount !== 1) this.compareTexts(comparisonCount ? bestLeft : -1, comparisonCount ? bestRight : -1);
    if (left.count === 0 || right.count === 0) return MISSING;
    if (bestSimilarity === 0) return UNRELATED;
    if (left.unexplainedCount > 0 && right.unexplainedCount > 0) return SUBSTITUTION;
    if (left.unexplainedCount + right.unexplainedCount > 0) return OMISSION;
    return left.maxInexactFrequency + right.maxInexactFrequency > 0 ? VARIANT : EQUAL;
  }

  /** Writes `TEXT_FEATURES`. */
  writeFeatures(leftNode: number, rightNode: number, writer: FeatureWriter): void {
    const { left, right, matcher } = this;
    const { textStart, genders, valueCounts } = this.texts;
    const nameLevel = this.compareNames(leftNode, rightNode);
    for (let level = 0; level < NAME_LEVELS.length; level++) writer.write(Number(level === nameLevel));
    writer.writeMagnitudeRange(left.count, right.count, 2);
    writer.writeRange(left.similarity, right.similarity);
    writer.writeMagnitudeRange(left.unexplainedCount, right.unexplainedCount, 1);
    writer.writeRange(left.maxUnexplainedWeight, right.maxUnexplainedWeight);
    writer.writeMagnitudeRange(left.unexplainedCodeCount, right.unexplainedCodeCount, 1);
    writer.writeRange(left.variantWeight / left.weight, right.variantWeight / right.weight);
    writer.writeRange(left.abbreviationWeight / left.weight, right.abbreviationWeight / right.weight);
    writer.writeRange(isExplained(matcher.left, 0), isExplained(matcher.right, 0));
    writer.writeRange(isExplained(matcher.left, left.count - 1), isExplained(matcher.right, right.count - 1));
    writer.writeMagnitude(left.exactWeight, 1);
    writer.write(left.maxExactWeight);
    writer.writeMagnitude(Math.min(left.maxInexactFrequency, right.maxInexactFrequency), 4);
    writer.write(Number(genders[leftNode] * genders[rightNode] < 0));

    this.compareTexts(textStart[leftNode], textStart[rightNode]);
    writer.writeMagnitudeRange(valueCounts[leftNode], valueCounts[rightNode], 2);
    writer.writeRange(left.similarity, right.similarity);
    writer.writeMagnitude(left.exactWeight, 1);
    writer.write(left.maxExactWeight);
    writer.writeMagnitude(Math.min(left.unexplainedCodeCount, right.unexplainedCodeCount), 1);
  }

  /** The text -1 is empty. */
  private compareTexts(leftText: number, rightText: number): void {
    const { matcher } = this;
    const { words, wordStart } = this.texts;
    matcher.left.setWords(words, wordStart[Math.max(0, leftText)], wordStart[leftText + 1]);
    matcher.right.setWords(words, wordStart[Math.max(0, rightText)], wordStart[rightText + 1]);
    matcher.matchWords();
    this.left.summarize(matcher.left);
    this.right.summarize(matcher.right);
  }
}

function isExplained({ matches, length }: WordList, index: number): number {
  return Number(length > 0 && matches[index] !== UNEXPLAINED);
}
