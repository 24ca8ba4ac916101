import { COMMON_OPTIONS, DEFAULT_OPTIONS } from '../../../../linkage/task/options/linkage-options.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import { RETAINED_DRAFT_COUNT } from '../../../../services/runs/run-retention.js';
import { repeatRun, startRun } from '../../../../services/runs/start-run.js';
import { builder } from '../builder.js';
import { alignmentIdArgument, idArgument, requestIdArgument } from '../common/arguments.js';
import { CardinalityOptionType } from '../common/cardinality.js';
import { DELETION_OPTIONS } from '../common/deletion.js';
import { RunType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';
import { LinkageRulesInput } from './linkage-rules.js';
import { EpeaOptionsInput, IptranseOptionsInput } from './method-options.js';
import { createPropertyOptionFields } from './property-options.js';
import { DeviceType, MethodType } from './run.js';

const RunOptionsInput = builder.inputType('RunOptions', {
  description: "Overrides of a run's defaults. A property or class is named by its IRI, local name or column header.",
  fields: (t) => ({
    threshold: t.float({
      required: true,
      defaultValue: DEFAULT_OPTIONS.threshold,
      description: COMMON_OPTIONS.threshold.description,
    }),
    cardinality: t.field({
      type: CardinalityOptionType,
      description: "How many matches an entity may have. Defaults to the alignment's `cardinalityOption`.",
    }),
    ...createPropertyOptionFields((description) => t.stringList({ required: true, defaultValue: [], description })),
    rules: t.field({ type: LinkageRulesInput, description: "Rules that replace all of the alignment's for this run." }),
    epea: t.field({
      type: EpeaOptionsInput,
      description: 'The options of EPEA. They are rejected with any other method.',
    }),
    iptranse: t.field({
      type: IptranseOptionsInput,
      description: 'The options of IPTRANSE. They are rejected with any other method.',
    }),
  }),
});

const draftArgument = builder.args((t) => ({
  draft: t.boolean({
    description: `If true, the run does not become current until \`promoteRun\`. An alignment keeps its ${RETAINED_DRAFT_COUNT} newest successful drafts.`,
  }),
}));

builder.mutationField('startRun', (t) =>
  t.field({
    ...requireRole('admin'),
    description:
      'Queues a run, and returns without waiting for it. The run respects every decision made before it starts training.',
    type: RunType,
    errors: {},
    args: {
      alignmentId: t.arg.id({
        required: true,
        description: 'The id of the alignment whose graphs and decisions the run uses.',
      }),
      method: t.arg({
        type: MethodType,
        required: true,
        defaultValue: DEFAULT_OPTIONS.method,
        description: COMMON_OPTIONS.method.description,
      }),
      device: t.arg({
        type: DeviceType,
        required: true,
        defaultValue: DEFAULT_OPTIONS.device,
        description: 'The device to train on. If it is unavailable on the server, the run fails with the reason.',
      }),
      randomSeed: t.arg.int({
        required: true,
        defaultValue: DEFAULT_OPTIONS.randomSeed,
        description:
          'The seed of the random number generator. On the CPU, the same input and seed give the same pairs.',
      }),
      warmStart: t.arg.boolean({
        description:
          "Whether to start from the current run's match probabilities. Defaults to true if a graph was refreshed since that run. It takes effect only for SOFT_PCG, with the same options as that run, and if not too much has changed.",
      }),
      options: t.arg({
        type: RunOptionsInput,
        description: 'Further options. Values out of range are rejected before the run is queued.',
      }),
      modelFile: t.arg({
        type: 'File',
        description: 'A model to start from: the content of `Run.model`, or a file of `kgfuse align --save-model`.',
      }),
      modelRunId: t.arg.id({
        description: 'The id of a run of any alignment whose model to start from. Mutually exclusive with `modelFile`.',
      }),
      ...draftArgument,
      ...requestIdArgument,
    },
    resolve: (_, request, context) => startRun(request, context),
  }),
);

builder.mutationField('repeatRun', (t) =>
  t.field({
    ...requireRole('admin'),
    description:
      "Like `startRun`, with the current run's method, options, applied threshold and initial model, or with the defaults if there is no run. Use it after a refresh.",
    type: RunType,
    errors: {},
    args: { ...alignmentIdArgument, ...draftArgument, ...requestIdArgument },
    resolve: (_, request, context) => repeatRun(request, context),
  }),
);

builder.mutationField('cancelRun', (t) =>
  t.field({
    ...requireRole('admin'),
    description:
      'Cancels a run that has not yet stored its pairs, and returns it. The previous run stays current. It is rejected once the pairs are stored.',
    type: RunType,
    errors: {},
    args: idArgument,
    resolve: async (_, { id }, { runService, loaders }) => {
      const run = await loaders.getRun(parseNumericId('Run', id));
      await runService.cancelRun(run);
      loaders.clear();
      return loaders.getRun(run.id);
    },
  }),
);

builder.mutationField('deleteRun', (t) =>
  t.field({
    ...DELETION_OPTIONS,
    description: 'Deletes a run with its pairs and audits, and cancels it if it has not ended. Decisions are kept.',
    resolve: async (_, { id }, { runService, loaders }) => {
      const run = await loaders.getRun(parseNumericId('Run', id));
      await runService.deleteRun(run, await loaders.getAlignment(run.alignment));
      return { id };
    },
  }),
);
