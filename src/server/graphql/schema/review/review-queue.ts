import type { Pair } from '../../../../domain/decisions/pair-projection.js';
import type { ReviewAssignment } from '../../../../domain/model/review-assignment.js';
import { getReviewQueue } from '../../../../domain/review/review-queue.js';
import { REVIEW_ASSIGNMENT_TTL_MINUTES } from '../../../../services/decisions/decision-service.js';
import { MAX_CLAIMED_PAIRS } from '../../../../services/decisions/review.js';
import { builder } from '../builder.js';
import { paginateBySortKey } from '../common/pagination.js';
import { AlignmentType, PairConnection, PairType } from '../common/refs.js';

builder.objectField(AlignmentType, 'reviewQueue', (t) =>
  t.field({
    description:
      'The suspect seeds, or the weak bridges and conflicts of a resolving alignment, and then the best pair of each undecided left entity, most informative first. All clients see the same list: to divide the work, use `claimPairs`.',
    type: PairConnection,
    args: t.arg.connectionArgs(),
    resolve: async ({ id }, args, { loaders }) => {
      const projection = await loaders.getProjection(id);
      return paginateBySortKey(args, getReviewQueue(projection).items, ({ pairIndex }) =>
        projection.getPair(pairIndex),
      );
    },
  }),
);

export const ClaimType = builder.objectRef<ReviewAssignment & { pairs: Pair[] }>('Claim').implement({
  description: 'Pairs from the review queue that are temporarily assigned to one client.',
  fields: (t) => ({
    claimId: t.exposeString('id', {
      description: 'Pass this to `claimPairs` to renew the claim and to get more pairs.',
    }),
    pairs: t.expose('pairs', {
      type: [PairType],
      description: 'The pairs kept from the previous call, and then the most informative unassigned pairs.',
      complexity: { field: 1, multiplier: MAX_CLAIMED_PAIRS },
    }),
    expiresAt: t.expose('expiresAt', {
      type: 'DateTime',
      description: `The expiry time: ${REVIEW_ASSIGNMENT_TTL_MINUTES} minutes after the claim was last requested.`,
    }),
  }),
});
