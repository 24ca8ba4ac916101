import type { Entity } from '../../../../domain/model/entity.js';
import { type Competitor, type Outcome, OUTCOME_REASONS } from '../../../../linkage/explanation/outcome.js';
import { builder } from '../builder.js';
import { createEnumType } from '../common/enums.js';
import { EntityType, SideType } from '../common/refs.js';

const OutcomeReasonType = createEnumType('OutcomeReason', 'What decided whether two entities match.', OUTCOME_REASONS, {
  evidence: 'A match, because its probability is above the threshold.',
  confirmed: 'A match that a curator confirmed.',
  seed: 'A match that was given as a seed.',
  'same-iri': 'A match, because both graphs use the IRI.',
  'same-identifier': 'A match, because the two share a value of an identifier property.',
  'always-rule': 'A match that a rule requires.',
  rejected: 'A curator rejected the pair.',
  'no-counterpart': 'A curator marked one of the entities as having no counterpart.',
  'suspect-seed': 'A seed that the evidence contradicts.',
  'never-rule': 'A rule excludes the pair.',
  'different-identifiers': 'The two have different values of an identifier property.',
  'excluded-type':
    'An entity is outside the types that the run aligned, or is auxiliary, as a deprecated term or a nested blank node is.',
  'different-kinds': 'The two are of kinds that never match, such as a class and a property.',
  competitor: 'One of the entities has another match, which excludes this one.',
  tie: 'The evidence does not distinguish this candidate from another.',
  'below-threshold': 'The probability is not above the threshold.',
  'not-candidate': "Neither entity is among the other's best candidates.",
  'not-in-run': 'An entity was not in its graph at the time of the run.',
  deleted: 'A refresh has deleted an entity.',
  'same-cluster': 'A match, because a chain of other matches joins the two.',
  'duplicate-free': 'The two, or two members of their clusters, are from the same duplicate-free graph.',
  'cluster-rejection': 'A curator rejected a pair of members of their clusters.',
  'cluster-rule': 'A rule or an identifier property excludes a pair of members of their clusters.',
  'cluster-linkage': 'The average probability between their clusters is not above the threshold.',
});

const CompetitorType = builder.objectRef<Competitor<Entity>>('Competitor').implement({
  description: "An entity that competes with one of a pair's entities for the other.",
  fields: (t) => ({
    side: t.expose('side', { type: SideType, description: 'The graph of `entity`.' }),
    entity: t.expose('entity', { type: EntityType, description: 'The competing entity.' }),
    probability: t.exposeFloat('probability', {
      description: "The probability that it matches the pair's entity in the other graph.",
    }),
  }),
});

export const OutcomeType = builder.objectRef<Outcome<Entity>>('Outcome').implement({
  description: 'Whether two entities match, and what decided it. It follows the decisions made since the run.',
  fields: (t) => ({
    match: t.exposeBoolean('match', { description: 'Whether the two currently count as the same.' }),
    reason: t.expose('reason', { type: OutcomeReasonType, description: 'What decided it.' }),
    summary: t.exposeString('summary', { description: 'One sentence in English. Its wording may change.' }),
    probability: t.exposeFloat('probability', {
      nullable: true,
      description: 'The current probability. Null for a non-match that the run did not store.',
    }),
    competitor: t.expose('competitor', {
      type: CompetitorType,
      nullable: true,
      description: 'The match that excludes the pair, or a candidate that it ties with.',
    }),
  }),
});
