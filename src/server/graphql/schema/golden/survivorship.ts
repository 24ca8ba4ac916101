import {
  MAX_COLUMN_RULES,
  type ResolvedSurvivorship,
  SURVIVORSHIP_STRATEGIES,
  type SurvivorshipRule,
} from '../../../../domain/golden/survivorship.js';
import { parseSurvivorship } from '../../../../services/golden/golden-record-reader.js';
import { builder } from '../builder.js';
import { createEnumType } from '../common/enums.js';
import { AlignmentType } from '../common/refs.js';

const DESCRIPTIONS = {
  column: 'The name of a golden column, or of any column that it unifies.',
  strategy: 'The strategy that selects the value.',
  dateColumn: 'For MOST_RECENT only: the column that dates each record.',
  sources: "For PREFERRED_SOURCE only: the graphs' names as in the crosswalk, in order of preference.",
  default: 'The rule of every column that has none of its own.',
  columns: `Up to ${MAX_COLUMN_RULES} rules. The first one for any part of a name or an address applies to all its parts.`,
};

const StrategyType = createEnumType(
  'SurvivorshipStrategy',
  "The strategy that selects a golden value among the members' values. Ties are broken as by MOST_FREQUENT.",
  SURVIVORSHIP_STRATEGIES,
  {
    'most-frequent': 'The value that most members have, in its best spelling.',
    'most-complete': 'The value with the most parts, and then with the most letters and digits.',
    'most-recent': 'The value of the member with the latest date in `dateColumn`.',
    'preferred-source': 'The value from the first of `sources` that has one, or else from any other.',
  },
);

const RuleType = builder.objectRef<SurvivorshipRule & { column?: string }>('SurvivorshipRule').implement({
  description: 'The rule that selects the golden values of a column.',
  fields: (t) => ({
    column: t.exposeString('column', {
      nullable: true,
      description: `${DESCRIPTIONS.column} Null in the default rule.`,
    }),
    strategy: t.expose('strategy', { type: StrategyType, description: DESCRIPTIONS.strategy }),
    dateColumn: t.exposeString('dateColumn', { nullable: true, description: DESCRIPTIONS.dateColumn }),
    sources: t.exposeStringList('sources', { nullable: true, description: DESCRIPTIONS.sources }),
  }),
});

const SurvivorshipType = builder.objectRef<ResolvedSurvivorship>('Survivorship').implement({
  description: "The rules that select the values of an alignment's golden records.",
  fields: (t) => ({
    default: t.expose('default', { type: RuleType, description: DESCRIPTIONS.default }),
    columns: t.expose('columns', { type: [RuleType], description: DESCRIPTIONS.columns }),
  }),
});

const RuleInput = builder.inputType('SurvivorshipRuleInput', {
  description: 'A rule that selects the golden values of a column.',
  fields: (t) => ({
    column: t.string({ description: `${DESCRIPTIONS.column} Required, except in the default rule.` }),
    strategy: t.field({ type: StrategyType, required: true, description: DESCRIPTIONS.strategy }),
    dateColumn: t.string({ description: DESCRIPTIONS.dateColumn }),
    sources: t.stringList({ description: DESCRIPTIONS.sources }),
  }),
});

export const SurvivorshipInput = builder.inputType('SurvivorshipInput', {
  description: "The rules that select the values of an alignment's golden records.",
  fields: (t) => ({
    default: t.field({ type: RuleInput, description: `${DESCRIPTIONS.default} By default, MOST_FREQUENT.` }),
    columns: t.field({ type: [RuleInput], description: DESCRIPTIONS.columns }),
  }),
});

builder.objectField(AlignmentType, 'survivorship', (t) =>
  t.field({ type: SurvivorshipType, description: 'The rules of its golden records.', resolve: parseSurvivorship }),
);
