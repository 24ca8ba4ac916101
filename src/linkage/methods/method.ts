import type { DeviceName } from '../../compute/devices/device.js';
import type { Side } from '../../graph/model/side.js';
import type { GraphVectors } from '../../graph/model/vectors.js';
import type { Predictions } from '../assignment/match-selection.js';
import type { FinalPredictions } from '../assignment/ranking.js';
import type { ModelState } from '../scoring/model-state.js';
import type { Checkpoints } from '../task/checkpoints.js';
import type { LinkageTask } from '../task/linkage-task.js';
import type { ScoreTable } from './calibration/score-table.js';

/** A linkage algorithm. To add one, list it in `METHOD_NAMES` and in `METHOD_LOADERS` (../align-graphs.ts). */
export type Method = (input: MethodInput) => Promise<MethodResult>;

/** A task, with the settings of one execution of it. */
export interface MethodInput extends LinkageTask {
  /** Initial weights. A method ignores a state whose features differ from its own. */
  readonly state?: ModelState;
  readonly previousRun?: PreviousRun;
  readonly checkpoints?: Checkpoints;
  readonly signal?: AbortSignal;
  /** Whether soft-pcg's result retains its scorer for `scoreCounterfactuals`, and with it most of the run's memory. */
  readonly keepsScorer?: boolean;
  /** Called after each iteration. The next iteration waits for it. */
  readonly onIteration: (report: IterationReport) => Promise<void>;
}

/** The result of a run on previous versions of the graphs, with the entity indexes of the current versions. */
export interface PreviousRun {
  readonly state: ModelState | undefined;
  /** Its PCG nodes in any order, except those of deleted entities. */
  readonly pairs: { readonly left: Int32Array; readonly right: Int32Array; readonly probability: Float64Array };
  /** By entity: 1 if it is new, if its values or triples differ, or if a probable candidate of it was deleted. */
  readonly changed: Readonly<Record<Side, Uint8Array>>;
}

/** The state after one iteration. `Progress` passes these fields on to users, and calls an iteration a round. */
export interface IterationReport extends Predictions {
  readonly device: DeviceName;
  /** The iteration's number, from 1. */
  readonly round: number;
  /** The expected number of iterations, which may still change. */
  readonly rounds: number;
  /** Null in an iteration that did not train. */
  readonly loss: number | null;
  /** The number of candidate pairs. */
  readonly candidates: number;
  /** The fraction of the held-out seeds that are among the candidates. */
  readonly candidateRecall?: number;
  /** The raw scores of EPEA or IPTransE, before calibration and assignment. */
  readonly scores?: ScoreTable;
}

export type Embeddings = Readonly<Record<Side, GraphVectors>>;

export interface MethodResult extends FinalPredictions {
  readonly device: DeviceName;
  /** Whether the method updated `previousRun` incrementally. */
  readonly isWarm?: boolean;
  readonly embeddings?: Embeddings;
}
