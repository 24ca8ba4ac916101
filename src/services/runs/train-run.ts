import { reselectMatches } from '../../domain/decisions/adjust-threshold.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import type { Decision } from '../../domain/model/decision.js';
import { listGraphSourceNames } from '../../domain/model/graph-record.js';
import type { Scores } from '../../domain/model/scores.js';
import type { ModelState } from '../../linkage/scoring/model-state.js';
import { resolveOptions } from '../../linkage/task/options/linkage-options.js';
import { listPcgRelations, type Pcg } from '../../storage/arrays/pcg-columns.js';
import { loadSnapshot } from '../../storage/arrays/snapshots.js';
import { loadTranslations } from '../../storage/arrays/translations.js';
import type { Database } from '../../storage/client/database.js';
import { loadPcg } from '../../storage/projections/pcg-projection.js';
import {
  type CheckpointRecord,
  deleteCheckpoints,
  parseCheckpointRecord,
} from '../../storage/repositories/checkpoints.js';
import { readDecisions } from '../../storage/repositories/decisions.js';
import type { AlignmentEvent } from '../../storage/repositories/events.js';
import { findGraph } from '../../storage/repositories/graphs.js';
import { findInitialState, findRuns } from '../../storage/repositories/runs.js';
import type { RunChanges, RunRecord } from '../../storage/repositories/run-record.js';
import { deleteRunResults } from '../../storage/run-results.js';
import { openCheckpoints } from './checkpoints.js';
import { getLinkageOptions } from './linkage-rules.js';
import { createWithdrawalEvents } from './pair-events.js';
import { saveRunResult } from './save-run-result.js';
import { trainAlignment } from './train-alignment.js';
import { trainResolution } from './train-resolution.js';
import type { Trainer, TrainingInput } from './trainer.js';
import { loadGraphChanges, shouldWarmStart } from './warm-start.js';

export interface RunAttempt {
  readonly database: Database;
  readonly run: RunRecord;
  /** The alignment at the start of this attempt. */
  readonly alignment: AlignmentRecord;
  readonly checkpointSeconds: number;
  /** Updates the run and appends `events` to the alignment's log, in one transaction. */
  readonly commitChanges: (changes: RunChanges, events?: readonly AlignmentEvent[]) => Promise<void>;
  /** Returns the seconds since its previous call, or since the start of the attempt. */
  readonly takeLapSeconds: () => number;
}

interface StartingPoint {
  /** With the graph versions and the decision count that the run uses. */
  readonly alignment: AlignmentRecord;
  readonly previousRun: RunRecord | undefined;
  readonly checkpoint: CheckpointRecord | undefined;
}

/**
 * Loads a run's inputs, links them and stores the pairs, which makes the run current unless it is a draft. Returns its
 * PCG and, if the run can take over the previous run's projection, that run's PCG.
 */
export async function trainRun(attempt: RunAttempt): Promise<{ pcg: Pcg; previousPcg?: Pcg }> {
  const { database, run, checkpointSeconds, commitChanges, takeLapSeconds } = attempt;
  const { alignment, previousRun, checkpoint } = await beginTraining(attempt);

  const graphs = await Promise.all(
    alignment.graphs.map(({ id }, index) => findGraph(database, id, alignment.versions[index])),
  );
  const [snapshots, decisions, previousPcg, options] = await Promise.all([
    Promise.all(graphs.map((graph) => loadSnapshot(database, graph))),
    loadDecisions(database, alignment),
    previousRun && loadPcg(database, alignment, previousRun),
    loadOptions(database, run),
  ]);
  const previous =
    previousRun && previousPcg && shouldWarmStart(previousRun, run, alignment)
      ? {
          run: previousRun,
          scores: previousPcg.scores,
          changes: await loadGraphChanges(database, previousRun, alignment, snapshots),
        }
      : undefined;
  const loadingSeconds = takeLapSeconds();

  const warnings: string[] = [];
  const train: Trainer = alignment.isResolving ? trainResolution : trainAlignment;
  const { properties, events, buildOutput } = await train({
    database,
    run,
    alignment,
    snapshots,
    sourceNames: listGraphSourceNames(graphs),
    decisions,
    options: { ...options, onWarning: (warning) => warnings.push(warning) },
    checkpoints: await openCheckpoints(database, run.id, checkpointSeconds, checkpoint),
    previous,
    reportProgress: (device, progress, roundEvents) =>
      commitChanges({ status: 'TRAINING', device, progress }, roundEvents),
  });
  await commitChanges(
    {
      status: 'STORING_PAIRS',
      ...properties,
      warnings: JSON.stringify(warnings),
      loadingSeconds,
      trainingSeconds: takeLapSeconds(),
    },
    events,
  );

  const output = await buildOutput();
  const previousScores = previousRun && previousPcg && adjustMatches(previousPcg.scores, previousRun, alignment);
  const { scores, summary } = await saveRunResult(database, run.id, alignment, output, previousScores);
  await commitChanges({
    status: 'STORING_PCG',
    ...summary,
    threshold: resolveOptions({ threshold: options.threshold }).threshold,
    // The run has made progress, so earlier interruptions no longer count towards the attempt limit.
    attemptCount: 1,
    storingPairsSeconds: takeLapSeconds(),
  });
  const pcg = { run: run.id, scores, edges: output.edges, relations: listPcgRelations(alignment, graphs) };
  const canReuseProjection = properties.isWarm && !run.isDraft && previousRun?.pcgCursor.state === 'complete';
  return { pcg, previousPcg: canReuseProjection ? previousPcg : undefined };
}

/** Returns the `scores` of `run` with the matches of its adjusted threshold, if it is a two-graph run that has one. */
function adjustMatches(scores: Scores, run: RunRecord, alignment: AlignmentRecord): Scores {
  const { adjustedThreshold, cardinality = alignment.initialCardinality } = run;
  if (adjustedThreshold === undefined || alignment.isResolving) return scores;
  return { ...scores, match: reselectMatches(scores, cardinality, adjustedThreshold) };
}

async function loadOptions(database: Database, run: RunRecord): Promise<TrainingInput['options']> {
  const options = getLinkageOptions(run);
  const translations = run.translations === undefined ? undefined : await loadTranslations(database, run.translations);
  const initialState = await findInitialState(database, run.id);
  return {
    ...options,
    epea: { ...options.epea, translations },
    state: initialState === undefined ? undefined : (JSON.parse(initialState) as ModelState),
  };
}

/** Chooses the run's inputs, records them with the status `TRAINING`, and discards the output of earlier attempts. */
async function beginTraining({ database, run, alignment, commitChanges }: RunAttempt): Promise<StartingPoint> {
  const isRetry = run.versions !== undefined;
  const { currentRun } = alignment;
  const previousRunIds = currentRun !== undefined && currentRun < run.id ? [currentRun] : [];
  const previousRun = (await findRuns(database, previousRunIds)).at(0);
  // A checkpoint is valid only for the inputs that it was made from, so a resumed run ignores later decisions and versions.
  const checkpoint = run.previousRun === previousRun?.id ? parseCheckpointRecord(run) : undefined;
  if (!checkpoint && isRetry) await deleteCheckpoints(database, run.id);
  const { versions, decisionCount } = { ...alignment, ...(checkpoint && run) };
  await commitChanges(
    { status: 'TRAINING', versions, decisionCount, previousRun: previousRun?.id },
    await createWithdrawalEvents(database, run),
  );
  if (isRetry) await deleteRunResults(database, run, { keepsCheckpoints: true });
  return { alignment: { ...alignment, versions, decisionCount }, previousRun, checkpoint };
}

async function loadDecisions(database: Database, { id, decisionCount }: AlignmentRecord): Promise<Decision[]> {
  const pages: Decision[][] = [];
  for await (const page of readDecisions(database, id, 0, decisionCount)) pages.push(page);
  return pages.flat();
}
