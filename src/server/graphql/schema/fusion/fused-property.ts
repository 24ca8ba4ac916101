import { type FusedProperty, MAX_FUSED_NEIGHBOURS } from '../../../../domain/fusion/fused-properties.js';
import type { FusedValue } from '../../../../domain/fusion/fused-values.js';
import { listFusedProperties } from '../../../../services/queries/fusion-queries.js';
import { builder } from '../builder.js';
import { SHORT_LIST_COMPLEXITY, STATEMENT_READ_COMPLEXITY } from '../common/complexity.js';
import { EntityType } from '../common/refs.js';
import { getStatementNeighbour, namesArgument, StatementType } from '../entities/statement.js';
import { FusedEntityType } from './fused-entity.js';
import { FusionRuleInput, FusionRuleType } from './fusion-rule.js';

const FusedValueType = builder.objectRef<FusedValue>('FusedValue').implement({
  description: 'A literal or entity value, with all statements that assert it.',
  fields: (t) => ({
    text: t.string({
      description:
        "The text of the first source. Each source's own spelling is in its `literal`. Null for an entity value.",
      nullable: true,
      resolve: ({ sources }) => sources[0].literal?.value,
    }),
    language: t.string({
      description: 'The first language tag among the sources.',
      nullable: true,
      resolve: ({ sources }) => sources.find(({ literal }) => literal?.language)?.literal?.language,
    }),
    entity: t.field({
      description:
        "The entity of the first source, with which the other sources' entities are fused. Null for a literal value.",
      type: EntityType,
      nullable: true,
      resolve: ({ sources }, _, { graphs }) => getStatementNeighbour(sources[0], graphs),
    }),
    sources: t.expose('sources', {
      description: 'The statements that assert the value: those of preferred graphs first, and then in member order.',
      type: [StatementType],
      complexity: SHORT_LIST_COMPLEXITY,
    }),
  }),
});

const FusedPropertyType = builder.objectRef<FusedProperty>('FusedProperty').implement({
  description:
    "The members' values for attributes and relations that have the same name, or that runs found to correspond.",
  fields: (t) => ({
    name: t.exposeString('name', {
      description: 'The IRI or column header in the oldest graph. It is the same for every fused entity.',
    }),
    names: t.exposeStringList('names', {
      description: 'The IRIs and column headers in all graphs.',
      complexity: SHORT_LIST_COMPLEXITY,
    }),
    conflict: t.exposeBoolean('hasConflict', {
      description: 'Whether two members each have a value that the other lacks, in the same language.',
    }),
    rule: t.expose('rule', { type: FusionRuleType, description: "The rule that resolves the property's conflicts." }),
    values: t.expose('kept', {
      type: [FusedValueType],
      description: 'The values that the rule keeps.',
      complexity: SHORT_LIST_COMPLEXITY,
    }),
    overruled: t.expose('overruled', {
      type: [FusedValueType],
      description: 'The values that the rule discards.',
      complexity: SHORT_LIST_COMPLEXITY,
    }),
    truncated: t.exposeBoolean('isTruncated', {
      description: `Whether a member has over ${MAX_FUSED_NEIGHBOURS} neighbours for this property. If so, only that many are read, and no entity value is overruled.`,
    }),
  }),
});

builder.objectField(FusedEntityType, 'properties', (t) =>
  t.field({
    description: "The members' attributes and outgoing relations, by name.",
    type: [FusedPropertyType],
    complexity: STATEMENT_READ_COMPLEXITY,
    args: {
      ...namesArgument,
      rules: t.arg({
        type: [FusionRuleInput],
        description: 'Rules that take precedence over the stored ones, for this field only. They are not stored.',
      }),
    },
    resolve: (fusedEntity, args, context) => listFusedProperties(fusedEntity, args, context),
  }),
);
