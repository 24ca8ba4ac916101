import type { NamedTokenIndex } from '../blocking/tokenizers.js';
import { TermOverlap } from '../indexes/token-index.js';
import { type FeatureDefinition, type FeatureGroup, RowFeatureExtractor } from './feature-extractor.js';

const SUMMARY_DEFINITIONS: readonly FeatureDefinition[] = [
  { name: 'textSimilarity', description: 'Mean cosine over the token indexes in which both entities have terms' },
  { name: 'textCloseness', priorWeight: 5.5, description: 'A convex function of textSimilarity' },
];

/** Repeated for each token index. The indexes are highly correlated, so they share these prior weights equally. */
const PER_INDEX_DEFINITIONS: readonly Required<FeatureDefinition>[] = [
  { name: 'cosine', priorWeight: -1, description: 'Cosine of the IDF-weighted term sets' },
  { name: 'shared', priorWeight: 1.2, description: 'Weight of the shared terms' },
  { name: 'leftOnly', priorWeight: -0.4, description: 'Weight of the terms that only the left entity has' },
  { name: 'rightOnly', priorWeight: -0.4, description: 'Weight of the terms that only the right entity has' },
];

/** The overlap of two entities' terms, under each tokenizer of `blocking/tokenizers.ts`. */
export const TEXT_FEATURES: FeatureGroup = {
  listFeatures({ tokenIndexes }) {
    if (tokenIndexes.length === 0) return [];
    const perIndexFeatures = tokenIndexes.flatMap((tokenIndex) =>
      PER_INDEX_DEFINITIONS.map(({ name, priorWeight, description }) => ({
        name: `${tokenIndex.name}.${name}`,
        priorWeight: priorWeight / tokenIndexes.length,
        description,
      })),
    );
    return [...SUMMARY_DEFINITIONS, ...perIndexFeatures];
  },
  createExtractor: ({ input }) => new TextFeatureExtractor(input.tokenIndexes),
};

class TextFeatureExtractor extends RowFeatureExtractor {
  private readonly overlaps: readonly TermOverlap[];
  private leftEntity = 0;

  constructor(tokenIndexes: readonly NamedTokenIndex[]) {
    super();
    this.overlaps = tokenIndexes.map((tokenIndex) => new TermOverlap(tokenIndex));
  }

  protected setLeftEntity(leftEntity: number): void {
    this.leftEntity = leftEntity;
    for (const overlap of this.overlaps) overlap.setLeftEntity(leftEntity);
  }

  protected writeFeatures(rightEntity: number, values: Float32Array, offset: number): void {
    let cell = offset + SUMMARY_DEFINITIONS.length;
    let cosineSum = 0;
    let comparedCount = 0;
    for (const overlap of this.overlaps) {
      const leftWeight = overlap.tokenIndex.left.totalWeight[this.leftEntity];
      const rightWeight = overlap.tokenIndex.right.totalWeight[rightEntity];
      const sharedWeight = overlap.computeSharedWeight(rightEntity);
      const cosine = sharedWeight > 0 ? sharedWeight / Math.sqrt(leftWeight * rightWeight) : 0;
      cosineSum += cosine;
      if (leftWeight > 0 && rightWeight > 0) comparedCount++;
      values[cell++] = 6 * cosine;
      values[cell++] = sharedWeight / 30;
      values[cell++] = Math.max(0, leftWeight - sharedWeight) / 30;
      values[cell++] = Math.max(0, rightWeight - sharedWeight) / 30;
    }
    const similarity = Math.min(1, cosineSum / Math.max(1, comparedCount));
    values[offset] = similarity;
    values[offset + 1] = 6 * similarity * similarity + 2 * similarity;
  }
}
