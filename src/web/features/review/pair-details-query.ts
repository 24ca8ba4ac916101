import { sendRequest } from '../../api/client';
import { requireFound } from '../../api/errors';
import { DecisionSummary, type EntityPair, EntitySummary, PairRow } from '../../api/fragments';
import { graphql, type ResultOf } from '../../api/graphql';

export const Statement = graphql(`
  fragment Statement on Statement {
    property direction
    literal { value language }
    neighbour { id label: caption }
  }
`);
export type Statement = ResultOf<typeof Statement>;

const EntityDetails = graphql(
  `
  fragment EntityDetails on Entity {
    ...EntitySummary
    types(first: 3) { nodes { id label } }
    candidates(alignmentId: $id, first: 6) { nodes { ...PairRow } }
    decisions(alignmentId: $id, first: 100) { nodes { ...DecisionSummary } }
  }
`,
  [EntitySummary, PairRow, DecisionSummary],
);
export type EntityDetails = ResultOf<typeof EntityDetails>;

export const Explanation = graphql(`
  fragment Explanation on Explanation {
    outcome { summary }
    values { agreement weight left { attribute value } right { attribute value } }
    conflicts { left { attribute value } right { attribute value } }
    unexplainedWords { left right }
    neighbours {
      weight probability
      left { relation entity { id label: caption } }
      right { relation entity { id label: caption } }
    }
  }
`);
export type Explanation = ResultOf<typeof Explanation>;

// `pair` is null for two entities that no run has suggested, which can still be compared.
const PairDetailsQuery = graphql(
  `
  query PairDetails($id: ID!, $left: String!, $right: String!) {
    alignment(id: $id) {
      left { entity(sourceId: $left) { ...EntityDetails } }
      right { entity(sourceId: $right) { ...EntityDetails } }
      pair(left: $left, right: $right) {
        probability runProbability status origin
        left { id }
        decision { verdict }
        explanation { ...Explanation }
      }
      diff(left: $left, right: $right) {
        name direction truncated
        agreed { agreement left { ...Statement } right { ...Statement } }
        contradicted { agreement left { ...Statement } right { ...Statement } }
        onlyLeft { ...Statement }
        onlyRight { ...Statement }
      }
    }
  }
`,
  [EntityDetails, Explanation, Statement],
);
type QueryData = NonNullable<ResultOf<typeof PairDetailsQuery>['alignment']>;

/** Everything that the review page shows about two entities. */
export interface PairDetails extends Pick<QueryData, 'pair' | 'diff'> {
  readonly left: EntityDetails;
  readonly right: EntityDetails;
  /** From `performance.now()`. Decisions that were saved later may be missing. */
  readonly requestedAt: number;
}

/**
 * The `useQuery` options for a pair.
 * @param id The alignment's id.
 * @param left The left entity's source id.
 * @param right The right entity's source id.
 */
export function createPairDetailsQuery(
  id: string,
  left: string,
  right: string,
): { queryKey: string[]; queryFn: (context: { signal: AbortSignal }) => Promise<PairDetails> } {
  return {
    queryKey: ['PairDetails', id, left, right],
    queryFn: async ({ signal }) => {
      const requestedAt = performance.now();
      const { alignment } = await sendRequest(PairDetailsQuery, { id, left, right }, signal);
      const data = requireFound(alignment, 'alignment');
      return {
        ...data,
        requestedAt,
        left: requireFound(data.left.entity, 'entity'),
        right: requireFound(data.right.entity, 'entity'),
      };
    },
  };
}

/** A key that is stable across runs, unlike a pair's `id`. */
export function getPairKey({ left, right }: EntityPair): string {
  return JSON.stringify([left.sourceId, right.sourceId]);
}

/** Drops all fields but those of `EntitySummary`, so that the pair is small enough to store. */
export function toEntityPair({ left, right }: EntityPair): EntityPair {
  const toSummary = ({ id, sourceId, label }: EntitySummary): EntitySummary => ({ id, sourceId, label });
  return { left: toSummary(left), right: toSummary(right) };
}
