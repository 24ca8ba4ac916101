import {
  diffEntities,
  MAX_COMPARED_NEIGHBOURS,
  type PropertyDiff,
  type StatementComparison,
} from '../../../../domain/fusion/entity-diff.js';
import { SIDES } from '../../../../graph/model/side.js';
import { createStatementQuery } from '../../../../services/queries/fusion-queries.js';
import { getPairEntity } from '../../../../services/queries/pair-queries.js';
import { requirePairEntities } from '../../../../services/requests/pair-arguments.js';
import { builder } from '../builder.js';
import { pairArguments } from '../common/arguments.js';
import { SHORT_LIST_COMPLEXITY, STATEMENT_READ_COMPLEXITY } from '../common/complexity.js';
import { AlignmentType, PairType } from '../common/refs.js';
import { DirectionType, getDirection } from '../entities/entity.js';
import { namesArgument, StatementType } from '../entities/statement.js';
import { AgreementType } from './explanation.js';

const ComparisonType = builder.objectRef<StatementComparison>('Comparison').implement({
  description: 'A statement of the left entity, compared with one of the right entity.',
  fields: (t) => ({
    left: t.expose('left', { type: StatementType, description: 'The statement of the left entity.' }),
    right: t.expose('right', { type: StatementType, description: 'The statement of the right entity.' }),
    agreement: t.expose('agreement', {
      type: AgreementType,
      description: 'The level of agreement. For neighbours, it is EQUAL or DIFFERENT.',
    }),
  }),
});

const PropertyDiffType = builder.objectRef<PropertyDiff>('PropertyDiff').implement({
  description: 'The comparison of two entities in attributes or relations that have the same name, or that correspond.',
  fields: (t) => ({
    name: t.exposeString('name', {
      description:
        'The IRI or column header of the property. An outgoing one takes precedence, and then that of the older graph.',
    }),
    direction: t.field({
      type: DirectionType,
      description: 'The direction of the property in `name`.',
      resolve: getDirection,
    }),
    agreed: t.expose('agreed', {
      description: 'Equal values, and linked neighbours.',
      type: [ComparisonType],
      complexity: SHORT_LIST_COMPLEXITY,
    }),
    contradicted: t.expose('contradicted', {
      description:
        "Unequal values in the same language, each with the most similar value of the other side. Also each side's only neighbour, if the two are known to differ.",
      type: [ComparisonType],
      complexity: SHORT_LIST_COMPLEXITY,
    }),
    onlyLeft: t.field({
      description: 'The statements of the left entity that the right entity lacks.',
      type: [StatementType],
      complexity: SHORT_LIST_COMPLEXITY,
      resolve: ({ only }) => only.left,
    }),
    onlyRight: t.field({
      description: 'The statements of the right entity that the left entity lacks.',
      type: [StatementType],
      complexity: SHORT_LIST_COMPLEXITY,
      resolve: ({ only }) => only.right,
    }),
    truncated: t.exposeBoolean('isTruncated', {
      description: `Whether a side has over ${MAX_COMPARED_NEIGHBOURS} neighbours for this property. If so, the lists are correct but incomplete.`,
    }),
  }),
});

builder.objectField(PairType, 'diff', (t) =>
  t.field({
    description:
      'The statements on which the two entities agree, that contradict each other, or that only one has, by property.',
    type: [PropertyDiffType],
    complexity: STATEMENT_READ_COMPLEXITY,
    args: namesArgument,
    resolve: async (pair, { names }, context) => {
      const [left, right] = await Promise.all(SIDES.map(async (side) => getPairEntity(pair, side, context.graphs)));
      return diffEntities(pair.projection, { left, right }, createStatementQuery(names, context));
    },
  }),
);

builder.objectField(AlignmentType, 'diff', (t) =>
  t.field({
    description: 'Like `Pair.diff`, for any left entity and any right entity.',
    type: [PropertyDiffType],
    complexity: STATEMENT_READ_COMPLEXITY,
    args: { ...pairArguments, ...namesArgument },
    resolve: async (alignment, args, context) => {
      const [projection, entities] = await Promise.all([
        context.loaders.getProjection(alignment.id),
        requirePairEntities(alignment, args, context.graphs),
      ]);
      return diffEntities(projection, entities, createStatementQuery(args.names, context));
    },
  }),
);
