import { type AlignmentRecord, getSideGraphId } from '../../../../domain/model/alignment.js';
import { type Cardinality, getCardinalityPolicy } from '../../../../linkage/task/cardinality.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import type { Context } from '../../context.js';
import { builder } from '../builder.js';
import { idArgument } from '../common/arguments.js';
import { CardinalityOptionType, CardinalityType } from '../common/cardinality.js';
import { SHORT_LIST_COMPLEXITY } from '../common/complexity.js';
import { paginateRecords } from '../common/pagination.js';
import {
  AlignmentConnection,
  AlignmentType,
  createConnectionType,
  createNodeOptions,
  GraphType,
  RunType,
  SideType,
} from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';

const RunConnection = createConnectionType(RunType);

async function loadCardinality(
  { currentRun, initialCardinality }: AlignmentRecord,
  { loaders }: Context,
): Promise<Cardinality> {
  const run = currentRun === undefined ? undefined : await loaders.getRun(currentRun);
  return run?.cardinality ?? initialCardinality;
}

builder.node(AlignmentType, {
  description: 'One or more graphs, with the decisions and runs that determine which of their entities are the same.',
  ...createNodeOptions(
    'Alignment',
    ({ id }) => id,
    (id, { loaders }) => loaders.getAlignment(parseNumericId('Alignment', id)),
  ),
  fields: (t) => ({
    name: t.exposeString('name', { description: 'The name of the alignment.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'The time at which the alignment was created.' }),
    resolving: t.exposeBoolean('isResolving', {
      description:
        'True if it was created with `graphIds`: it then clusters the entities within and between its graphs, and its pairs are unordered. False for a two-graph alignment, which links left entities to right ones.',
    }),
    graphs: t.field({
      type: [GraphType],
      description: 'The graphs, in the order of `graphIds`, or the left and the right one.',
      complexity: SHORT_LIST_COMPLEXITY,
      resolve: (alignment, _, { graphs }) => alignment.graphs.map(({ id }) => graphs.getGraph(id)),
    }),
    duplicateFreeGraphs: t.field({
      type: [GraphType],
      description: 'Those of `graphs` that `duplicateFreeGraphIds` listed.',
      complexity: SHORT_LIST_COMPLEXITY,
      resolve: (alignment, _, { graphs }) =>
        alignment.graphs.filter(({ isDuplicateFree }) => isDuplicateFree).map(({ id }) => graphs.getGraph(id)),
    }),
    left: t.field({
      type: GraphType,
      description: 'The left graph. For a resolving alignment, the first of `graphs`.',
      resolve: (alignment, _, { graphs }) => graphs.getGraph(getSideGraphId(alignment, 'left')),
    }),
    right: t.field({
      type: GraphType,
      description: 'The right graph. For a resolving alignment, the second of `graphs`, or the only one.',
      resolve: (alignment, _, { graphs }) => graphs.getGraph(getSideGraphId(alignment, 'right')),
    }),
    cardinalityOption: t.expose('cardinalityOption', {
      type: CardinalityOptionType,
      description: 'The cardinality that the alignment was created with. It is the default of its runs.',
    }),
    cardinality: t.field({
      type: CardinalityType,
      description:
        "The current run's cardinality. Without a run, it is `cardinalityOption`, or for AUTO an estimate from the seeds.",
      resolve: (alignment, _, context) => loadCardinality(alignment, context),
    }),
    manyToOne: t.boolean({
      description: 'Whether `cardinality` lets several left entities match one right entity.',
      resolve: async (alignment, _, context) =>
        !getCardinalityPolicy(await loadCardinality(alignment, context)).isUnique('right'),
    }),
    uniqueSides: t.field({
      type: [SideType],
      description:
        'The sides whose entities have at most one match under `cardinality`. Confirming a pair excludes the other pairs of its entities on these sides.',
      resolve: async (alignment, _, context) =>
        getCardinalityPolicy(await loadCardinality(alignment, context)).uniqueSides,
    }),
    seedCount: t.exposeInt('seedCount', {
      description: 'The number of seeds (known matches) that the alignment was created with.',
    }),
    warnings: t.exposeStringList('warnings', { description: 'Problems found in the seeds.' }),
    eventCursor: t.exposeID('lastEvent', {
      description:
        "The cursor of the latest event. Pass it as a subscription's `after` to receive all events since this query.",
    }),
    currentRun: t.field({
      description:
        'The last run to be queued or promoted of those that have stored their pairs and are not drafts. Null if there is none.',
      type: RunType,
      nullable: true,
      resolve: ({ currentRun }, _, { loaders }) => (currentRun === undefined ? null : loaders.getRun(currentRun)),
    }),
    runs: t.field({
      description: 'The runs of the alignment, oldest first.',
      type: RunConnection,
      args: t.arg.connectionArgs(),
      resolve: async ({ id }, args, { sharedLoaders }) => paginateRecords(args, await sharedLoaders.listRuns(id)),
    }),
  }),
});

builder.queryFields((t) => ({
  alignments: t.field({
    ...requireRole('reader'),
    description: 'All alignments, oldest first.',
    type: AlignmentConnection,
    args: t.arg.connectionArgs(),
    resolve: async (_, args, { sharedLoaders }) => paginateRecords(args, await sharedLoaders.listAlignments()),
  }),
  alignment: t.field({
    ...requireRole('reader'),
    description: 'The alignment with this id.',
    type: AlignmentType,
    nullable: true,
    args: idArgument,
    resolve: (_, { id }, { loaders }) => loaders.getAlignment(parseNumericId('Alignment', id)),
  }),
}));
