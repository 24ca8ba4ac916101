import { getOtherSide, type Side } from '../../graph/model/side.js';
import { COLUMN_FEATURES, ColumnFeatureWriter } from './column-features.js';
import type { ComparedPairs } from './compared-pairs.js';
import { readSignal } from './distributions.js';
import { FeatureWriter, padFeatures, prefixNames } from './feature-writer.js';
import { OUTLIER_FEATURES, OutlierFeatureWriter } from './outlier-features.js';
import { copyPairFeatures, PAIR_FEATURES } from './pair-features.js';
import { ODDS_FACTORS, type PassContext } from './pass-context.js';
import { RecordOverlap } from './record-overlap.js';
import { getCompetingScore, getCompetitor } from './record-pairs.js';
import { LOG_RATIO_SIGNAL, SIMILARITY_SIGNAL } from './signals.js';

/** For one record of the pair. Its **competitor** is its best other pair. */
const SIDE_FEATURES = [
  'logOddsMargin',
  'similarityMargin',
  'logRatioMargin',
  'competitorProbability',
  'competitorAlternative',
  'otherProbabilitySum',
  'competitorSimilarity',
  'competitorContainment',
  'competitorNameSimilarity',
  'similarityDecoyRate',
  'logRatioDecoyRate',
  'sizeRatio',
  'matchRate',
  'multipleMatchRate',
  'duplicateRate',
];

const NAMED_FEATURES = [
  ...PAIR_FEATURES,
  ...COLUMN_FEATURES,
  ...prefixNames('previous', ['logOdds', 'probability', ...ODDS_FACTORS.map((factor) => `marginal${factor}`)]),
  ...OUTLIER_FEATURES,
  ...prefixNames('contested', SIDE_FEATURES),
  ...prefixNames('uncontested', SIDE_FEATURES),
];

/** The inputs of the pretrained scorer for two tables. */
export const RECORD_FEATURES = padFeatures(NAMED_FEATURES);

/** A less probable competitor is not compared with the pair's other record. */
const MIN_COMPETITOR_PROBABILITY = 0.02;
/** The score of a competitor that does not exist. */
const ABSENT_LOG_ODDS = -10;

/** Writes all of `RECORD_FEATURES`: a pair's own, and those that relate it to the rest of the data set. */
export class RecordFeatureExtractor {
  private readonly writer: FeatureWriter;
  private readonly columnWriter: ColumnFeatureWriter;
  private readonly outlierWriter: OutlierFeatureWriter;
  private readonly overlap: RecordOverlap;

  /** @param bytes [rowCount, RECORD_FEATURES.length] */
  constructor(
    private readonly compared: ComparedPairs,
    private readonly context: PassContext,
    bytes: Uint8ClampedArray,
  ) {
    this.writer = new FeatureWriter(bytes);
    this.columnWriter = new ColumnFeatureWriter(compared, context, this.writer, context.sides.left.matchRate);
    this.outlierWriter = new OutlierFeatureWriter(compared, context, this.writer);
    this.overlap = new RecordOverlap(compared.tables);
  }

  /** Writes the features of `pair` to a row of `bytes`, and returns their number. */
  extractFeatures(pair: number, row: number): number {
    const { writer, context } = this;
    writer.offset = row * RECORD_FEATURES.length;
    copyPairFeatures(this.compared, pair, writer);
    this.columnWriter.writeFeatures(pair);
    writer.writeSigned(context.logOdds[pair], 4);
    writer.write(context.probability[pair]);
    for (const marginals of context.marginals) writer.write(marginals[pair]);
    this.outlierWriter.writeFeatures(pair);
    // The side with the stronger competitor comes first, so that the order of the sources does not matter.
    const isLeftContested = this.getCompetitorLogOdds('left', pair) >= this.getCompetitorLogOdds('right', pair);
    const firstSide = isLeftContested ? 'left' : 'right';
    this.writeSideFeatures(pair, firstSide);
    this.writeSideFeatures(pair, getOtherSide(firstSide));
    return writer.offset - row * RECORD_FEATURES.length;
  }

  private writeSideFeatures(pair: number, side: Side): void {
    const otherSide = getOtherSide(side);
    const { writer, context } = this;
    const { pairs, similarity } = this.compared;
    const { probability, signals } = context;
    const statistics = context.sides[side];
    const record = pairs[side][pair];
    const competitor = getCompetitor(statistics.byLogOdds, record, pair);
    writer.writeSigned(context.logOdds[pair] - this.getCompetitorLogOdds(side, pair), 3);
    writer.writeSigned(
      similarity[pair] - getCompetingScore(statistics.bySimilarity, record, pair, similarity, 0),
      0.15,
    );
    writer.writeSigned(
      context.logRatio[pair] -
        getCompetingScore(statistics.byLogRatio, record, pair, context.logRatio, ABSENT_LOG_ODDS),
      5,
    );
    writer.write(competitor < 0 ? 0 : probability[competitor]);
    const competingRecord = competitor < 0 ? -1 : pairs[otherSide][competitor];
    const otherTopPairs = context.sides[otherSide].byLogOdds;
    writer.write(competitor < 0 ? 0 : getCompetingScore(otherTopPairs, competingRecord, competitor, probability, 0));
    writer.writeMagnitude(Math.max(0, statistics.probabilitySums[record] - probability[pair]), 1);

    // A competitor that is a duplicate of the pair's other record supports the pair. Any other opposes it.
    const isContested = competitor >= 0 && probability[competitor] >= MIN_COMPETITOR_PROBABILITY;
    const overlap = isContested
      ? this.overlap.compareRecords(otherSide, pairs[otherSide][pair], competingRecord)
      : undefined;
    writer.write(overlap?.similarity ?? 0);
    writer.write(overlap?.containment ?? 0);
    writer.write(overlap?.nameSimilarity ?? 0);

    writer.write(statistics.similarityDecoyRates[readSignal(signals[SIMILARITY_SIGNAL], pair)]);
    writer.write(statistics.logRatioDecoyRates[readSignal(signals[LOG_RATIO_SIGNAL], pair)]);
    writer.writeMagnitude(pairs.recordCounts[side], pairs.recordCounts[otherSide]);
    writer.write(statistics.matchRate);
    writer.write(Math.sqrt(statistics.multipleMatchRate));
    writer.write(Math.sqrt(statistics.duplicateRate));
  }

  private getCompetitorLogOdds(side: Side, pair: number): number {
    const { sides, logOdds } = this.context;
    return getCompetingScore(sides[side].byLogOdds, this.compared.pairs[side][pair], pair, logOdds, ABSENT_LOG_ODDS);
  }
}
