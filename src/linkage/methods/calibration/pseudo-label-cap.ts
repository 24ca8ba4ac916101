import { getOrCreate } from '../../../common/memoize.js';
import { type EntityPair, findPairIndex, type RankedCandidates } from '../../pairs/pair-table.js';

/** The state of a `PseudoLabelCap`, under the keys that checkpoints store. */
export interface PseudoLabelCapCheckpoint {
  readonly doubts: Map<number, Map<number, number>>;
  readonly absentShare: number;
  readonly weight: number;
}

/** A pseudo-count that is added to both the observed and the expected number of errors. */
const PRIOR_ERROR_COUNT = 2;
/** From this unmatched rate up, the held-out seeds are uninformative, because they all have a match. */
const MAX_INFORMATIVE_UNMATCHED_RATE = 0.4;

/**
 * Caps the probability of pseudo-labelled pairs. Training on a pair raises its score whether or not it is correct, so
 * later scores are not evidence. The pair keeps the uncertainty 1 − p that it had when it was first pseudo-labelled,
 * scaled by the ratio of observed to expected errors among the held-out seeds.
 */
export class PseudoLabelCap {
  /** By left and right entity index. */
  private uncertainties = new Map<number, Map<number, number>>();
  private maxUnmatchedRate = 0;
  private weight = 1;

  toCheckpoint(): PseudoLabelCapCheckpoint {
    return { doubts: this.uncertainties, absentShare: this.maxUnmatchedRate, weight: this.weight };
  }

  restoreCheckpoint({ doubts, absentShare, weight }: PseudoLabelCapCheckpoint): void {
    this.uncertainties = doubts;
    this.maxUnmatchedRate = absentShare;
    this.weight = weight;
  }

  /** Records the uncertainty in `candidates` of each of `pairs` that has not been pseudo-labelled before. */
  recordPseudoLabels(pairs: readonly EntityPair[], candidates: RankedCandidates): void {
    for (const [leftIndex, rightIndex] of pairs) {
      const row = getOrCreate(this.uncertainties, leftIndex, () => new Map<number, number>());
      if (row.has(rightIndex)) continue;
      row.set(rightIndex, 1 - candidates.probability[findPairIndex(candidates, leftIndex, rightIndex)]);
    }
  }

  /**
   * @param best The most probable candidate of each left entity.
   * @param unmatchedRate The current estimate. Pseudo-labelling biases it downwards, so the maximum so far is used.
   */
  updateWeight(heldOut: readonly EntityPair[], best: Int32Array, unmatchedRate: number): void {
    let [expectedErrorCount, errorCount] = [PRIOR_ERROR_COUNT, PRIOR_ERROR_COUNT];
    for (const [leftIndex, rightIndex] of heldOut) {
      const uncertainty = this.uncertainties.get(leftIndex)?.get(best[leftIndex]);
      if (uncertainty === undefined) continue;
      expectedErrorCount += uncertainty;
      errorCount += Number(best[leftIndex] !== rightIndex);
    }
    this.maxUnmatchedRate = Math.max(this.maxUnmatchedRate, unmatchedRate);
    const priorWeight = Math.min(1, this.maxUnmatchedRate / MAX_INFORMATIVE_UNMATCHED_RATE);
    this.weight = priorWeight + (1 - priorWeight) * Math.min(1, errorCount / expectedErrorCount);
  }

  getMaxProbability(leftIndex: number, rightIndex: number): number {
    return 1 - this.weight * (this.uncertainties.get(leftIndex)?.get(rightIndex) ?? 0);
  }
}
