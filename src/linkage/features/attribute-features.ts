import { AlignedFieldFinder, type AttributePair } from './attribute-alignment.js';
import { compareFields } from './comparators/compare-values.js';
import type { ValueTables } from './comparators/value-table.js';
import { type FeatureDefinition, type FeatureGroup, RowFeatureExtractor } from './feature-extractor.js';

/** A weight is the Fellegi-Sunter log-likelihood ratio of the agreement level of two aligned fields. */
const DEFINITIONS: readonly FeatureDefinition[] = [
  { name: 'agreement', priorWeight: 1, description: 'Sum of the positive weights' },
  { name: 'disagreement', priorWeight: -2.5, description: 'Sum of the magnitudes of the negative weights' },
  { name: 'strongestAgreement', description: 'Largest positive weight' },
  { name: 'strongestDisagreement', description: 'Largest magnitude of a negative weight' },
];

/** The agreement of two entities' values on aligned attributes, as the comparators of `comparators/` grade it. */
export const ATTRIBUTE_FEATURES: FeatureGroup = {
  listFeatures: ({ valueTables }) => (valueTables ? DEFINITIONS : []),
  createExtractor: ({ input: { valueTables }, schemaAlignment }) =>
    valueTables && new AttributeFeatureExtractor(valueTables, schemaAlignment.attributes),
};

class AttributeFeatureExtractor extends RowFeatureExtractor {
  private readonly finder: AlignedFieldFinder;

  constructor(
    private readonly valueTables: ValueTables,
    attributePairs: readonly AttributePair[],
  ) {
    super();
    this.finder = new AlignedFieldFinder(valueTables, attributePairs);
  }

  protected setLeftEntity(leftEntity: number): void {
    this.finder.setLeftEntity(leftEntity);
  }

  protected writeFeatures(rightEntity: number, values: Float32Array, offset: number): void {
    this.finder.forEachAlignedField(rightEntity, (leftField, rightField, { weights }) => {
      const weight = weights[compareFields(this.valueTables, leftField, rightField)];
      // Positive weights are typically three times as large as negative ones, and are scaled accordingly.
      const magnitude = weight > 0 ? weight / 6 : -weight / 2;
      const sumCell = weight > 0 ? offset : offset + 1;
      const maxCell = sumCell + 2;
      values[sumCell] += magnitude;
      values[maxCell] = Math.max(values[maxCell], magnitude);
    });
  }
}
