import type { UnexplainedWords } from '../../../../linkage/explanation/unexplained-words.js';
import { AGREEMENTS } from '../../../../linkage/features/comparators/agreement.js';
import { MAX_EXPLAINED_ITEMS } from '../../../../services/explanations/explainer-threads.js';
import {
  explainEntities,
  explainPair,
  type LazyExplanation,
} from '../../../../services/queries/explanation-queries.js';
import { builder } from '../builder.js';
import { pairArguments } from '../common/arguments.js';
import { createEnumType } from '../common/enums.js';
import { AlignmentType, EntityType, PairType } from '../common/refs.js';
import { LiteralType, NeighbourType } from '../entities/entity.js';
import { OutcomeType } from './outcome.js';

/** The pair may need a round trip to a worker thread. */
const ANY_PAIR_COMPLEXITY = { field: 200, multiplier: 1 };
const WORD_MATCHING_COMPLEXITY = { field: 20, multiplier: 1 };

const WEIGHT_OPTIONS = {
  description:
    'A natural-log likelihood ratio. A positive weight is evidence for the pair, and a negative one against it.',
};

const SharedNeighbourType = builder.objectRef<LazyExplanation['neighbours'][number]>('SharedNeighbour').implement({
  description: "A neighbour of each of a pair's entities, where the two neighbours are themselves a probable match.",
  fields: (t) => ({
    left: t.expose('left', { type: NeighbourType, description: 'The neighbour of the left entity.' }),
    right: t.expose('right', { type: NeighbourType, description: 'The neighbour of the right entity.' }),
    probability: t.exposeFloat('probability', {
      description: "The run's probability that the two neighbours are the same.",
    }),
    weight: t.exposeFloat('weight', WEIGHT_OPTIONS),
  }),
});

export const AgreementType = createEnumType(
  'Agreement',
  'The level of agreement between two values, compared as text, numbers or dates.',
  AGREEMENTS,
  {
    equal: 'Equal after normalization.',
    close: 'Nearly identical text, numbers within 0.1%, or a date and a less precise form of it.',
    similar: 'Text that overlaps by half, numbers within 5%, or dates in the same year.',
    distant: 'Text that overlaps slightly, numbers within 30%, or dates a year apart.',
    different: 'Less similar than DISTANT.',
  },
);

const ComparedValuesType = builder.objectRef<LazyExplanation['values'][number]>('ComparedValues').implement({
  description: 'The values that two entities have for corresponding attributes.',
  fields: (t) => ({
    left: t.expose('left', { type: LiteralType, description: 'The value of the left entity.' }),
    right: t.expose('right', { type: LiteralType, description: 'The value of the right entity.' }),
    agreement: t.expose('agreement', {
      type: AgreementType,
      description: 'The level of agreement between the two values.',
    }),
    weight: t.exposeFloat('weight', WEIGHT_OPTIONS),
  }),
});

const RunnerUpType = builder.objectRef<NonNullable<LazyExplanation['runnerUp']>>('RunnerUp').implement({
  description: 'The most probable other candidate of the left entity.',
  fields: (t) => ({
    entity: t.expose('entity', { type: EntityType, description: 'The candidate.' }),
    probability: t.exposeFloat('probability', { description: "The run's probability for the candidate." }),
  }),
});

const UnexplainedWordsType = builder.objectRef<UnexplainedWords>('UnexplainedWords').implement({
  description:
    "The words of each entity's compared values that the other entity lacks, even as a typo, a nickname or an abbreviation.",
  fields: (t) => ({
    left: t.exposeStringList('left', { description: 'Those of the left entity, in its own spelling.' }),
    right: t.exposeStringList('right', { description: 'Those of the right entity, in its own spelling.' }),
  }),
});

const ExplanationType = builder.objectRef<LazyExplanation>('Explanation').implement({
  description:
    'The evidence for and against a pair in its run, with the values and triples of the graph versions that the run used.',
  fields: (t) => ({
    outcome: t.field({
      type: OutcomeType,
      description: 'Whether the two entities match, and what decided it.',
      complexity: WORD_MATCHING_COMPLEXITY,
      resolve: ({ loadOutcome }) => loadOutcome(),
    }),
    conflicts: t.expose('conflicts', {
      type: [ComparedValuesType],
      description: 'Those of `values` that disagree and weigh against the pair.',
    }),
    unexplainedWords: t.field({
      type: UnexplainedWordsType,
      description: 'Words on both sides suggest different entities, and words on one side only a shorter description.',
      complexity: WORD_MATCHING_COMPLEXITY,
      resolve: ({ getUnexplainedWords }) => getUnexplainedWords(),
    }),
    neighbours: t.expose('neighbours', {
      type: [SharedNeighbourType],
      description: 'The 20 most heavily weighted shared neighbours, in descending order.',
    }),
    values: t.expose('values', {
      type: [ComparedValuesType],
      description: 'The 20 most heavily weighted value comparisons, in descending order.',
    }),
    runnerUp: t.expose('runnerUp', {
      type: RunnerUpType,
      nullable: true,
      description: 'The most probable competing candidate. Null if there was none.',
    }),
  }),
});

builder.objectField(PairType, 'explanation', (t) =>
  t.field({
    description: "The run's evidence for and against the pair. Null for a pair that only decisions refer to.",
    type: ExplanationType,
    nullable: true,
    resolve: (pair, _, context) => explainPair(pair, context),
  }),
);

builder.objectField(AlignmentType, 'explanation', (t) =>
  t.field({
    description: `Why any left entity and any right entity match or do not, under the current run. Null before the first run. For a pair that the run did not store, the first request loads the run's graphs, which may have up to ${MAX_EXPLAINED_ITEMS} entities, triples and literals.`,
    type: ExplanationType,
    nullable: true,
    complexity: ANY_PAIR_COMPLEXITY,
    args: pairArguments,
    resolve: (alignment, sourceIds, context) => explainEntities(alignment, sourceIds, context),
  }),
);
