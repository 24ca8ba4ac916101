import type { Adjacency } from '../../../graph/adjacency.js';
import type { BestCandidates } from '../../assignment/assignment-result.js';
import { findPairIndex, type MatchProbabilities } from '../../pairs/pair-table.js';
import type { Anchors } from '../../task/anchors.js';
import type { IterationState } from './iteration-state.js';

/** A row is dirty once its accumulated delta exceeds this. */
const DIRTY_THRESHOLD = 0.03;
/** The sensitivity of a certain row to changes in its neighbourhood. An uncertain row has up to 1 more. */
const MIN_SENSITIVITY = 0.03;
/** Times p(1 − p), the delta that a row gains in each iteration, because the scorer and competing rows change. */
const UNCERTAINTY_WEIGHT = 0.2;

interface Snapshot {
  readonly anchors: Anchors;
  readonly probabilities: MatchProbabilities;
}

/** The keys are stored in checkpoints. */
export interface DirtyRowCheckpoint {
  /** The accumulated deltas. */
  readonly pressure: Float32Array;
  /** The previous snapshot. */
  readonly lastView?: { readonly anchors: Anchors; readonly beliefs: MatchProbabilities };
}

/** Selects the rows that an iteration rescores. The others keep their odds, and still take part in the assignment. */
export class DirtyRowTracker {
  /** By left entity, as of the last `update`. */
  readonly isDirty: Uint8Array;
  /** By left entity: an estimate of how much its row has changed since it was last scored. */
  private readonly accumulatedDelta: Float32Array;
  private readonly uncertaintyWeight: number;
  private previous: Snapshot | undefined;

  /** @param initialState Given in an incremental run. Its scorer is frozen, so uncertainty alone makes no row dirty. */
  constructor(
    private readonly leftGraph: Adjacency,
    initialState?: IterationState,
  ) {
    this.isDirty = new Uint8Array(leftGraph.entityCount);
    this.accumulatedDelta = new Float32Array(leftGraph.entityCount);
    this.uncertaintyWeight = initialState ? 0 : UNCERTAINTY_WEIGHT;
    this.previous = initialState && takeSnapshot(initialState);
  }

  /** Takes effect at the next `update`. */
  markDirty(leftEntity: number): void {
    this.accumulatedDelta[leftEntity] = Infinity;
  }

  /** Recomputes `isDirty` from the changes since the previous call. Without `assignment`, all rows are dirty. */
  update(state: IterationState, assignment?: BestCandidates): void {
    const { isDirty, accumulatedDelta } = this;
    const { neighbourStart, neighbours } = this.leftGraph;
    const { matchedCount } = state.pcg.neighbourhoods.left;
    const current = takeSnapshot(state);
    const previous = this.previous ?? current;
    const rowDeltas = computeRowDeltas(previous.probabilities, current.probabilities);
    this.previous = current;
    for (let row = 0; row < isDirty.length; row++) {
      let neighbourDelta = 0;
      for (let link = neighbourStart[row]; link < neighbourStart[row + 1]; link++)
        neighbourDelta += rowDeltas[neighbours[link]];
      const p = assignment ? assignment.bestProbability[row] : 0;
      const sensitivity = Math.sqrt(1 - p) + MIN_SENSITIVITY;
      accumulatedDelta[row] +=
        (neighbourDelta / (1 + matchedCount[row])) * sensitivity + this.uncertaintyWeight * p * (1 - p);
      const wasAnchored = previous.anchors.isLeftAnchored[row] === 1;
      isDirty[row] = Number(!assignment || wasAnchored || accumulatedDelta[row] > DIRTY_THRESHOLD);
      if (isDirty[row]) accumulatedDelta[row] = 0;
    }
  }

  saveCheckpoint(): DirtyRowCheckpoint {
    const { accumulatedDelta, previous } = this;
    return {
      pressure: accumulatedDelta,
      lastView: previous && { anchors: previous.anchors, beliefs: previous.probabilities },
    };
  }

  restoreCheckpoint({ pressure, lastView }: DirtyRowCheckpoint): void {
    this.accumulatedDelta.set(pressure);
    this.previous = lastView && { anchors: lastView.anchors, probabilities: lastView.beliefs };
  }
}

function takeSnapshot({ anchors, pcg }: IterationState): Snapshot {
  return { anchors, probabilities: pcg.probabilities };
}

/** Returns, by left entity, the L1 distance between its rows in the two tables. */
function computeRowDeltas(previous: MatchProbabilities, current: MatchProbabilities): Float32Array {
  const deltas = new Float32Array(current.start.length - 1);
  for (let row = 0; row < deltas.length; row++) {
    let delta = 0;
    for (let pair = previous.start[row]; pair < previous.start[row + 1]; pair++) delta += previous.probability[pair];
    for (let pair = current.start[row]; pair < current.start[row + 1]; pair++) {
      const previousPair = findPairIndex(previous, row, current.right[pair]);
      const previousProbability = previousPair < 0 ? 0 : previous.probability[previousPair];
      delta += Math.abs(current.probability[pair] - previousProbability) - previousProbability;
    }
    deltas[row] = delta;
  }
  return deltas;
}
