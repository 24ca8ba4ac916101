import type { FusionRule } from '../../../../domain/model/fusion-rule.js';
import { clearFusionRule, setFusionRule } from '../../../../services/fusion/fusion-rules.js';
import { builder } from '../builder.js';
import { requireRole } from '../plugins/roles.js';
import { FusionRuleInput, FusionRuleType } from './fusion-rule.js';

const ClearedRuleType = builder.objectRef<{ rule?: FusionRule }>('ClearedFusionRule').implement({
  description: 'The result of `clearFusionRule`.',
  fields: (t) => ({
    rule: t.expose('rule', {
      type: FusionRuleType,
      nullable: true,
      description: 'The deleted rule. Null if there was none.',
    }),
  }),
});

builder.mutationFields((t) => ({
  setFusionRule: t.field({
    ...requireRole('curator'),
    description: 'Stores a rule, replacing any rule with the same `property`.',
    type: FusionRuleType,
    errors: {},
    args: { rule: t.arg({ type: FusionRuleInput, required: true, description: 'The rule to store.' }) },
    resolve: (_, { rule }, context) => setFusionRule(rule, context),
  }),
  clearFusionRule: t.field({
    ...requireRole('curator'),
    description: 'Deletes a stored rule, if it exists.',
    type: ClearedRuleType,
    errors: {},
    args: { property: t.arg.string({ description: 'The `property` of the rule. Null for the default rule.' }) },
    resolve: async (_, { property }, context) => ({ rule: await clearFusionRule(property, context) }),
  }),
}));
