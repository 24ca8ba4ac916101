import { nanoid } from 'nanoid';
import { sendKeepaliveMutation, sendMutation, sendRequest } from '../../api/client';
import { requireFound } from '../../api/errors';
import { PairRow } from '../../api/fragments';
import { graphql } from '../../api/graphql';
import { isUndecided } from '../../components/decisions';

/** Each page load has its own claim. */
const claimId = nanoid();

const ClaimPairs = graphql(
  `
  mutation ClaimPairs($id: ID!, $claimId: String!, $count: Int!) {
    result: claimPairs(alignmentId: $id, claimId: $claimId, count: $count) {
      ... on Claim { pairs { ...PairRow } }
      ... on Error { code message }
    }
  }
`,
  [PairRow],
);

const ReviewQueueQuery = graphql(
  `
  query ReviewQueue($id: ID!, $count: Int!) {
    alignment(id: $id) { reviewQueue(first: $count) { nodes { ...PairRow } } }
  }
`,
  [PairRow],
);

const AuditSampleQuery = graphql(
  `
  query AuditSample($audit: ID!) {
    node(id: $audit) {
      __typename
      ... on Audit { pairs(first: 1000) { nodes { ...PairRow } } }
    }
  }
`,
  [PairRow],
);

/** Claims `count` pairs of the alignment, which are then assigned to no other curator. */
export async function claimPairs(alignmentId: string, count: number, signal: AbortSignal): Promise<PairRow[]> {
  return (await sendMutation(ClaimPairs, { id: alignmentId, claimId, count }, signal)).pairs;
}

/** If this request is lost, the claim expires by itself. */
export function releaseClaim(alignmentId: string): void {
  sendKeepaliveMutation(ClaimPairs, { id: alignmentId, claimId, count: 0 });
}

/** The head of the queue, for the role reader, which cannot claim pairs. */
export async function fetchReviewQueue(alignmentId: string, count: number, signal: AbortSignal): Promise<PairRow[]> {
  const { alignment } = await sendRequest(ReviewQueueQuery, { id: alignmentId, count }, signal);
  return requireFound(alignment, 'alignment').reviewQueue.nodes;
}

/** In sampling order, since the estimate uses only the pairs before the first undecided one. */
export async function fetchUndecidedAuditPairs(auditId: string, signal: AbortSignal): Promise<PairRow[]> {
  const { node } = await sendRequest(AuditSampleQuery, { audit: auditId }, signal);
  const { pairs } = requireFound(node?.__typename === 'Audit' ? node : null, 'audit');
  return pairs.nodes.filter(isUndecided);
}
