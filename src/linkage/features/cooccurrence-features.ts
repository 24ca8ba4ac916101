import { type FeatureDefinition, type FeatureGroup, RowFeatureExtractor } from './feature-extractor.js';
import type { EntityTermSets, TermCooccurrence } from './term-cooccurrence.js';

/** The affinity of a right term is its highest co-occurrence with a term of the left entity. */
const DEFINITIONS: readonly FeatureDefinition[] = [
  { name: 'rightFit', description: "Mean affinity of the right entity's terms" },
  { name: 'leftFit', description: 'Fraction of the terms predicted from the left entity that the right entity has' },
  { name: 'worstFit', priorWeight: 0.2, description: "Lowest affinity of the right entity's terms" },
  { name: 'cosine', priorWeight: 1, description: 'Cosine between the predicted and the actual right terms' },
];

/** Whether two entities are of the same kind, by their directed relations, attributes and classes. */
export const TRAIT_FEATURES: FeatureGroup = {
  listFeatures: ({ traits }) => (traits ? prefixDefinitions('traits') : []),
  createExtractor: ({ input, schemaAlignment }) =>
    input.traits && schemaAlignment.traits && new CooccurrenceFeatureExtractor(input.traits, schemaAlignment.traits),
};

/** Whether two names in different languages translate each other, by the word pairs of probable matches. */
export const WORD_TRANSLATION_FEATURES: FeatureGroup = {
  listFeatures: ({ foreignWords }) => (foreignWords ? prefixDefinitions('translation') : []),
  createExtractor: ({ input: { foreignWords }, schemaAlignment: { translations } }) =>
    foreignWords && translations && new CooccurrenceFeatureExtractor(foreignWords, translations),
};

function prefixDefinitions(prefix: string): FeatureDefinition[] {
  return DEFINITIONS.map((definition) => ({ ...definition, name: `${prefix}.${definition.name}` }));
}

/** Added to divisors that are 0 for a left entity with no known term. */
const EPSILON = 0.01;

/** Predicts right terms from the terms of the left entity, and compares them with those of each right entity. */
class CooccurrenceFeatureExtractor extends RowFeatureExtractor {
  /** By right term: its highest affinity with a term of the left entity, and the sum of its squared affinities. */
  private readonly maxAffinity: Float32Array;
  private readonly squaredAffinitySum: Float32Array;
  /** The right terms with a nonzero affinity. */
  private readonly predictedTerms: Int32Array;
  private predictedCount = 0;
  private predictedWeight = 0;
  private squaredNorm = 0;

  constructor(
    private readonly termSets: EntityTermSets,
    private readonly cooccurrence: TermCooccurrence,
  ) {
    super();
    this.maxAffinity = new Float32Array(termSets.termCount);
    this.squaredAffinitySum = new Float32Array(termSets.termCount);
    this.predictedTerms = new Int32Array(termSets.termCount + 1);
  }

  protected setLeftEntity(leftEntity: number): void {
    const { maxAffinity, squaredAffinitySum, predictedTerms } = this;
    const { left } = this.termSets;
    const { start, rightTerm, affinity } = this.cooccurrence;
    for (let index = 0; index < this.predictedCount; index++)
      maxAffinity[predictedTerms[index]] = squaredAffinitySum[predictedTerms[index]] = 0;
    let predictedCount = 0;
    for (let index = left.start[leftEntity]; index < left.start[leftEntity + 1]; index++) {
      const leftTerm = left.term[index];
      for (let termPair = start[leftTerm], end = start[leftTerm + 1]; termPair < end; termPair++) {
        const term = rightTerm[termPair];
        predictedTerms[predictedCount] = term;
        predictedCount += Number(maxAffinity[term] === 0);
        if (affinity[termPair] > maxAffinity[term]) maxAffinity[term] = affinity[termPair];
        squaredAffinitySum[term] += affinity[termPair] * affinity[termPair];
      }
    }
    let predictedWeight = EPSILON;
    let squaredNorm = EPSILON;
    for (let index = 0; index < predictedCount; index++) {
      const term = predictedTerms[index];
      predictedWeight += sharpenAffinity(maxAffinity[term]);
      squaredNorm += squaredAffinitySum[term] * squaredAffinitySum[term];
    }
    this.predictedCount = predictedCount;
    this.predictedWeight = predictedWeight;
    this.squaredNorm = squaredNorm;
  }

  protected writeFeatures(rightEntity: number, values: Float32Array, offset: number): void {
    const { start, term } = this.termSets.right;
    const from = start[rightEntity];
    const to = start[rightEntity + 1];
    let affinitySum = 0;
    let foundWeight = 0;
    let dotProduct = 0;
    let minAffinity = Number(from < to);
    for (let index = from; index < to; index++) {
      const affinity = this.maxAffinity[term[index]];
      affinitySum += affinity;
      foundWeight += sharpenAffinity(affinity);
      dotProduct += this.squaredAffinitySum[term[index]];
      if (affinity < minAffinity) minAffinity = affinity;
    }
    const termCount = Math.max(1, to - from);
    values[offset] = (6 * affinitySum) / termCount;
    values[offset + 1] = (6 * foundWeight) / this.predictedWeight;
    values[offset + 2] = 6 * minAffinity;
    values[offset + 3] = (6 * dotProduct) / Math.sqrt(this.squaredNorm * termCount);
  }
}

/** The fourth power, so that a few strong affinities outweigh many weak ones. `**` is many times slower. */
function sharpenAffinity(affinity: number): number {
  return affinity * affinity * affinity * affinity;
}
