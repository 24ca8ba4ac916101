import { type Decision, getEntityId } from '../../../../domain/model/decision.js';
import type { Entity } from '../../../../domain/model/entity.js';
import type { Verdict } from '../../../../graph/model/labels.js';
import type { Side } from '../../../../graph/model/side.js';
import {
  createDecisionPredicate,
  type DecisionFilter,
  getAlignmentEntity,
} from '../../../../services/queries/alignment-queries.js';
import { getBatchById, getDecisionById } from '../../../../services/requests/node-lookup.js';
import type { Context } from '../../context.js';
import { builder } from '../builder.js';
import { getScanComplexity } from '../common/complexity.js';
import { paginateArray, paginateFiltered } from '../common/pagination.js';
import {
  AlignmentType,
  createNodeOptions,
  DecisionConnection,
  DecisionType,
  EntityType,
  PairType,
} from '../common/refs.js';

export const VerdictType = builder.enumType('Verdict', {
  description: 'The assertion that a decision makes.',
  values: {
    SAME: { description: 'The two entities are the same.' },
    DIFFERENT: { description: 'The two entities are different. No later run suggests the pair.' },
    BROAD: {
      description:
        'The right entity is broader than the left one: `left skos:broadMatch right`. The pair is not linked, as with DIFFERENT.',
    },
    NARROW: {
      description:
        'The right entity is narrower than the left one: `left skos:narrowMatch right`. The pair is not linked, as with DIFFERENT.',
    },
    CLOSE: {
      description:
        'The two entities are similar but not the same: `skos:closeMatch`. The pair is not linked, as with DIFFERENT.',
    },
    RELATED: {
      description:
        'The two entities are associated but not the same: `skos:relatedMatch`. The pair is not linked, as with DIFFERENT.',
    },
    UNSURE: { description: 'The curator cannot decide. Any later decision may replace this one.' },
    NO_COUNTERPART: { description: 'The entity has no counterpart in the other graph.' },
    UNDO: { description: 'Reverts an earlier decision, as if it had never been made.' },
  } satisfies Record<Verdict, object>,
});

function getDecisionEntity(decision: Decision, side: Side, context: Context): Promise<Entity> | null {
  const entityId = getEntityId(side, decision);
  return entityId === null ? null : getAlignmentEntity(decision.alignment, side, entityId, context);
}

export const BatchType = builder.objectRef<readonly Decision[]>('DecisionBatch');

builder.node(BatchType, {
  description: 'The decisions that one request recorded. They can be undone together.',
  ...createNodeOptions<readonly Decision[]>(
    'DecisionBatch',
    ([{ alignment, number }]) => `${alignment}:${number}`,
    (id, { loaders }) => getBatchById(id, loaders),
  ),
  fields: (t) => ({
    decisions: t.field({
      description: 'The decisions, in the order of the request.',
      type: DecisionConnection,
      args: t.arg.connectionArgs(),
      resolve: (decisions, args) => paginateArray(args, decisions),
    }),
  }),
});

builder.node(DecisionType, {
  description: "A seed, or a curator's verdict on a pair or on one entity. It is never modified or deleted.",
  ...createNodeOptions<Decision>(
    'Decision',
    ({ alignment, number }) => `${alignment}:${number}`,
    (id, { loaders }) => getDecisionById(id, loaders),
  ),
  fields: (t) => ({
    verdict: t.expose('verdict', { type: VerdictType, description: 'The verdict of the decision.' }),
    left: t.field({
      description: 'The left entity. Null if the decision is on a right entity only.',
      type: EntityType,
      nullable: true,
      resolve: (decision, _, context) => getDecisionEntity(decision, 'left', context),
    }),
    right: t.field({
      description: 'The right entity. Null if the decision is on a left entity only.',
      type: EntityType,
      nullable: true,
      resolve: (decision, _, context) => getDecisionEntity(decision, 'right', context),
    }),
    pair: t.field({
      description: 'The pair in its current state. Null if the decision is on one entity.',
      type: PairType,
      nullable: true,
      resolve: async ({ alignment, leftId, rightId }, _, { loaders }) =>
        leftId === null || rightId === null
          ? null
          : (await loaders.getProjection(alignment)).findPair({ leftId, rightId }),
    }),
    alignment: t.field({
      type: AlignmentType,
      description: 'The alignment that the decision belongs to.',
      resolve: ({ alignment }, _, { loaders }) => loaders.getAlignment(alignment),
    }),
    author: t.exposeString('author', {
      description:
        'The name in the credential that recorded the decision, or the author in its file. A seed file without one gives `seeds`.',
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'The time at which the decision was recorded.' }),
    note: t.exposeString('note', { nullable: true, description: "The author's free-text note." }),
    stands: t.boolean({
      description: 'Whether the decision is in effect. False once it is replaced or undone, and for an UNDO.',
      resolve: async (decision, _, { loaders }) =>
        (await loaders.getProjection(decision.alignment)).decisionLog.isEffective(decision),
    }),
    vanished: t.boolean({
      description:
        'Whether a refresh has deleted one of its entities. The decision is not enforced until that entity is added again.',
      resolve: async (decision, _, { loaders }) =>
        (await loaders.getProjection(decision.alignment)).decisionLog.hasDeletedEntity(decision),
    }),
    suspended: t.boolean({
      description:
        'Whether the decision is in effect but not enforced: a seed that the current run contradicts, a confirmation whose entity has since been confirmed in another pair, or a `vanished` decision.',
      resolve: async (decision, _, { loaders }) => {
        const { decisionLog } = await loaders.getProjection(decision.alignment);
        return decisionLog.isEffective(decision) && !decisionLog.isBinding(decision);
      },
    }),
    undoes: t.field({
      description: 'The decision that an UNDO reverts. Null for other verdicts.',
      type: DecisionType,
      nullable: true,
      resolve: async ({ alignment, undoes }, _, { loaders }) =>
        undoes === undefined ? null : (await loaders.getProjection(alignment)).decisionLog.getDecision(undoes),
    }),
    undoneBy: t.field({
      description: 'The UNDO that reverted this decision, if any.',
      type: DecisionType,
      nullable: true,
      resolve: async (decision, _, { loaders }) =>
        (await loaders.getProjection(decision.alignment)).decisionLog.findUndo(decision),
    }),
    batch: t.field({
      description: 'The batch of the decision. Null for a seed.',
      type: BatchType,
      nullable: true,
      resolve: async ({ alignment, batch }, _, { loaders }) =>
        batch === undefined ? null : (await loaders.getProjection(alignment)).decisionLog.getBatch(batch),
    }),
  }),
});

function isFiltered({ author, verdict, vanished }: DecisionFilter): boolean {
  return (author ?? verdict ?? vanished) != null;
}

builder.objectField(AlignmentType, 'decisions', (t) =>
  t.field({
    description: "The audit log: all curators' decisions and undos, oldest first. Paginate with `last` for the newest.",
    type: DecisionConnection,
    args: {
      author: t.arg.string({ description: 'Returns only decisions by this author.' }),
      verdict: t.arg({ type: [VerdictType], description: 'Returns only decisions with one of these verdicts.' }),
      vanished: t.arg.boolean({
        description:
          'If true, returns only decisions on a deleted entity, including seeds. If false, returns only the others.',
      }),
      ...t.arg.connectionArgs(),
    },
    complexity: (args) => getScanComplexity(args, isFiltered(args)),
    resolve: async ({ id, seedCount }, args, { loaders }) => {
      const { decisionLog } = await loaders.getProjection(id);

      // The seeds are the first decisions of the log.
      return paginateFiltered(
        args,
        { start: args.vanished ? 0 : seedCount, end: decisionLog.count },
        isFiltered(args) ? createDecisionPredicate(decisionLog, args) : undefined,
        (decisionNumber) => decisionLog.getDecision(decisionNumber),
      );
    },
  }),
);
