import { CARDINALITIES } from '../../../../graph/model/labels.js';
import { CARDINALITY_OPTIONS } from '../../../../linkage/task/cardinality.js';
import { createEnumType } from './enums.js';

const DESCRIPTIONS = {
  auto: 'Each run estimates the cardinality from the data.',
  'one-to-one': 'Each entity has at most one match.',
  'many-to-one': 'Several left entities may match one right entity. A left entity has at most one match.',
  'one-to-many': 'A left entity may match several right entities. A right entity has at most one match.',
  'many-to-many': 'An entity on either side may have several matches.',
};

export const CardinalityType = createEnumType(
  'Cardinality',
  'How many matches an entity may have.',
  CARDINALITIES,
  DESCRIPTIONS,
);

export const CardinalityOptionType = createEnumType(
  'CardinalityOption',
  'A cardinality, or the request to estimate one.',
  CARDINALITY_OPTIONS,
  DESCRIPTIONS,
);
