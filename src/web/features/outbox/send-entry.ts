import { sendRequest } from '../../api/client';
import { ApiError } from '../../api/errors';
import { DecisionSummary } from '../../api/fragments';
import { graphql, type ResultOf, type VariablesOf } from '../../api/graphql';
import { type DeliveryFailure, getDecisionEntities, type OutboxEntry } from './outbox-entry';

const RESPONSE_TIMEOUT_MS = 20_000;

const Conflict = graphql(
  `
  fragment Conflict on DecisionConflict {
    kind
    inTheWay: decisions { ...DecisionSummary }
  }
`,
  [DecisionSummary],
);

const Decide = graphql(
  `
  mutation Decide($alignmentId: ID!, $decisions: [DecisionInput!]!, $requestId: String!) {
    result: decide(alignmentId: $alignmentId, decisions: $decisions, requestId: $requestId) {
      ... on Recorded { batch { id } }
      ... on Error { code message }
      ...Conflict
    }
  }
`,
  [Conflict],
);

const UndoBatch = graphql(
  `
  mutation UndoBatch($id: ID!) {
    result: undoBatch(id: $id) {
      ... on Recorded { batch { id } }
      ... on Error { code message }
      ...Conflict
    }
  }
`,
  [Conflict],
);

/**
 * Sends `entry`, idempotently.
 * @returns The failure, if the server rejects it.
 */
export async function sendEntry(entry: OutboxEntry): Promise<DeliveryFailure | undefined> {
  const { alignmentId, requestId, isUndone } = entry;
  const createTimeoutSignal = (): AbortSignal => AbortSignal.timeout(RESPONSE_TIMEOUT_MS);
  // For an undo, this replays the first response, which names the batch to undo.
  const { result } = await sendRequest(
    Decide,
    { alignmentId, requestId, decisions: buildDecisionInputs(entry) },
    createTimeoutSignal(),
  );
  const failure = extractFailure(result);
  if (!isUndone) return failure;
  // A conflicting decision was never recorded, so there is nothing to undo.
  if (failure) return failure.kind ? undefined : failure;
  // No batch means that an earlier request made the same decision, and that request must not be undone.
  if (!('batch' in result) || !result.batch) return undefined;
  return extractFailure((await sendRequest(UndoBatch, { id: result.batch.id }, createTimeoutSignal())).result);
}

function buildDecisionInputs(entry: OutboxEntry): VariablesOf<typeof Decide>['decisions'] {
  const { verdict, replaces = [], rejects = [] } = entry;
  const getSourceIds = ({ left, right }: Pick<DecisionSummary, 'left' | 'right'>): object => ({
    left: left?.sourceId,
    right: right?.sourceId,
  });
  // A confirmation that this request rejects is no longer in effect, so it cannot also be replaced.
  const stillEffective = replaces.filter(({ id }) => !rejects.some((decision) => decision.id === id));
  // Several curators may have confirmed one pair, and its rejection must name them all.
  const findConfirmationIds = ({ left, right }: DecisionSummary): string[] =>
    rejects
      .filter((decision) => decision.left?.id === left?.id && decision.right?.id === right?.id)
      .map(({ id }) => id);
  return [
    ...rejects.map((decision) => ({
      ...getSourceIds(decision),
      verdict: 'DIFFERENT' as const,
      replaces: findConfirmationIds(decision),
    })),
    { ...getSourceIds(getDecisionEntities(entry)), verdict, replaces: stillEffective.map(({ id }) => id) },
  ];
}

function extractFailure(result: ResultOf<typeof Decide>['result']): DeliveryFailure | undefined {
  if (!('code' in result)) return undefined;
  if (result.code === 'UNAVAILABLE') throw new ApiError(result.message, result.code);
  return { inTheWay: [], ...result };
}
