import type { ComparedPairs } from './compared-pairs.js';
import { readSignal, SIGNAL_VALUE_COUNT } from './distributions.js';
import { type FeatureWriter, nameRanges, prefixNames } from './feature-writer.js';
import type { MatchStatistics } from './match-statistics.js';
import { OMITTED_WORD_COUNT } from './pair-features.js';
import { DEVIATION_SIGNAL, NOISE_SIGNALS, SIGNALS } from './signals.js';

export const OUTLIER_FEATURES = [
  ...SIGNALS.map(({ name }) => `tail.${name}`),
  'matchCount',
  ...NOISE_SIGNALS.map((index) => `mean.${SIGNALS[index].name}`),
  ...prefixNames('clean', ['fraction', 'oneDeviation', 'severalDeviations', 'code']),
  ...nameRanges('omission', ['costSum', 'maxCost']),
];

/** The value of `DEVIATION_SIGNAL` for one column. */
const ONE_DEVIATION = 85;
const NAME_CODE_SIGNAL = SIGNALS.findIndex(({ name }) => name === 'name.unexplainedCodeCount.max');
/** The prior of the rate at which matches omit a word: this many omissions in this many matches. */
const OMISSION_PRIOR = { omissionCount: 0.1, matchCount: 1 };

/** How unusual a pair would be among the probable matches of its data set. */
export class OutlierFeatureWriter {
  constructor(
    private readonly compared: ComparedPairs,
    private readonly context: MatchStatistics,
    private readonly writer: FeatureWriter,
  ) {}

  writeFeatures(pair: number): void {
    this.writeTailFractions(pair);
    this.writeDeviations(pair);
    this.writeOmissionCosts(pair);
  }

  /** Two conflicts are an outlier in a data set whose matches have none. */
  private writeTailFractions(pair: number): void {
    const { signals, tailWeights, matchWeights } = this.context;
    const otherWeight = Math.max(0, tailWeights[0][SIGNAL_VALUE_COUNT] - matchWeights[pair]);
    for (let index = 0; index < signals.length; index++) {
      const tailWeight = Math.max(0, tailWeights[index][readSignal(signals[index], pair)] - matchWeights[pair]);
      this.writer.write(Math.sqrt((tailWeight + 0.5) / (otherWeight + 1)));
    }
    this.writer.writeMagnitude(otherWeight, 20);
    for (const level of this.context.noiseLevels) this.writer.write(level);
  }

  /** The more matches agree in every column, the more it means that this pair does not. */
  private writeDeviations(pair: number): void {
    const { writer } = this;
    const { signals, tailWeights } = this.context;
    const tail = tailWeights[DEVIATION_SIGNAL];
    const cleanFraction = (tail[0] - tail[1]) / (tail[0] + 2);
    const weight = cleanFraction * cleanFraction * cleanFraction;
    const deviations = readSignal(signals[DEVIATION_SIGNAL], pair);
    writer.write(cleanFraction);
    writer.write(deviations > 0 ? weight : 0);
    writer.write(deviations > ONE_DEVIATION ? weight : 0);
    writer.write(readSignal(signals[NAME_CODE_SIGNAL], pair) > 0 ? weight : 0);
  }

  /** An unexplained word costs little if matches often omit it, as they do "Ltd", and much if they never do. */
  private writeOmissionCosts(pair: number): void {
    const { omittedWords } = this.compared;
    const { wordMatchWeights, wordOmissionWeights, matchWeights } = this.context;
    let leftSum = 0,
      rightSum = 0,
      leftMax = 0,
      rightMax = 0;
    for (let index = 0; index < 2 * OMITTED_WORD_COUNT; index++) {
      const word = omittedWords[2 * pair * OMITTED_WORD_COUNT + index];
      if (word < 0) continue;
      const omissionCount = Math.max(0, wordOmissionWeights[word] - matchWeights[pair]) + OMISSION_PRIOR.omissionCount;
      const matchCount = Math.max(0, wordMatchWeights[word] - matchWeights[pair]) + OMISSION_PRIOR.matchCount;
      const cost = Math.max(0, Math.log(matchCount / omissionCount));
      if (index < OMITTED_WORD_COUNT) {
        leftSum += cost;
        leftMax = Math.max(leftMax, cost);
      } else {
        rightSum += cost;
        rightMax = Math.max(rightMax, cost);
      }
    }
    this.writer.writeMagnitudeRange(leftSum, rightSum, 4);
    this.writer.writeMagnitudeRange(leftMax, rightMax, 3);
  }
}
