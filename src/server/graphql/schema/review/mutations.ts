import { claimPairs, drawAudit, MAX_CLAIMED_PAIRS } from '../../../../services/decisions/review.js';
import { builder } from '../builder.js';
import { alignmentIdArgument, requestIdArgument } from '../common/arguments.js';
import { requireRole } from '../plugins/roles.js';
import { AuditType } from './audit.js';
import { ClaimType } from './review-queue.js';

builder.mutationField('claimPairs', (t) =>
  t.field({
    ...requireRole('curator'),
    description:
      'Assigns the next pairs of the review queue to the client. No two claims have the same pair, or pairs that compete for one entity.',
    type: ClaimType,
    errors: {},
    args: {
      ...alignmentIdArgument,
      count: t.arg.int({
        required: true,
        defaultValue: 10,
        description: `The total number of pairs to assign, up to ${MAX_CLAIMED_PAIRS}. 0 releases all of them.`,
      }),
      claimId: t.arg.string({
        description: "The id of one of the client's earlier claims, or any new string. Defaults to a new UUID.",
      }),
    },
    resolve: (_, args, context) => claimPairs(args, context),
  }),
);

builder.mutationField('drawAudit', (t) =>
  t.field({
    ...requireRole('curator'),
    description: 'Draws a uniform random sample of the pairs whose status is MATCH.',
    type: AuditType,
    errors: {},
    args: {
      ...alignmentIdArgument,
      size: t.arg.int({
        required: true,
        defaultValue: 100,
        description: 'The sample size, up to 1,000. If there are fewer matches, all are sampled.',
      }),
      ...requestIdArgument,
    },
    resolve: (_, args, context) => drawAudit(args, context),
  }),
);
