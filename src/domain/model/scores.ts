/** A run's pairs as columns, in rank order. Lists, filters and rescoring read these instead of the PCG's nodes. */
export interface Scores {
  readonly leftId: Int32Array;
  readonly rightId: Int32Array;
  readonly probability: Float64Array;
  /** The estimated influence of a decision on this pair on other pairs, for active learning. */
  readonly reach: Float64Array;
  /** An index into `ORIGINS`. */
  readonly origin: Uint8Array;
  /** 1 if the run accepted the pair as a match, otherwise 0. */
  readonly match: Uint8Array;
}

/** Returns a view of the first `count` rows. */
export function takeRows({ leftId, rightId, probability, reach, origin, match }: Scores, count: number): Scores {
  return {
    leftId: leftId.subarray(0, count),
    rightId: rightId.subarray(0, count),
    probability: probability.subarray(0, count),
    reach: reach.subarray(0, count),
    origin: origin.subarray(0, count),
    match: match.subarray(0, count),
  };
}
