import { graphql, type ResultOf } from './graphql';

/** `label` is the entity's caption, which is informative even if the entity has no name. */
export const EntitySummary = graphql(`
  fragment EntitySummary on Entity {
    id sourceId label: caption
  }
`);
export type EntitySummary = ResultOf<typeof EntitySummary>;
export type EntityPair = Readonly<Record<'left' | 'right', EntitySummary>>;

export const PairRow = graphql(
  `
  fragment PairRow on Pair {
    id probability status
    decision { verdict }
    left { ...EntitySummary }
    right { ...EntitySummary }
  }
`,
  [EntitySummary],
);
export type PairRow = ResultOf<typeof PairRow>;

export const DecisionSummary = graphql(
  `
  fragment DecisionSummary on Decision {
    id verdict author createdAt note stands suspended
    batch { id }
    left { ...EntitySummary }
    right { ...EntitySummary }
  }
`,
  [EntitySummary],
);
export type DecisionSummary = ResultOf<typeof DecisionSummary>;
