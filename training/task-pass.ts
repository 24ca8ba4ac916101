import type { Mlp } from '../src/compute/models/mlp/network.js';
import type { PairFeatureSource } from '../src/linkage/records/scoring-pass.js';

/** The candidate pairs of a training task before one pass of a scorer. */
export interface TaskPass {
  /** Related sets share a family, so that they can be held out together. */
  readonly family: string;
  /** `<set>/<augmentation>`. */
  readonly name: string;
  /** That of its smallest table. */
  readonly recordCount: number;
  /** By pair: 1 for a match, 0 for a non-match, and `UNJUDGED` if the task's labels do not tell. */
  readonly labels: Int8Array;
  /** By pair: its score from the previous pass. */
  readonly probability: Float32Array;
  readonly activePairs: Int32Array;
  createExtractor(bytes: Uint8ClampedArray): PairFeatureSource;
  /** Scores the pairs with `network`, and returns the next pass. */
  advance(network: Mlp): Promise<TaskPass>;
}

export const UNJUDGED = -1;
