import { filterIndexes } from '../../../../graph/collections/typed-arrays.js';
import { ReverseBlocker } from '../../../blocking/reverse-blocker.js';
import {
  type EntityPair,
  findPairIndex,
  type MatchProbabilities,
  type RankedCandidates,
} from '../../../pairs/pair-table.js';
import { isPairAllowed } from '../../../task/rules.js';
import type { PreviousRun } from '../../method.js';
import type { DirtyRowTracker } from '../dirty-row-tracker.js';
import type { IncrementalState } from './incremental-state.js';

/** A changed right entity makes a row dirty if it had or may get this probability there, or the row's best if lower. */
const RELEVANT_PROBABILITY = 0.01;
/** A right entity whose probability of having a match is below this is still available to other rows. */
const MAX_AVAILABLE_PROBABILITY = 0.9;
/** A right entity that loses more than this probability is treated as changed. */
const MIN_FREED_PROBABILITY = 0.5;
/** If labels have changed a pair's probability by more than this, the rows of its neighbours are dirty. */
const MIN_PROPAGATED_DELTA = 0.15;

/**
 * Marks the rows that changed entities and labels affect directly. `DirtyRowTracker` then adds the rows whose
 * neighbours' probabilities change.
 */
export class ChangePropagator {
  private readonly reverseBlocker = new ReverseBlocker();
  /** By right entity: 1 if the rows that may match it have been searched for. That is done at most once. */
  private readonly wasSearched: Uint8Array;

  constructor(
    private readonly changed: PreviousRun['changed'],
    private readonly incremental: IncrementalState,
    private readonly dirtyRows: DirtyRowTracker,
  ) {
    this.wasSearched = new Uint8Array(changed.right.length);
  }

  /** Call before the first iteration. */
  async markInitialRows(): Promise<void> {
    const { changed, dirtyRows } = this;
    const { input, anchors, pcg } = this.incremental.state;
    const { neighbourStart, neighbours } = input.graphs.left;
    const { previous } = this.incremental.rows;
    const improbablePairs: EntityPair[] = [];
    for (let row = 0; row < changed.left.length; row++) {
      if (changed.left[row]) dirtyRows.markDirty(row);
      for (let pair = previous.start[row]; pair < previous.start[row + 1] && !changed.left[row]; pair++) {
        const rightEntity = previous.right[pair];
        if (!changed.right[rightEntity] && !anchors.isRightAnchored[rightEntity]) continue;
        if (previous.probability[pair] >= this.getRelevanceThreshold(row)) dirtyRows.markDirty(row);
        else if (this.isAvailable(rightEntity)) improbablePairs.push([row, rightEntity]);
      }
      // The previous probabilities of an out-of-scope entity are not stored.
      const affectsNeighbours = input.rules.isLeftOutOfScope[row]
        ? changed.left[row]
        : hasProbabilityDropped(previous, pcg.probabilities, row) ||
          hasProbabilityDropped(pcg.probabilities, previous, row);
      if (!affectsNeighbours) continue;
      for (let link = neighbourStart[row]; link < neighbourStart[row + 1]; link++)
        dirtyRows.markDirty(neighbours[link]);
    }
    await this.markCandidateRows((rightEntity) => changed.right[rightEntity] === 1, improbablePairs);
  }

  /** Call after each iteration. */
  async markAffectedRows(): Promise<void> {
    const { rows, state } = this.incremental;
    for (let row = 0; row < rows.isReused.length; row++)
      if (rows.isReused[row] && rows.isRowStale(row, state.anchors)) this.dirtyRows.markDirty(row);
    const isFreed = (rightEntity: number): boolean =>
      rows.previousProbabilitySum[rightEntity] - rows.rescoredProbabilitySum[rightEntity] > MIN_FREED_PROBABILITY;
    await this.markCandidateRows((rightEntity) => this.changed.right[rightEntity] === 1 || isFreed(rightEntity), []);
  }

  /**
   * Finds candidate pairs of the affected right entities, scores them and `extraPairs`, and marks the relevant rows.
   */
  private async markCandidateRows(
    isAffected: (rightEntity: number) => boolean,
    extraPairs: readonly EntityPair[],
  ): Promise<void> {
    const { wasSearched, dirtyRows } = this;
    const { rows, state } = this.incremental;
    const rightEntities = filterIndexes(
      wasSearched.length,
      (rightEntity) => !wasSearched[rightEntity] && isAffected(rightEntity) && this.isAvailable(rightEntity),
    );
    for (const rightEntity of rightEntities) wasSearched[rightEntity] = 1;
    const pairs = [...this.reverseBlocker.findCandidatePairs(rightEntities, state), ...extraPairs].filter(
      ([row, rightEntity]) => rows.isReused[row] && isPairAllowed(state.input.rules, row, rightEntity),
    );
    const logOdds = await this.incremental.scorePairs(pairs);
    const bestPairByUnlistedEntity = new Map<number, number>();
    pairs.forEach(([row, rightEntity], pair) => {
      if (Math.exp(logOdds[pair]) * rows.unmatchedProbability[row] > this.getRelevanceThreshold(row))
        dirtyRows.markDirty(row);
      if (
        rows.isRightUnlisted[rightEntity] &&
        logOdds[pair] >= logOdds[bestPairByUnlistedEntity.get(rightEntity) ?? pair]
      )
        bestPairByUnlistedEntity.set(rightEntity, pair);
    });
    // Every new right entity gets a candidate, however improbable.
    for (const pair of bestPairByUnlistedEntity.values()) dirtyRows.markDirty(pairs[pair][0]);
  }

  private getRelevanceThreshold(row: number): number {
    const { start, probability } = this.incremental.rows.previous;
    let bestProbability = 0;
    for (let pair = start[row]; pair < start[row + 1]; pair++)
      bestProbability = Math.max(bestProbability, probability[pair]);
    return Math.min(RELEVANT_PROBABILITY, bestProbability);
  }

  private isAvailable(rightEntity: number): boolean {
    const { rows, state } = this.incremental;
    if (state.anchors.isRightAnchored[rightEntity]) return false;
    return (
      !rows.isRightUnique || state.pcg.neighbourhoods.right.matchProbability[rightEntity] < MAX_AVAILABLE_PROBABILITY
    );
  }
}

/** Whether a pair of `row` is more than `MIN_PROPAGATED_DELTA` less probable in `after` than in `before`. */
function hasProbabilityDropped(
  before: MatchProbabilities | RankedCandidates,
  after: MatchProbabilities | RankedCandidates,
  row: number,
): boolean {
  for (let pair = before.start[row]; pair < before.start[row + 1]; pair++) {
    if (before.probability[pair] <= MIN_PROPAGATED_DELTA) continue;
    const laterPair = findPairIndex(after, row, before.right[pair]);
    if (laterPair < 0 || before.probability[pair] - after.probability[laterPair] > MIN_PROPAGATED_DELTA) return true;
  }
  return false;
}
