import { getOtherSide, type Side } from '../../graph/model/side.js';
import type { ComparedPairs } from './compared-pairs.js';
import { estimateDecoyRates, type Signal } from './distributions.js';
import { RecordOverlap } from './record-overlap.js';
import { findTopPairs, sumByRecord, type TopPairs } from './record-pairs.js';
import { LOG_RATIO_SIGNAL, SIMILARITY_SIGNAL } from './signals.js';

/** The competition among the pairs of each record of one source. */
export interface SideContext {
  readonly byLogOdds: TopPairs;
  readonly bySimilarity: TopPairs;
  readonly byLogRatio: TopPairs;
  /** By record. */
  readonly probabilitySums: Float32Array;
  /** See `estimateDecoyRates`. */
  readonly similarityDecoyRates: Float32Array;
  readonly logRatioDecoyRates: Float32Array;
  /** The fraction of the records that have a match. */
  readonly matchRate: number;
  /** The fractions of those that have a second match, and whose two best candidates are duplicates of each other. */
  readonly multipleMatchRate: number;
  readonly duplicateRate: number;
}

interface PreviousScores extends Pick<SideContext, 'byLogOdds'> {
  /** By pair. */
  readonly probability: Float32Array;
  readonly logRatio: Float32Array;
  readonly signals: readonly Signal[];
}

/** A record whose best pair is less probable is not sampled for `duplicateRate`. */
const MIN_SAMPLED_PROBABILITY = 0.05;
const MAX_DUPLICATE_SAMPLE_SIZE = 2000;
const MIN_DUPLICATE_SIMILARITY = 0.75;
/** The rates of a side on which a user allows several matches are at least this. */
const DECLARED_MULTIPLE_MATCH_RATE = 0.3;

/** @param isUnique Whether a user has limited the records of `side` to one match each. Undefined if not stated. */
export function buildSideContext(
  compared: ComparedPairs,
  side: Side,
  { byLogOdds, probability, logRatio, signals }: PreviousScores,
  isUnique: boolean | undefined,
): SideContext {
  const bySimilarity = findTopPairs(compared.pairs, side, compared.similarity);
  const byLogRatio = findTopPairs(compared.pairs, side, logRatio);
  return {
    byLogOdds,
    bySimilarity,
    byLogRatio,
    probabilitySums: sumByRecord(compared.pairs, side, probability),
    similarityDecoyRates: estimateDecoyRates(signals[SIMILARITY_SIGNAL], bySimilarity),
    logRatioDecoyRates: estimateDecoyRates(signals[LOG_RATIO_SIGNAL], byLogRatio),
    ...estimateMatchRates(compared, getOtherSide(side), byLogOdds, probability, isUnique),
  };
}

function estimateMatchRates(
  { tables, pairs }: ComparedPairs,
  otherSide: Side,
  { best, second }: TopPairs,
  probability: Float32Array,
  isUnique: boolean | undefined,
): Pick<SideContext, 'matchRate' | 'multipleMatchRate' | 'duplicateRate'> {
  const overlap = new RecordOverlap(tables);
  const others = pairs[otherSide];
  let [matchWeight, secondWeight, sampleWeight, duplicateWeight] = [0, 0, 0, 0];
  for (let record = 0, sampleSize = 0; record < best.length; record++) {
    if (best[record] < 0) continue;
    const p = probability[best[record]];
    matchWeight += p;
    if (second[record] >= 0) secondWeight += probability[second[record]] ** 2;
    if (p < MIN_SAMPLED_PROBABILITY || sampleSize++ >= MAX_DUPLICATE_SAMPLE_SIZE) continue;
    sampleWeight += p;
    if (second[record] < 0) continue;
    const { similarity } = overlap.compareRecords(otherSide, others[best[record]], others[second[record]]);
    if (similarity >= MIN_DUPLICATE_SIMILARITY) duplicateWeight += p;
  }
  const applyDeclaration = (rate: number): number =>
    isUnique === undefined ? rate : isUnique ? 0 : Math.max(rate, DECLARED_MULTIPLE_MATCH_RATE);
  return {
    matchRate: matchWeight / (best.length + 1),
    multipleMatchRate: applyDeclaration(secondWeight / (matchWeight + 1)),
    duplicateRate: applyDeclaration(duplicateWeight / (sampleWeight + 1)),
  };
}
