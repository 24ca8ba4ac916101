import type { DeviceName } from '../compute/devices/device.js';
import type { KnowledgeGraph } from '../graph/model/knowledge-graph.js';
import type { IterationReport } from './methods/method.js';
import { findPairIndex, type RankedCandidates } from './pairs/pair-table.js';

/** A match of the current round. A later round may withdraw it. */
export interface ProvisionalPair {
  readonly left: string;
  readonly right: string;
  readonly probability: number;
}

export interface Progress {
  readonly device: DeviceName;
  readonly round: number;
  readonly rounds: number;
  /** Null in a round that did not train. */
  readonly loss: number | null;
  /** The number of pairs that this round scored. */
  readonly candidates: number;
  /**
   * The fraction of the held-out seeds that are candidates. Null for soft-pcg, which generates candidates
   * incrementally.
   */
  readonly candidateRecall: number | null;
  /** The number of matches so far, excluding known links. */
  readonly matches: number;
  readonly secondsLeft: number;
  /** The matches that the previous round did not have. */
  readonly aligned: readonly ProvisionalPair[];
  /** The matches of the previous round that this round does not have, with their previous probability. */
  readonly withdrawn: readonly ProvisionalPair[];
}

/** Returns a function that reports each iteration of a method, with its changes since the previous one. */
export function createProgressTracker(
  left: KnowledgeGraph,
  right: KnowledgeGraph,
): (iteration: IterationReport, matches: RankedCandidates) => Progress {
  let previous: RankedCandidates | undefined;
  let previousTime = performance.now();
  const findMatchesNotIn = (other: RankedCandidates | undefined, matches: RankedCandidates): ProvisionalPair[] => {
    const pairs: ProvisionalPair[] = [];
    left.entities.forEach((leftId, leftIndex) => {
      for (let pair = matches.start[leftIndex]; pair < matches.start[leftIndex + 1]; pair++) {
        const rightIndex = matches.right[pair];
        if (other && findPairIndex(other, leftIndex, rightIndex) >= 0) continue;
        pairs.push({ left: leftId, right: right.entities[rightIndex], probability: matches.probability[pair] });
      }
    });
    return pairs;
  };
  return ({ device, round, rounds, loss, candidates, candidateRecall = null }, current) => {
    const now = performance.now();
    const progress = {
      device,
      round,
      rounds,
      loss,
      candidates,
      candidateRecall,
      matches: current.right.length,
      secondsLeft: ((rounds - round) * (now - previousTime)) / 1000,
      aligned: findMatchesNotIn(previous, current),
      withdrawn: previous ? findMatchesNotIn(current, previous) : [],
    };
    [previous, previousTime] = [current, now];
    return progress;
  };
}
