export const HIDDEN_UNITS = 24;

/** One hidden layer with a linear skip connection. Features are magnitudes: the input for x is ln(1 + x) − centre. */
export interface ScorerNetwork {
  /** The number of features, a multiple of 4. */
  readonly width: number;
  readonly centre: Float32Array;
  readonly weights: Float32Array;
}

/** The offset of each parameter in `weights`. `hidden` is [width, HIDDEN_UNITS], in row-major order. */
export interface WeightLayout {
  readonly hidden: number;
  readonly hiddenBias: number;
  readonly output: number;
  readonly skip: number;
  readonly bias: number;
  readonly length: number;
}

export function getWeightLayout(width: number): WeightLayout {
  const hiddenBias = width * HIDDEN_UNITS;
  const output = hiddenBias + HIDDEN_UNITS;
  const skip = output + HIDDEN_UNITS;
  return { hidden: 0, hiddenBias, output, skip, bias: skip + width, length: skip + width + 1 };
}

/** Candidate lists for a listwise loss. Each list also has a "no match" class with logit 0. */
export interface TrainingLists {
  /** The capacity of each list, in candidates. */
  readonly stride: number;
  readonly sizes: Int32Array;
  /** [listCount, stride, width] */
  readonly features: Float32Array;
  /** [listCount, stride], added to the scores. */
  readonly offsets: Float32Array;
  /** The index of the true candidate in each list, or -1. */
  readonly targets: Int32Array;
  /** The weight with which each list also counts without its true candidate, as an example of "no match". */
  readonly unmatchedRate: number;
}
