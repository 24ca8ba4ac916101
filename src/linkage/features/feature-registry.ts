import { ATTRIBUTE_FEATURES } from './attribute-features.js';
import { TRAIT_FEATURES, WORD_TRANSLATION_FEATURES } from './cooccurrence-features.js';
import type {
  FeatureContext,
  FeatureDefinition,
  FeatureExtractor,
  FeatureGroup,
  FeatureInput,
} from './feature-extractor.js';
import { NEIGHBOUR_FEATURES } from './neighbour-features.js';
import { NUMBER_FEATURES } from './number-features.js';
import { TERMINOLOGY_FEATURES } from './terminology/terminology-features.js';
import { TEXT_FEATURES } from './text-features.js';

// The registry of all features, in the order of their columns.
//
// To add a feature, add its definition and its computation to a group, or implement `FeatureGroup` in a new file and
// list it here. A saved model has weights for one set of feature names, so runs that gain the feature train a new
// model.
// To change how two attribute values are compared, see `comparators/compare-values.ts`.

const STRUCTURE_GROUPS: readonly FeatureGroup[] = [NEIGHBOUR_FEATURES, TRAIT_FEATURES];
/** These read the entities' own literals. Training replaces them in some examples: see `findFirstLiteralColumn`. */
const LITERAL_GROUPS: readonly FeatureGroup[] = [
  TEXT_FEATURES,
  WORD_TRANSLATION_FEATURES,
  ATTRIBUTE_FEATURES,
  NUMBER_FEATURES,
];
/** These replace all others if the graphs are terminologies. */
const TERMINOLOGY_GROUPS: readonly FeatureGroup[] = [TERMINOLOGY_FEATURES];

function selectGroups({ terminologies }: FeatureInput): readonly FeatureGroup[] {
  return terminologies ? TERMINOLOGY_GROUPS : [...STRUCTURE_GROUPS, ...LITERAL_GROUPS];
}

/** Returns the features that apply to `input`, in the order of their columns. */
export function listFeatures(input: FeatureInput): FeatureDefinition[] {
  return selectGroups(input).flatMap((group) => group.listFeatures(input));
}

/** Returns the column before which all features are structural, and from which all are computed from literals. */
export function findFirstLiteralColumn(input: FeatureInput): number {
  return STRUCTURE_GROUPS.flatMap((group) => group.listFeatures(input)).length;
}

/**
 * Returns an extractor for all of `listFeatures`. It also sets the matrix's `pairCount`, and zeroes surplus columns.
 */
export function createFeatureExtractor(context: FeatureContext): FeatureExtractor {
  const extractors: { extractor: FeatureExtractor; firstColumn: number }[] = [];
  let firstColumn = 0;
  for (const group of selectGroups(context.input)) {
    const featureCount = group.listFeatures(context.input).length;
    const extractor = featureCount > 0 ? group.createExtractor(context) : undefined;
    if (extractor) extractors.push({ extractor, firstColumn });
    firstColumn += featureCount;
  }
  return {
    extractFeatures(pairBatch, featureMatrix) {
      const { values, stride } = featureMatrix;
      const pairCount = (featureMatrix.pairCount = pairBatch.pairCount);
      values.fill(0, 0, pairCount * stride);
      for (const { extractor, firstColumn } of extractors)
        extractor.extractFeatures(pairBatch, { values: values.subarray(firstColumn), stride, pairCount });
    },
  };
}
