import type { NamedTokenIndex } from '../blocking/tokenizers.js';
import type { PairBatch } from '../pairs/pair-batch.js';
import type { PcgState } from '../pcg/pcg-state.js';
import type { SchemaAlignment, SchemaAlignmentInput } from './schema-alignment.js';
import type { EntityTermSets } from './term-cooccurrence.js';
import type { Terminologies } from './terminology/terminology.js';

/** One input of the scorer. Its value is a non-negative magnitude, scaled so that a typical one is near 1. */
export interface FeatureDefinition {
  /** Saved models refer to the feature by this name, so changing it invalidates them. */
  readonly name: string;
  readonly description: string;
  /** Its linear weight on ln(1 + value) before any training. Default: 0. */
  readonly priorWeight?: number;
}

/** The features of a `PairBatch`, in row-major order: feature `f` of pair `p` is `values[p * stride + f]`. */
export interface FeatureMatrix {
  readonly values: Float32Array;
  readonly stride: number;
  pairCount: number;
}

/**
 * The feature extraction stage. An instance belongs to one thread and one iteration. To add a feature, see
 * `feature-registry.ts`.
 */
export interface FeatureExtractor {
  /** Writes the features of each pair of `pairBatch` to the matrix row with the same index, from column 0. */
  extractFeatures(pairBatch: PairBatch, featureMatrix: FeatureMatrix): void;
}

/** The data for features that is constant during a run. It determines which features the run has. */
export interface FeatureInput extends SchemaAlignmentInput {
  /** Whether both graphs have edges. */
  readonly hasStructure: boolean;
  readonly tokenIndexes: readonly NamedTokenIndex[];
  /** The numbers in the names, if both graphs have edges and such numbers. */
  readonly nameNumbers?: EntityTermSets;
  /** Set if both graphs are ontologies or thesauri. Their scorer has its own features, and is not trained. */
  readonly terminologies?: Terminologies;
}

/**
 * All that an extractor may read. It is sent to worker threads, so it is plain data, with large arrays in shared
 * memory.
 */
export interface FeatureContext {
  readonly input: FeatureInput;
  readonly pcg: PcgState;
  readonly schemaAlignment: SchemaAlignment;
}

/** Features that are computed together. */
export interface FeatureGroup {
  /** Returns the features in the order of their columns, or none if the group does not apply to `input`. */
  listFeatures(input: FeatureInput): readonly FeatureDefinition[];
  /** Called only if the group has features. The extractor's columns are zero when it is called. */
  createExtractor(context: FeatureContext): FeatureExtractor | undefined;
}

/**
 * Base class for an extractor that prepares each left entity once, and then compares it with each of its candidates.
 */
export abstract class RowFeatureExtractor implements FeatureExtractor {
  extractFeatures({ rowCount, leftEntities, start, right }: PairBatch, { values, stride }: FeatureMatrix): void {
    for (let row = 0; row < rowCount; row++) {
      if (start[row] === start[row + 1]) continue;
      this.setLeftEntity(leftEntities[row]);
      for (let pair = start[row]; pair < start[row + 1]; pair++) this.writeFeatures(right[pair], values, pair * stride);
    }
  }

  protected abstract setLeftEntity(leftEntity: number): void;

  /** Writes the features of the current left entity and `rightEntity` to `values`, starting at `offset`. */
  protected abstract writeFeatures(rightEntity: number, values: Float32Array, offset: number): void;
}
