import { MAX_GRAPHS_PER_ALIGNMENT } from '../../../../domain/model/record-id.js';
import { createImportRequest } from '../../../../services/alignments/create-import-request.js';
import type { SeedPreview } from '../../../../services/decisions/import-requests.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import { encodeRules } from '../../../../services/runs/linkage-rules.js';
import { builder } from '../builder.js';
import {
  alignmentIdArgument,
  LEFT_GRAPH_OPTIONS,
  metadataFileArgument,
  requestIdArgument,
  RIGHT_GRAPH_OPTIONS,
} from '../common/arguments.js';
import { CardinalityOptionType } from '../common/cardinality.js';
import { DELETION_OPTIONS } from '../common/deletion.js';
import { AlignmentType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';
import { LinkageRulesInput } from '../runs/linkage-rules.js';

const SeedInput = builder.inputType('SeedInput', {
  description: 'Two entities that are known to be the same.',
  fields: (t) => ({
    left: t.string({ required: true, description: 'The source id of the left entity.' }),
    right: t.string({ required: true, description: 'The source id of the right entity.' }),
    leftGraphId: t.id(LEFT_GRAPH_OPTIONS),
    rightGraphId: t.id(RIGHT_GRAPH_OPTIONS),
  }),
});

const SeedPreviewType = builder.objectRef<SeedPreview>('SeedPreview').implement({
  description: 'The result of `previewSeeds`.',
  fields: (t) => ({
    seedCount: t.exposeInt('seedCount', { description: 'The number of seeds.' }),
    decisionCount: t.exposeInt('decisionCount', {
      description: 'The number of other decisions in the file, such as rejections.',
    }),
    warnings: t.exposeStringList('warnings', { description: 'Problems found in the seeds.' }),
  }),
});

const alignmentSourceArguments = builder.args((t) => ({
  leftGraphId: t.id({ description: 'The id of the left graph of a two-graph alignment.' }),
  rightGraphId: t.id({ description: 'The id of the right graph, in which matches are searched.' }),
  graphIds: t.idList({
    description: `The ids of 1 to ${MAX_GRAPHS_PER_ALIGNMENT} graphs, in place of \`leftGraphId\` and \`rightGraphId\`. They make a resolving alignment, which finds duplicates within each graph and matches between them.`,
  }),
  duplicateFreeGraphIds: t.idList({
    description: 'Those of `graphIds` that have no duplicates. Only a confirmation joins two entities of such a graph.',
  }),
  cardinality: t.field({
    type: CardinalityOptionType,
    required: true,
    defaultValue: 'auto',
    description: 'How many matches an entity may have in a two-graph alignment. A run can override it.',
  }),
  manyToOne: t.boolean({
    description: 'True is the same as the cardinality MANY_TO_ONE, and false as ONE_TO_ONE.',
  }),
  seeds: t.field({
    type: [SeedInput],
    description: 'Pairs that are known to be the same. Mutually exclusive with `seedFile`.',
  }),
  seedFile: t.field({
    type: 'File',
    description:
      'Seeds as two columns of source ids, `owl:sameAs`, SSSOM, the Alignment format, or any export of links or decisions. Rejections in the file are recorded too.',
  }),
  ...metadataFileArgument,
  encoding: t.string({ description: 'The character encoding of `seedFile`, if it is not UTF-8.' }),
}));

builder.mutationFields((t) => ({
  createAlignment: t.field({
    ...requireRole('admin'),
    description:
      'Creates a two-graph alignment, or a resolving alignment of one or more graphs. Seeds are optional, and are given as a file or as a list.',
    type: AlignmentType,
    errors: {},
    args: {
      name: t.arg.string({ description: 'The name of the alignment. Defaults to the names of its graphs.' }),
      ...alignmentSourceArguments,
      rules: t.arg({ type: LinkageRulesInput, description: 'The rules that its runs inherit.' }),
      ...requestIdArgument,
    },
    resolve: async (_, args, context) => {
      const { alignmentService, loaders, idempotency, session } = context;
      const id = await idempotency.runOnce(session, 'createAlignment', args, async (idempotencyKey) => {
        const request = await createImportRequest(args, context.graphs);
        const rules = await encodeRules(args.rules, request, context);
        return alignmentService.importAlignment({ ...request, name: args.name ?? request.name, rules }, idempotencyKey);
      });
      return loaders.getAlignment(id);
    },
  }),
  setLinkageRules: t.field({
    ...requireRole('admin'),
    description: 'Replaces the rules that new runs of an alignment inherit. Existing runs keep theirs.',
    type: AlignmentType,
    errors: {},
    args: {
      ...alignmentIdArgument,
      rules: t.arg({ type: LinkageRulesInput, description: 'The new rules. Null removes all.' }),
    },
    resolve: async (_, { alignmentId, rules }, context) => {
      const { alignmentService, loaders } = context;
      const alignment = await loaders.getAlignment(parseNumericId('Alignment', alignmentId));
      await alignmentService.setRules(alignment.id, await encodeRules(rules, alignment, context));
      loaders.clear();
      return loaders.getAlignment(alignment.id);
    },
  }),
  previewSeeds: t.field({
    ...requireRole('admin'),
    description: 'A dry run of `createAlignment`, which stores nothing.',
    type: SeedPreviewType,
    errors: {},
    args: alignmentSourceArguments,
    resolve: async (_, args, context) =>
      context.alignmentService.previewSeeds(await createImportRequest(args, context.graphs)),
  }),
  deleteAlignment: t.field({
    ...DELETION_OPTIONS,
    description: 'Deletes an alignment with its runs and all its decisions. Its graphs are kept.',
    resolve: async (_, { id }, { alignmentService, loaders }) => {
      await alignmentService.deleteAlignment(await loaders.getAlignment(parseNumericId('Alignment', id)));
      return { id };
    },
  }),
}));
