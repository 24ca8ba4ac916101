import type { AuditSummary, PrecisionEstimate } from '../../../../domain/review/audit.js';
import { getAuditProjection, getAuditSummary } from '../../../../services/decisions/review.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import type { AuditRecord } from '../../../../storage/repositories/reviews.js';
import { builder } from '../builder.js';
import { paginateByOffset, paginateRecords } from '../common/pagination.js';
import { AlignmentType, createConnectionType, createNodeOptions, PairConnection, RunType } from '../common/refs.js';

const EstimateType = builder.objectRef<PrecisionEstimate>('Estimate').implement({
  description: 'An estimated fraction, with a 95% Wilson score interval and finite population correction.',
  fields: (t) => ({
    value: t.exposeFloat('value', { description: 'The fraction in the sample.' }),
    low: t.exposeFloat('low', { description: 'The lower bound, which counts every unsure pair as incorrect.' }),
    high: t.exposeFloat('high', { description: 'The upper bound, which counts every unsure pair as correct.' }),
    sampleSize: t.exposeInt('sampleSize', {
      description: 'The number of decided pairs that the estimate is based on.',
    }),
  }),
});

const AuditResultType = builder.objectRef<AuditSummary>('AuditResult').implement({
  description: "The decisions on an audit's pairs so far.",
  fields: (t) => ({
    correct: t.exposeInt('correct', { description: 'The number of confirmed pairs.' }),
    wrong: t.exposeInt('wrong', { description: 'The number of rejected or excluded pairs.' }),
    unsure: t.exposeInt('unsure', { description: 'The number of pairs that are marked as unsure.' }),
    open: t.exposeInt('open', { description: 'The number of pairs that are not yet reviewed.' }),
    vanished: t.exposeInt('vanished', {
      description:
        'The number of pairs that are no longer links because a refresh has deleted an entity. The estimate ignores them.',
    }),
    precision: t.expose('precision', {
      description:
        'The fraction of the matches that are correct, estimated from the pairs before the first unreviewed one. Null until one of those is confirmed or rejected.',
      type: EstimateType,
      nullable: true,
    }),
  }),
});

export const AuditType = builder.objectRef<AuditRecord>('Audit');

builder.node(AuditType, {
  description: 'A random sample of the undecided matches. Deciding its pairs estimates their precision.',
  ...createNodeOptions<AuditRecord>(
    'Audit',
    ({ id }) => id,
    (id, { sharedLoaders }) => sharedLoaders.getAudit(parseNumericId('Audit', id)),
  ),
  fields: (t) => ({
    run: t.field({
      type: RunType,
      description: 'The run that was current when the sample was drawn.',
      resolve: ({ run }, _, { loaders }) => loaders.getRun(run),
    }),
    author: t.exposeString('author', { description: 'The name of the client that drew the sample.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'The time at which the sample was drawn.' }),
    population: t.exposeInt('population', { description: 'The number of matches that the sample was drawn from.' }),
    pairs: t.field({
      description: 'The sampled pairs in random order, so that each prefix is also a uniform sample.',
      type: PairConnection,
      args: t.arg.connectionArgs(),
      resolve: async (audit, args, { loaders }) => {
        const projection = await getAuditProjection(audit, loaders);
        return paginateByOffset(args, audit.positions.length, ({ offset, limit }) =>
          audit.positions.slice(offset, offset + limit).map((pairIndex) => projection.getPair(pairIndex)),
        );
      },
    }),
    result: t.field({
      description: 'The result for the decisions made so far.',
      type: AuditResultType,
      resolve: (audit, _, { loaders }) => getAuditSummary(audit, loaders),
    }),
  }),
});
const AuditConnection = createConnectionType(AuditType);

builder.objectField(AlignmentType, 'audits', (t) =>
  t.field({
    description: 'The audits of the alignment, oldest first.',
    type: AuditConnection,
    args: t.arg.connectionArgs(),
    resolve: async ({ id }, args, { sharedLoaders }) => paginateRecords(args, await sharedLoaders.listAudits(id)),
  }),
);
