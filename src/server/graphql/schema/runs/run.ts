import { DEVICE_CHOICES, METHOD_NAMES } from '../../../../linkage/task/options/linkage-options.js';
import type { PropertyOptions } from '../../../../linkage/task/options/property-options.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import { exportRunModel } from '../../../../services/runs/run-models.js';
import {
  hasPairs,
  type RunProgress,
  type RunRecord,
  type RunStatus,
} from '../../../../storage/repositories/run-record.js';
import { builder } from '../builder.js';
import { idArgument } from '../common/arguments.js';
import { CardinalityType } from '../common/cardinality.js';
import { createEnumType } from '../common/enums.js';
import { AlignmentType, createNodeOptions, RunType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';
import { HintsType } from './property-options.js';

/** A model has megabytes, so the default cost limit admits only a few in one operation. */
const MODEL_COST = 50_000;

export const RunStatusType = builder.enumType('RunStatus', {
  description:
    'The statuses of a run, in order. A run that is interrupted before it has stored its pairs returns to an earlier status.',
  values: {
    QUEUED: { description: 'Waiting for earlier runs, or for a worker.' },
    TRAINING: { description: 'Loading the graphs, and executing the training rounds.' },
    STORING_PAIRS: { description: 'Computing the explanations, and storing the pairs.' },
    STORING_PCG: { description: "The pairs are readable. The PCG's nodes and edges are still being written." },
    SUCCEEDED: { description: 'All results are stored.' },
    FAILED: { description: 'The run failed, and has no pairs. `error` has the cause.' },
    CANCELLED: { description: 'The run was cancelled by a client, and has no pairs.' },
  } satisfies Record<RunStatus, object>,
});

export const MethodType = createEnumType('Method', 'An algorithm that aligns two graphs.', METHOD_NAMES, {
  'soft-pcg': 'Combines evidence from names, values and neighbours. It requires no seeds.',
  epea: 'Embeds pairs of entities, and propagates their similarity along the PCG. It requires seeds.',
  iptranse: "Embeds both graphs' relations and entities in one space, and stores the embeddings. It requires seeds.",
});

export const DeviceType = createEnumType('Device', 'The device that a run trains on.', DEVICE_CHOICES, {
  auto: "The server's best GPU if the job is large enough to offset its startup time, and otherwise the CPU.",
  cuda: 'An NVIDIA GPU, through TensorFlow.',
  webgpu: 'A GPU of any vendor, through WebGPU.',
  cpu: 'The CPU, which is always available.',
});

export const ProgressType = builder.objectRef<RunProgress>('Progress').implement({
  description: 'The state of training after a round.',
  fields: (t) => ({
    round: t.exposeInt('round', { description: 'The round number, starting at 1.' }),
    rounds: t.exposeInt('rounds', { description: 'The planned number of rounds. A method may stop early.' }),
    loss: t.exposeFloat('loss', {
      nullable: true,
      description: 'The training loss. Null in a round that did not train.',
    }),
    candidates: t.exposeInt('candidates', { description: 'The number of pairs that this round scored.' }),
    candidateRecall: t.exposeFloat('candidateRecall', {
      nullable: true,
      description: 'The fraction of the held-out seeds that are among the candidates. Null for SOFT_PCG.',
    }),
    matches: t.exposeInt('matches', { description: 'The number of matches found so far, excluding known pairs.' }),
    secondsLeft: t.exposeFloat('secondsLeft', { description: 'The estimated remaining training time, in seconds.' }),
  }),
});

const TimingsType = builder.objectRef<RunRecord>('Timings').implement({
  description: 'The duration of each finished step of a run, in seconds.',
  fields: (t) => ({
    loading: t.exposeFloat('loadingSeconds', {
      nullable: true,
      description: 'The time to read the graphs and decisions.',
    }),
    training: t.exposeFloat('trainingSeconds', { nullable: true, description: 'The time of all training rounds.' }),
    storingPairs: t.exposeFloat('storingPairsSeconds', {
      nullable: true,
      description: 'The time to explain and write the pairs.',
    }),
    storingPcg: t.exposeFloat('storingPcgSeconds', {
      nullable: true,
      description: "The time to write the PCG's nodes and edges.",
    }),
  }),
});

builder.node(RunType, {
  description: 'One execution of a method on an alignment. It owns a pair-wise connectivity graph (PCG).',
  ...createNodeOptions(
    'Run',
    ({ id }) => id,
    (id, { loaders }) => loaders.getRun(parseNumericId('Run', id)),
  ),
  fields: (t) => ({
    alignment: t.field({
      description: 'The alignment that the run belongs to.',
      type: AlignmentType,
      resolve: ({ alignment }, _, { loaders }) => loaders.getAlignment(alignment),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'The time at which the run was queued.' }),
    method: t.field({
      type: MethodType,
      description: 'The alignment method.',
      resolve: ({ method }) => method as typeof MethodType.$inferType,
    }),
    randomSeed: t.exposeInt('randomSeed', { description: "The seed of the run's random number generator." }),
    hints: t.field({
      type: HintsType,
      description: 'The type and property options of the run. They can be reused with any method.',
      resolve: ({ options }) => JSON.parse(options) as Partial<PropertyOptions>,
    }),
    threshold: t.exposeFloat('threshold', {
      nullable: true,
      description:
        'The threshold that the run was started with, to which `matchCount` refers. Null until its pairs are stored.',
    }),
    cardinality: t.field({
      type: CardinalityType,
      nullable: true,
      description: 'The cardinality that the run used, whether set or estimated. Null until its pairs are stored.',
      resolve: async ({ cardinality, status, alignment }, _, { loaders }) =>
        hasPairs(status) ? (cardinality ?? (await loaders.getAlignment(alignment)).initialCardinality) : null,
    }),
    device: t.field({
      description: 'The device that the run actually uses, so never AUTO. Null until its first round has ended.',
      type: DeviceType,
      nullable: true,
      resolve: ({ device }) => device as typeof DeviceType.$inferType | undefined,
    }),
    warm: t.boolean({
      description: "Whether the run started from the previous run's match probabilities. Null until it has trained.",
      nullable: true,
      resolve: ({ isWarm }) => isWarm,
    }),
    status: t.expose('status', { type: RunStatusType, description: 'The current status.' }),
    error: t.exposeString('error', { nullable: true, description: 'The cause of the failure, if the run failed.' }),
    warnings: t.stringList({
      description:
        'Warnings about options that the data contradicts, such as a rule that matches nothing or a model that does not apply, and the cause if the run found almost no match. Empty until the run has trained.',
      resolve: ({ warnings = '[]' }) => JSON.parse(warnings) as string[],
    }),
    model: t.string({
      description:
        'The trained model as JSON, to be saved as a file for `modelFile` or `kgfuse align --model`. Null until the pairs are stored, for IPTRANSE, and for a resolving alignment.',
      nullable: true,
      complexity: MODEL_COST,
      resolve: (run, _, { database }) => exportRunModel(database, run),
    }),
    progress: t.expose('progress', {
      type: ProgressType,
      nullable: true,
      description: 'The progress after the latest round.',
    }),
    history: t.field({
      type: [ProgressType],
      description: 'The progress after each round so far.',
      resolve: ({ id }, _, { sharedLoaders }) => sharedLoaders.getRunHistory(id),
    }),
    matchCount: t.exposeInt('matchCount', {
      nullable: true,
      description: 'The number of matches, including known pairs.',
    }),
    pairCount: t.exposeInt('pairCount', { nullable: true, description: 'The number of nodes in the PCG.' }),
    edgeCount: t.exposeInt('edgeCount', { nullable: true, description: 'The number of edges in the PCG.' }),
    timings: t.field({ type: TimingsType, description: 'The duration of each step.', resolve: (run) => run }),
  }),
});

builder.queryField('run', (t) =>
  t.field({
    ...requireRole('reader'),
    description: 'The run with this id.',
    type: RunType,
    nullable: true,
    args: idArgument,
    resolve: (_, { id }, { loaders }) => loaders.getRun(parseNumericId('Run', id)),
  }),
);
