import { type CandidatesByLeftId, getScore, type PairSet, type ProposedLink } from './proposed-links.js';

/** The top candidates whose probability is at least `from` and below `to`. The last bin includes 1. */
export interface ReliabilityBin {
  readonly from: number;
  readonly to: number;
  readonly count: number;
  readonly meanProbability: number;
  readonly shareCorrect: number;
}

export interface CalibrationMetrics {
  /** Expected calibration error: |meanProbability − shareCorrect|, averaged over the bins weighted by `count`. */
  readonly ece: number;
  /** The bins that are not empty. */
  readonly reliability: readonly ReliabilityBin[];
}

interface Prediction {
  readonly probability: number;
  readonly accuracy: number;
}

const BIN_COUNT = 10;
/** Without this cutoff, the many entities that clearly have no match would dilute the errors of the others. */
const MIN_PROBABILITY = 0.1;

/** Evaluates the top candidate of each left entity. Returns null if none has a probability of at least 0.1. */
export function computeCalibrationMetrics(
  candidates: CandidatesByLeftId,
  gold: PairSet,
  incompleteGold: boolean,
): CalibrationMetrics | null {
  const bins = Array.from({ length: BIN_COUNT }, (): Prediction[] => []);
  for (const [left, row] of candidates) {
    // Also counting links whose right entity is in `gold` would add only false pairs, and bias the accuracy downwards.
    if (incompleteGold && !gold.hasLeft(left)) continue;
    const prediction = getTopPrediction(row, gold);
    if (prediction.probability < MIN_PROBABILITY) continue;
    bins[Math.min(BIN_COUNT - 1, Math.floor(prediction.probability * BIN_COUNT))].push(prediction);
  }
  const reliability = bins.flatMap((predictions, bin) =>
    predictions.length > 0 ? summarizeBin(predictions, bin) : [],
  );
  if (reliability.length === 0) return null;
  const weightedErrors = reliability.map((bin) => bin.count * Math.abs(bin.meanProbability - bin.shareCorrect));
  return { ece: sum(weightedErrors) / sum(reliability.map(({ count }) => count)), reliability };
}

/** If several candidates tie for the top, the accuracy is that of a random choice among them. */
function getTopPrediction(row: readonly ProposedLink[], gold: PairSet): Prediction {
  const linksWithProbability = row.filter((link) => link.probability !== undefined);
  const probability = linksWithProbability.reduce((max, link) => Math.max(max, getScore(link)), 0);
  const topLinks = linksWithProbability.filter((link) => link.probability === probability);
  const correctCount = topLinks.filter(({ left, right }) => gold.has(left, right)).length;
  return { probability, accuracy: correctCount / Math.max(1, topLinks.length) };
}

function summarizeBin(predictions: readonly Prediction[], bin: number): ReliabilityBin {
  return {
    from: bin / BIN_COUNT,
    to: (bin + 1) / BIN_COUNT,
    count: predictions.length,
    meanProbability: sum(predictions.map(({ probability }) => probability)) / predictions.length,
    shareCorrect: sum(predictions.map(({ accuracy }) => accuracy)) / predictions.length,
  };
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
