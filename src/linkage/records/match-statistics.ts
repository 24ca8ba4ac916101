import { sigmoid } from '../../compute/numeric/sigmoid.js';
import { allocateSharedFloats, filterIndexes } from '../../graph/collections/typed-arrays.js';
import { SIDES } from '../../graph/model/side.js';
import { countMatchLevels, countNonMatchLevels, type LevelCounts, weighCorrelatedColumns } from './column-model.js';
import type { ComparedPairs } from './compared-pairs.js';
import { computeMean, type Signal, sumTailWeights } from './distributions.js';
import { OMITTED_WORD_COUNT } from './pair-features.js';
import { computeSignals, NOISE_SIGNALS, SIGNALS } from './signals.js';

/** How the matches of a data set differ from its non-matches, by the scores of the previous pass. Threads can share it. */
export interface MatchStatistics {
  /** By pair: its previous score, and that as a probability. */
  readonly logOdds: Float32Array;
  readonly probability: Float32Array;
  /** By pair: how much it counts as a match, and as a non-match that is hard to tell from one. */
  readonly matchWeights: Float32Array;
  readonly hardNegativeWeights: Float32Array;
  readonly matchLevels: LevelCounts;
  readonly hardNegativeLevels: LevelCounts;
  /** By column pair: see `weighCorrelatedColumns`. */
  readonly columnWeights: Float32Array;
  /** By pair: the sum of log(m/u) over its columns. */
  readonly logRatio: Float32Array;
  readonly signals: readonly Signal[];
  /** By signal: see `sumTailWeights`. */
  readonly tailWeights: readonly Float32Array[];
  /** By signal of `NOISE_SIGNALS`: its mean among the matches. */
  readonly noiseLevels: readonly number[];
  /** By word: the weight of the matches in which a name has it, and of those in which the other record lacks it. */
  readonly wordMatchWeights: Float32Array;
  readonly wordOmissionWeights: Float32Array;
}

/** A less probable pair has no weight as a match. */
const MIN_MATCH_PROBABILITY = 0.05;

/** @param nearMisses Lists of the pairs that are hard to tell from matches, unless they are matches. -1 is skipped. */
export function computeMatchStatistics(
  compared: ComparedPairs,
  logOdds: Float32Array,
  nearMisses: readonly Int32Array[],
): MatchStatistics {
  const [probability, matchWeights, hardNegativeWeights] = [0, 1, 2].map(() => allocateSharedFloats(logOdds.length));
  for (let pair = 0; pair < logOdds.length; pair++) {
    const p = (probability[pair] = sigmoid(logOdds[pair]));
    if (p >= MIN_MATCH_PROBABILITY) matchWeights[pair] = p * p;
  }
  for (const list of nearMisses)
    for (const pair of list) if (pair >= 0) hardNegativeWeights[pair] = 1 - probability[pair];

  const matchLevels = countMatchLevels(compared, matchWeights);
  const { logRatio, signals } = computeSignals(compared, matchLevels);
  const probablePairs = filterIndexes(matchWeights.length, (pair) => matchWeights[pair] > 0);
  return {
    logOdds,
    probability,
    matchWeights,
    hardNegativeWeights,
    matchLevels,
    hardNegativeLevels: countNonMatchLevels(compared, hardNegativeWeights),
    columnWeights: weighCorrelatedColumns(compared, hardNegativeWeights),
    logRatio,
    signals,
    tailWeights: signals.map((signal, index) =>
      sumTailWeights(signal, SIGNALS[index].isHighWorse, probablePairs, matchWeights),
    ),
    noiseLevels: NOISE_SIGNALS.map((index) => computeMean(signals[index], probablePairs, matchWeights)),
    ...countWordOmissions(compared, probablePairs, matchWeights),
  };
}

function countWordOmissions(
  { tables, pairs, omittedWords }: ComparedPairs,
  probablePairs: Int32Array,
  matchWeights: Float32Array,
): Pick<MatchStatistics, 'wordMatchWeights' | 'wordOmissionWeights'> {
  const [wordMatchWeights, wordOmissionWeights] = [0, 1].map(() => allocateSharedFloats(tables.wordWeight.length));
  for (const side of SIDES) {
    const { wordStart, words, nameLength } = tables[side];
    for (const pair of probablePairs) {
      const record = pairs[side][pair];
      for (let index = wordStart[record]; index < wordStart[record] + nameLength[record]; index++)
        wordMatchWeights[words[index]] += matchWeights[pair];
    }
  }
  for (const pair of probablePairs) {
    for (let index = 2 * pair * OMITTED_WORD_COUNT; index < 2 * (pair + 1) * OMITTED_WORD_COUNT; index++)
      if (omittedWords[index] >= 0) wordOmissionWeights[omittedWords[index]] += matchWeights[pair];
  }
  return { wordMatchWeights, wordOmissionWeights };
}
