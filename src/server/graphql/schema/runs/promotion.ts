import { getMinThreshold } from '../../../../domain/decisions/adjust-threshold.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import { isOutdated, promoteRun, setThreshold } from '../../../../services/runs/promote-run.js';
import { getAppliedThreshold } from '../../../../storage/repositories/run-record.js';
import { builder } from '../builder.js';
import { alignmentIdArgument, idArgument, requestIdArgument } from '../common/arguments.js';
import { DELETION_OPTIONS } from '../common/deletion.js';
import { AlignmentType, RunType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';

builder.objectFields(RunType, (t) => ({
  draft: t.boolean({
    description: 'Whether the run was started as a draft, and has not been promoted. A draft is never current.',
    resolve: ({ isDraft = false }) => isDraft,
  }),
  outdated: t.boolean({
    description: 'Whether a graph has been refreshed since the run started training.',
    resolve: async (run, _, { loaders }) => isOutdated(run, await loaders.getAlignment(run.alignment)),
  }),
  appliedThreshold: t.float({
    description:
      "The threshold that determines the run's links: the last one given to `setThreshold` or `promoteRun`, or else `threshold`. Null until its pairs are stored.",
    nullable: true,
    resolve: getAppliedThreshold,
  }),
}));

builder.objectFields(AlignmentType, (t) => ({
  threshold: t.float({
    description: "The current run's `appliedThreshold`. Null if there is no current run.",
    nullable: true,
    resolve: async ({ currentRun }, _, { loaders }) =>
      currentRun === undefined ? null : getAppliedThreshold(await loaders.getRun(currentRun)),
  }),
  minThreshold: t.float({
    description: 'The lowest threshold that can be applied without a new run.',
    resolve: getMinThreshold,
  }),
}));

const switchArguments = builder.args((t) => ({
  expectedCurrentRunId: t.id({
    description: 'If given, the request is rejected unless this run is current, as it was in your comparison.',
  }),
  ...requestIdArgument,
}));

builder.mutationFields((t) => ({
  promoteRun: t.field({
    ...requireRole('admin'),
    description:
      'Atomically makes a successful draft or an earlier run the current one, and returns it. It is rejected while a run that is not a draft is unfinished.',
    type: RunType,
    errors: {},
    args: {
      ...idArgument,
      threshold: t.arg.float({ description: "The threshold to apply. Defaults to the run's `appliedThreshold`." }),
      allowOutdated: t.arg.boolean({
        required: true,
        defaultValue: false,
        description: 'Whether to promote the run even if it is `outdated`.',
      }),
      ...switchArguments,
    },
    resolve: (_, request, context) => promoteRun(request, context),
  }),
  setThreshold: t.field({
    ...requireRole('admin'),
    description:
      "Atomically changes the threshold of an alignment's current run, without training. Decisions and the cardinality still apply. `repeatRun` inherits it.",
    type: AlignmentType,
    errors: {},
    args: {
      ...alignmentIdArgument,
      threshold: t.arg.float({
        description:
          'At least `Alignment.minThreshold`, and below 1. Null restores the threshold that the run was started with.',
      }),
      ...switchArguments,
    },
    resolve: (_, request, context) => setThreshold(request, context),
  }),
  discardDraft: t.field({
    ...DELETION_OPTIONS,
    description: 'Like `deleteRun`, but it is rejected unless the run is a draft.',
    resolve: async (_, { id }, { runService, loaders }) => {
      const run = await loaders.getRun(parseNumericId('Run', id));
      await runService.deleteRun(run, await loaders.getAlignment(run.alignment), { requiresDraft: true });
      return { id };
    },
  }),
}));
