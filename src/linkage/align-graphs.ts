import { selectDevice } from '../compute/devices/device.js';
import type { KnowledgeGraph } from '../graph/model/knowledge-graph.js';
import { Alignment } from './alignment.js';
import { selectMatches } from './assignment/match-selection.js';
import { Ranking } from './assignment/ranking.js';
import { diagnoseMissingMatches } from './explanation/missing-matches.js';
import type { Method, MethodInput, PreviousRun } from './methods/method.js';
import { estimateCardinality } from './preprocessing/estimate-cardinality.js';
import { preprocessGraphs } from './preprocessing/preprocess-graphs.js';
import { resolveLabels } from './preprocessing/resolve-labels.js';
import { listRuleWarnings } from './preprocessing/rules/rule-warnings.js';
import { createProgressTracker, type Progress } from './progress.js';
import { areTabular } from './records/record-tables.js';
import { remapPreviousAlignment } from './remap-previous-run.js';
import type { ModelState } from './scoring/model-state.js';
import { describeUnusedModel } from './scoring/saved-model.js';
import type { Checkpoints } from './task/checkpoints.js';
import type { LabelledLinks } from './task/labels.js';
import type { LinkageTask } from './task/linkage-task.js';
import {
  type LinkageOptions,
  type MethodName,
  type ResolvedOptions,
  resolveOptions,
} from './task/options/linkage-options.js';
import { createRules } from './task/rules.js';

export interface RunOptions extends LinkageOptions, Pick<MethodInput, 'keepsScorer'> {
  /** A run on previous versions of the graphs, or with other labels. Ignored unless the method `supportsWarmStart`. */
  readonly earlier?: PreviousRun | Alignment;
  /**
   * The `state` of a previous result, for any graphs. It initializes the model's weights if the features are the same.
   * Otherwise the run warns.
   */
  readonly state?: ModelState;
  /** Lets an interrupted run resume from its last checkpoint. */
  readonly checkpoints?: Checkpoints;
  readonly signal?: AbortSignal;
  /** Called after each round. The next round waits for it. */
  readonly onProgress?: (progress: Progress) => void | Promise<void>;
  /** Called for options that the data contradicts, and with the cause if the run finds almost no match. */
  readonly onWarning?: (warning: string) => void;
}

/** Methods are loaded lazily, because EPEA imports TensorFlow.js. */
const METHOD_LOADERS: Record<MethodName, () => Promise<Method>> = {
  'soft-pcg': async () => (await import('./methods/soft-pcg/soft-pcg.js')).runSoftPcg,
  epea: async () => (await import('./methods/epea/epea.js')).runEpea,
  iptranse: async () => (await import('./methods/iptranse/iptranse.js')).runIptranse,
};

/** Whether `method` can update a previous run incrementally. */
export function supportsWarmStart(method: MethodName): boolean {
  return method === 'soft-pcg';
}

/** Links two graphs in memory. This is the engine's entry point for the library, the command line and the server. */
export async function alignGraphs(
  left: KnowledgeGraph,
  right: KnowledgeGraph,
  links: Partial<LabelledLinks>,
  { onProgress, ...runOptions }: RunOptions = {},
): Promise<Alignment> {
  const { task, method, input } = await prepareRun(left, right, links, runOptions);
  const trackProgress = createProgressTracker(left, right);
  const result = await method({
    ...input,
    onIteration: async (report) => onProgress?.(trackProgress(report, selectMatches(report, task))),
  });
  const modelWarning =
    input.state && describeUnusedModel(input.state, result.state, task.options.method, areTabular(task.sources));
  if (modelWarning) runOptions.onWarning?.(modelWarning);
  const ranking = new Ranking(task, result);
  const diagnosis = diagnoseMissingMatches(ranking);
  if (diagnosis !== undefined) runOptions.onWarning?.(diagnosis);
  return new Alignment(left, right, ranking, result, links.curatedMappings);
}

/** Validates the options, builds the task and loads its method, without running it. */
export async function prepareRun(
  left: KnowledgeGraph,
  right: KnowledgeGraph,
  links: Partial<LabelledLinks>,
  { state, earlier, checkpoints, signal, keepsScorer, onWarning, ...linkageOptions }: Omit<RunOptions, 'onProgress'>,
): Promise<{ task: LinkageTask; method: Method; input: Omit<MethodInput, 'onIteration'> }> {
  const options = resolveOptions(linkageOptions);
  // Throws for an unavailable device before any work is done.
  await selectDevice(options.device, { benefitsFromGpu: false });
  const task = createLinkageTask(left, right, links, options);
  if (onWarning)
    for (const warning of [...task.sources.warnings, ...listRuleWarnings(task, [left, right])]) onWarning(warning);
  const previous = supportsWarmStart(options.method) ? earlier : undefined;
  const previousRun = previous instanceof Alignment ? remapPreviousAlignment(previous, left, right) : previous;
  const method = await METHOD_LOADERS[options.method]();
  return { task, method, input: { ...task, state, previousRun, checkpoints, signal, keepsScorer } };
}

function createLinkageTask(
  left: KnowledgeGraph,
  right: KnowledgeGraph,
  links: Partial<LabelledLinks>,
  { cardinality: cardinalityOption, ...options }: ResolvedOptions,
): LinkageTask {
  const { seeds = [], confirmed = [] } = links;
  const isCardinalityEstimated = cardinalityOption === 'auto';
  const sources = preprocessGraphs(left, right, options, [...seeds, ...confirmed]);
  const cardinality = isCardinalityEstimated ? estimateCardinality(sources, links) : cardinalityOption;
  const labels = resolveLabels(sources, links, { cardinality, isCardinalityEstimated });
  return { sources, cardinality, isCardinalityEstimated, labels, rules: createRules(sources, labels), options };
}
