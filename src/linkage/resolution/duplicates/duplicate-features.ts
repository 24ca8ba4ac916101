import { COLUMN_FEATURES, ColumnFeatureWriter } from '../../records/column-features.js';
import type { ComparedPairs } from '../../records/compared-pairs.js';
import { readSignal } from '../../records/distributions.js';
import { FeatureWriter, nameRanges, padFeatures, prefixNames } from '../../records/feature-writer.js';
import { OUTLIER_FEATURES, OutlierFeatureWriter } from '../../records/outlier-features.js';
import { copyPairFeatures, PAIR_FEATURES } from '../../records/pair-features.js';
import { getCompetingScore, type TopPairs } from '../../records/record-pairs.js';
import type { DuplicateContext } from './duplicate-context.js';
import { getGroupSize } from './duplicate-search.js';

/** The inputs of the pretrained scorer for duplicates. */
export const DUPLICATE_FEATURES = padFeatures([
  ...PAIR_FEATURES,
  ...COLUMN_FEATURES,
  ...prefixNames('previous', ['logOdds', 'probability']),
  ...OUTLIER_FEATURES,
  ...prefixNames('table', ['recordCount', 'matchRate', 'multipleMatchRate', 'clusterSize']),
  ...['second', 'outsider'].flatMap((decoys) => prefixNames(`${decoys}DecoyRate`, ['similarity', 'logRatio'])),
  ...nameRanges('margin', ['logOdds', 'similarity', 'logRatio', 'outsiderSimilarity']),
  ...nameRanges('others', ['bestProbability', 'probabilitySum', 'outsideSum', 'cellFraction']),
  ...prefixNames('triangles', ['bestPath', 'pathSum', 'overlap', 'worstConflict', 'conflictFraction']),
  ...nameRanges('clusters', ['size']),
  ...prefixNames('clusters', ['isSame', 'pairCount', 'density', 'meanProbability', 'maxProbability']),
  ...prefixNames('clusters', ['meanLogRatio', 'maxLogRatio', 'maxSimilarity', 'opposedFraction']),
]);

/** Only this many of a record's best pairs are searched for common neighbours. */
const MAX_NEIGHBOUR_COUNT = 24;
/** The score of a pair that does not exist. */
const ABSENT_LOG_ODDS = -10;

/** Writes all of `DUPLICATE_FEATURES`. A record's other pairs do not compete as in two tables, but form a graph. */
export class DuplicateFeatureExtractor {
  private readonly writer: FeatureWriter;
  private readonly columnWriter: ColumnFeatureWriter;
  private readonly outlierWriter: OutlierFeatureWriter;
  /** By record: its probability with `currentRecord`, or -1 if it is not among that one's best neighbours. */
  private readonly neighbourProbabilities: Float32Array;
  private currentRecord = -1;

  /** @param bytes [rowCount, DUPLICATE_FEATURES.length] */
  constructor(
    private readonly compared: ComparedPairs,
    private readonly context: DuplicateContext,
    bytes: Uint8ClampedArray,
  ) {
    this.writer = new FeatureWriter(bytes);
    this.columnWriter = new ColumnFeatureWriter(compared, context, this.writer, context.matchRate);
    this.outlierWriter = new OutlierFeatureWriter(compared, context, this.writer);
    this.neighbourProbabilities = new Float32Array(compared.tables.left.recordCount).fill(-1);
  }

  /** Writes the features of `pair` to a row of `bytes`, and returns their number. */
  extractFeatures(pair: number, row: number): number {
    const { writer, compared, context } = this;
    writer.offset = row * DUPLICATE_FEATURES.length;
    copyPairFeatures(compared, pair, writer);
    this.columnWriter.writeFeatures(pair);
    writer.writeSigned(context.logOdds[pair], 4);
    writer.write(context.probability[pair]);
    this.outlierWriter.writeFeatures(pair);
    writer.write(Math.min(1, Math.log10(compared.tables.left.recordCount) / 4));
    writer.write(Math.sqrt(context.matchRate));
    writer.write(Math.sqrt(context.multipleMatchRate));
    writer.writeMagnitude(context.meanLogClusterSize, 1);
    for (const { signal, rates } of context.decoyRates) writer.write(rates[readSignal(context.signals[signal], pair)]);
    this.writeRecordFeatures(pair);
    this.writeTriangles(pair);
    this.writeClusterFeatures(pair);
    return writer.offset - row * DUPLICATE_FEATURES.length;
  }

  private writeRecordFeatures(pair: number): void {
    const { writer, context } = this;
    const { pairs, similarity } = this.compared;
    const { probability, probabilitySums, byLogOdds } = context;
    this.writeMargins(pair, byLogOdds, context.logOdds, ABSENT_LOG_ODDS, 3);
    this.writeMargins(pair, context.bySimilarity, similarity, 0, 0.15);
    this.writeMargins(pair, context.byLogRatio, context.logRatio, ABSENT_LOG_ODDS, 5);
    this.writeMargins(pair, context.outsiders, similarity, 0, 0.15);
    writer.writeRange(
      getCompetingScore(byLogOdds, pairs.left[pair], pair, probability, 0),
      getCompetingScore(byLogOdds, pairs.right[pair], pair, probability, 0),
    );
    writer.writeMagnitudeRange(
      Math.max(0, probabilitySums[pairs.left[pair]] - probability[pair]),
      Math.max(0, probabilitySums[pairs.right[pair]] - probability[pair]),
      2,
    );
    writer.writeMagnitudeRange(context.outsideSums[pairs.left[pair]], context.outsideSums[pairs.right[pair]], 1);
    writer.writeRange(this.getCellFraction(pairs.left[pair]), this.getCellFraction(pairs.right[pair]));
  }

  /** Writes the margins of the pair's score over the best other score of each of its records. */
  private writeMargins(pair: number, top: TopPairs, scores: Float32Array, absentScore: number, scale: number): void {
    const { pairs } = this.compared;
    const leftScore = getCompetingScore(top, pairs.left[pair], pair, scores, absentScore);
    const rightScore = getCompetingScore(top, pairs.right[pair], pair, scores, absentScore);
    this.writer.writeSigned(scores[pair] - Math.max(leftScore, rightScore), scale);
    this.writer.writeSigned(scores[pair] - Math.min(leftScore, rightScore), scale);
  }

  /** A third record that matches both records supports the pair. One that matches only one of them opposes it. */
  private writeTriangles(pair: number): void {
    const { writer, neighbourProbabilities } = this;
    const { graph, probability, probabilitySums } = this.context;
    const left = this.compared.pairs.left[pair];
    const right = this.compared.pairs.right[pair];
    this.selectRecord(left);
    let bestPath = 0,
      pathSum = 0,
      worstConflict = 0,
      conflictSum = 0;
    for (let entry = graph.start[right], end = this.getNeighbourEnd(right); entry < end; entry++) {
      const leftProbability = neighbourProbabilities[graph.neighbours[entry]];
      if (leftProbability < 0) continue;
      const rightProbability = probability[graph.pairs[entry]];
      const path = Math.min(leftProbability, rightProbability);
      const conflict = Math.abs(leftProbability - rightProbability);
      bestPath = Math.max(bestPath, path);
      pathSum += path;
      worstConflict = Math.max(worstConflict, conflict);
      conflictSum += conflict;
    }
    const otherSum = Math.min(probabilitySums[left], probabilitySums[right], MAX_NEIGHBOUR_COUNT) - probability[pair];
    writer.write(bestPath);
    writer.writeMagnitude(pathSum, 2);
    writer.write(pathSum / (Math.max(0, otherSum) + 0.5));
    writer.write(worstConflict);
    writer.write(conflictSum / (conflictSum + pathSum + 0.5));
  }

  /** Describes the other pairs between the clusters of the two records, or inside their common cluster. */
  private writeClusterFeatures(pair: number): void {
    const { writer } = this;
    const { clusters, clusterEvidence: evidence, probability } = this.context;
    const left = this.compared.pairs.left[pair];
    const right = this.compared.pairs.right[pair];
    const leftSize = getGroupSize(clusters, left);
    const rightSize = getGroupSize(clusters, right);
    const isSame = clusters.groupIndexes[left] === clusters.groupIndexes[right];
    const group = evidence.groupIndexes[pair];
    const pairCount = evidence.pairCounts[group];
    writer.writeMagnitudeRange(leftSize - 1, rightSize - 1, 4);
    writer.write(Number(isSame));
    writer.writeMagnitude(pairCount - 1, 4);
    writer.write(pairCount / (isSame ? (leftSize * (leftSize - 1)) / 2 : leftSize * rightSize));
    writer.write((evidence.probabilitySums[group] - probability[pair] / 2) / (pairCount - 1 / 2));
    writer.write(evidence.maxProbabilities[group]);
    writer.writeSigned(evidence.logRatioSums[group] / pairCount, 10);
    writer.writeSigned(evidence.maxLogRatios[group], 10);
    writer.write(evidence.maxSimilarities[group]);
    writer.write(evidence.opposedCounts[group] / (pairCount + 1));
  }

  /** Returns 0.5 for a record with as many values as the mean. */
  private getCellFraction(record: number): number {
    const { cellStart, recordCount } = this.compared.tables.left;
    return ((cellStart[record + 1] - cellStart[record]) * recordCount) / (2 * cellStart[recordCount] + 1);
  }

  private selectRecord(record: number): void {
    const { neighbourProbabilities, currentRecord } = this;
    if (record === currentRecord) return;
    const { graph, probability } = this.context;
    if (currentRecord >= 0) {
      for (let entry = graph.start[currentRecord], end = this.getNeighbourEnd(currentRecord); entry < end; entry++)
        neighbourProbabilities[graph.neighbours[entry]] = -1;
    }
    for (let entry = graph.start[record], end = this.getNeighbourEnd(record); entry < end; entry++)
      neighbourProbabilities[graph.neighbours[entry]] = probability[graph.pairs[entry]];
    this.currentRecord = record;
  }

  private getNeighbourEnd(record: number): number {
    const { start } = this.context.graph;
    return Math.min(start[record + 1], start[record] + MAX_NEIGHBOUR_COUNT);
  }
}
