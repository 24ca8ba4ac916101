import { builder } from '../builder.js';
import { requireRole } from '../plugins/roles.js';

const ForgottenRequestsType = builder.objectRef<{ count: number }>('ForgottenRequests').implement({
  description: 'The result of `forgetRequests`.',
  fields: (t) => ({ count: t.exposeInt('count', { description: 'The number of requests that had a stored result.' }) }),
});

builder.mutationField('forgetRequests', (t) =>
  t.field({
    ...requireRole('admin'),
    description: "Deletes the stored results of the client's own requests, so that their ids can be reused.",
    type: ForgottenRequestsType,
    errors: {},
    args: { requestIds: t.arg.stringList({ required: true, description: 'The `requestId` of each request.' }) },
    resolve: async (_, { requestIds }, { idempotency, session }) => ({
      count: await idempotency.deleteResults(session, requestIds),
    }),
  }),
);
