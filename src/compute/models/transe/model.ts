import type { Vectors } from '../../../graph/model/vectors.js';
import type { TriplePart } from '../../../graph/triple-set.js';

/** Weighted constraints head + relation ≈ tail, as row indexes of the table. A path r₁ + r₂ ≈ r has the same form. */
export type Samples = Readonly<Record<TriplePart, Int32Array>> & { readonly weight: Float32Array };

export interface TransEModel {
  /** [entityCount + relationCount, width]. The width is a multiple of 4. */
  readonly table: Vectors;
  readonly batches: readonly Samples[];
  readonly margin: number;
}

export interface RowRange {
  readonly start: number;
  readonly size: number;
}

/**
 * A pass over one batch. The negative of sample i has row (i + offset) modulo size of `negativeRows` as its
 * `corruptedPart`.
 */
export interface GradientStep {
  readonly batch: number;
  readonly corruptedPart: TriplePart;
  readonly negativeRows: RowRange;
  readonly offset: number;
}

export interface Epoch {
  readonly steps: readonly GradientStep[];
  readonly learningRate: number;
}

export interface TransETrainer {
  /** After each epoch, vectors are clipped to an L2 norm of 1. Returns the summed loss of the last epoch. */
  train(epochs: readonly Epoch[]): Promise<number>;
  readTable(): Promise<Float32Array>;
  writeTable(values: Float32Array): Promise<void>;
  dispose(): Promise<void>;
}

/**
 * By corrupted part: ‖h + r − t‖ as ‖base + sign · shift − part‖, so that a sample and its negative share most of the
 * work.
 */
export const ENERGY_TERMS: Readonly<Record<TriplePart, { base: TriplePart; sign: 1 | -1; shift: TriplePart }>> = {
  tail: { base: 'head', sign: 1, shift: 'relation' },
  head: { base: 'tail', sign: -1, shift: 'relation' },
  relation: { base: 'tail', sign: -1, shift: 'head' },
};
