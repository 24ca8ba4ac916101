import { compareGraphs, type GraphChanges } from '../graph/changes.js';
import type { KnowledgeGraph } from '../graph/model/knowledge-graph.js';
import type { Alignment } from './alignment.js';
import type { ScoredPair } from './assignment/ranking.js';
import type { PreviousRun } from './methods/method.js';
import type { ModelState } from './scoring/model-state.js';

type PreviousPairs = Record<keyof PreviousRun['pairs'], ArrayLike<number>>;
export type SourceChanges = Pick<GraphChanges, 'newIndexes' | 'changed'>;

/** Losing a candidate with a lower probability does not mark an entity as changed. */
const MIN_SIGNIFICANT_PROBABILITY = 0.001;

/**
 * Converts the `pairs` of a run to the entity indexes of later graph versions. An entity whose candidate was deleted is
 * also marked as changed.
 */
export function remapPreviousRun(
  state: ModelState | undefined,
  pairs: PreviousPairs,
  left: SourceChanges,
  right: SourceChanges,
): PreviousRun {
  const changed = { left: left.changed.slice(), right: right.changed.slice() };
  const [leftIndexes, rightIndexes, probabilities]: number[][] = [[], [], []];
  for (let pairIndex = 0; pairIndex < pairs.left.length; pairIndex++) {
    const leftIndex = left.newIndexes[pairs.left[pairIndex]];
    const rightIndex = right.newIndexes[pairs.right[pairIndex]];
    if (leftIndex >= 0 && rightIndex >= 0) {
      leftIndexes.push(leftIndex);
      rightIndexes.push(rightIndex);
      probabilities.push(pairs.probability[pairIndex]);
    } else if (pairs.probability[pairIndex] >= MIN_SIGNIFICANT_PROBABILITY) {
      if (leftIndex >= 0) changed.left[leftIndex] = 1;
      if (rightIndex >= 0) changed.right[rightIndex] = 1;
    }
  }
  const remappedPairs = {
    left: new Int32Array(leftIndexes),
    right: new Int32Array(rightIndexes),
    probability: new Float64Array(probabilities),
  };
  return { state, pairs: remappedPairs, changed };
}

/**
 * Converts an in-memory alignment to the input of an incremental run on `left` and `right`.
 * @param rows The pairs to keep. Default: all candidates.
 */
export function remapPreviousAlignment(
  previous: Alignment,
  left: KnowledgeGraph,
  right: KnowledgeGraph,
  rows: Iterable<readonly ScoredPair[]> = previous.ranking.iterateRows(Infinity),
): PreviousRun {
  const pairs: Record<keyof PreviousPairs, number[]> = { left: [], right: [], probability: [] };
  for (const row of rows) {
    for (const { leftIndex, rightIndex, probability } of row) {
      pairs.left.push(leftIndex);
      pairs.right.push(rightIndex);
      pairs.probability.push(probability);
    }
  }
  return remapPreviousRun(
    previous.state,
    pairs,
    compareGraphs(previous.left, left),
    compareGraphs(previous.right, right),
  );
}
