import { awaitAll } from '../../../../common/maybe-promise.js';
import { FUSION_STRATEGIES, type FusionRule } from '../../../../domain/model/fusion-rule.js';
import { MAX_PREFERRED_GRAPHS } from '../../../../services/fusion/fusion-rules.js';
import { builder } from '../builder.js';
import { SHORT_LIST_COMPLEXITY } from '../common/complexity.js';
import { createEnumType } from '../common/enums.js';
import { GraphType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';

const PROPERTY_DESCRIPTION =
  'The IRI, local name or column header of the property in any graph. Null for the default rule of all properties.';

const StrategyType = createEnumType(
  'FusionStrategy',
  'The strategy that selects among conflicting values.',
  FUSION_STRATEGIES,
  {
    'keep-all': 'Keeps all values.',
    prefer: 'Keeps the values of the first listed graph that has any, or all values if none has.',
    majority: 'Keeps the values that the most graphs have, with one vote per graph. All tied values are kept.',
  },
);

export const FusionRuleType = builder.objectRef<FusionRule>('FusionRule').implement({
  description: "The rule that resolves a property's conflicts in all fused entities.",
  fields: (t) => ({
    property: t.string({
      description: PROPERTY_DESCRIPTION,
      nullable: true,
      resolve: ({ property }) => property || null,
    }),
    strategy: t.expose('strategy', {
      type: StrategyType,
      description: 'The strategy that selects the values to keep.',
    }),
    graphs: t.field({
      description: 'The graphs for PREFER, in order of preference.',
      type: [GraphType],
      complexity: SHORT_LIST_COMPLEXITY,
      resolve: (rule, _, { graphs }) => awaitAll(rule.graphs.map((id) => graphs.getGraph(id))),
    }),
  }),
});

export const FusionRuleInput = builder.inputType('FusionRuleInput', {
  description: "A rule that resolves a property's conflicts.",
  fields: (t) => ({
    property: t.string({ description: PROPERTY_DESCRIPTION }),
    strategy: t.field({
      type: StrategyType,
      required: true,
      description: 'The strategy that selects the values to keep.',
    }),
    graphIds: t.idList({
      description: `For PREFER only: from 1 to ${MAX_PREFERRED_GRAPHS} graph ids, in order of preference.`,
    }),
  }),
});

builder.queryField('fusionRules', (t) =>
  t.field({
    ...requireRole('reader'),
    description:
      'The stored rules: the default first, and then ordered by property. Where no rule applies, all values are kept.',
    type: [FusionRuleType],
    resolve: (_, __, { loaders }) => loaders.getFusionRules(),
  }),
);
