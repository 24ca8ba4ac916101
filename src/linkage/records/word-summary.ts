import type { RecordTables } from './record-tables.js';
import { isCode } from './word-dictionary.js';
import type { WordList } from './word-matching.js';
import { ABBREVIATION, EXACT, UNEXPLAINED, VARIANT } from './word-variants.js';

/** By index into `WORD_MATCHES`: how much of a word's weight counts as shared. */
const MATCH_CREDITS = [0, 0.6, 0.85, 1];
/** Keeps a ratio of weights defined for an empty list. */
const EPSILON = 1e-6;

/** Totals of a matched `WordList`. Weights are inverse document frequencies. */
export class WordSummary {
  count = 0;
  weight = 0;
  /** The fraction of `weight` that the other list explains, with less credit for inexact matches. */
  similarity = 0;
  exactWeight = 0;
  variantWeight = 0;
  abbreviationWeight = 0;
  maxExactWeight = 0;
  maxExactCodeWeight = 0;
  /** The highest frequency of a word that matches inexactly. A frequent word is not a typo. */
  maxInexactFrequency = 0;
  unexplainedCount = 0;
  unexplainedWeight = 0;
  maxUnexplainedWeight = 0;
  unexplainedCodeCount = 0;
  maxUnexplainedCodeWeight = 0;

  constructor(private readonly tables: Pick<RecordTables, 'wordWeight' | 'wordFrequency' | 'dictionary'>) {}

  /** Summarizes the first `count` words of `list`. */
  summarize({ words, matches, length }: WordList, count = length): this {
    const { wordWeight, wordFrequency, dictionary } = this.tables;
    this.count = count;
    this.exactWeight = this.variantWeight = this.abbreviationWeight = this.unexplainedWeight = 0;
    this.maxExactWeight = this.maxExactCodeWeight = this.maxInexactFrequency = 0;
    this.unexplainedCount = this.maxUnexplainedWeight = this.unexplainedCodeCount = this.maxUnexplainedCodeWeight = 0;
    let sharedWeight = 0;
    for (let index = 0; index < count; index++) {
      const word = words[index];
      const weight = wordWeight[word];
      const match = matches[index];
      sharedWeight += MATCH_CREDITS[match] * weight;
      if (match === EXACT) {
        this.exactWeight += weight;
        this.maxExactWeight = Math.max(this.maxExactWeight, weight);
        if (isCode(dictionary, word)) this.maxExactCodeWeight = Math.max(this.maxExactCodeWeight, weight);
      } else if (match === UNEXPLAINED) {
        this.unexplainedCount++;
        this.unexplainedWeight += weight;
        this.maxUnexplainedWeight = Math.max(this.maxUnexplainedWeight, weight);
        if (!isCode(dictionary, word)) continue;
        this.unexplainedCodeCount++;
        this.maxUnexplainedCodeWeight = Math.max(this.maxUnexplainedCodeWeight, weight);
      } else {
        if (match === VARIANT) this.variantWeight += weight;
        if (match === ABBREVIATION) this.abbreviationWeight += weight;
        this.maxInexactFrequency = Math.max(this.maxInexactFrequency, wordFrequency[word]);
      }
    }
    this.weight = this.exactWeight + this.variantWeight + this.abbreviationWeight + this.unexplainedWeight + EPSILON;
    this.similarity = sharedWeight / this.weight;
    return this;
  }
}
