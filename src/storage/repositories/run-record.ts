import type { Side } from '../../graph/model/side.js';
import type { Cardinality } from '../../linkage/task/cardinality.js';
import type { LinkChangeCounts } from '../arrays/link-changes.js';
import type { PcgCursor } from './projection-cursors.js';

/** The final statuses in which a run keeps no pairs. */
const ABORTED_STATUSES = ['FAILED', 'CANCELLED'] as const;
export const UNFINISHED_STATUSES = ['QUEUED', 'TRAINING', 'STORING_PAIRS', 'STORING_PCG'] as const;
export const RUN_STATUSES = [...UNFINISHED_STATUSES, 'SUCCEEDED', ...ABORTED_STATUSES] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export interface RunProgress {
  readonly round: number;
  readonly rounds: number;
  readonly loss: number | null;
  readonly candidates: number;
  readonly candidateRecall: number | null;
  readonly matches: number;
  readonly secondsLeft: number;
}

export interface RunSettings {
  readonly method: string;
  readonly randomSeed: number;
  /** The other options that the client gave, as JSON. */
  readonly options: string;
  /** The owner id of its `KgfuseTranslations` nodes. */
  readonly translations?: number;
  /** Whether to start from the current run's probabilities. By default it does if a graph has been refreshed since. */
  readonly warmStart?: boolean;
  /** The model that its training starts from, as JSON. */
  readonly initialState?: string;
  /** A **draft run** does not become current until it is promoted, which removes this property. */
  readonly isDraft?: boolean;
}

/** For each graph. A run's record is read in every operation, so it must stay small. */
export const MAX_STORED_COLUMN_COUNT = 200;

/** An update of a run's stored properties. A key whose value is undefined removes that property. */
export interface RunChanges extends Partial<LinkChangeCounts> {
  readonly status: RunStatus;
  /** The version id of each of the alignment's graphs. Absent until it starts training. */
  readonly versions?: readonly number[];
  /** The run that was current when this one started training. */
  readonly previousRun?: number;
  /** Whether it started from the probabilities of `previousRun`. */
  readonly isWarm?: boolean;
  readonly progress?: RunProgress;
  readonly error?: string;
  /** A list of strings, as JSON. */
  readonly warnings?: string;
  /** The types of up to `MAX_STORED_COLUMN_COUNT` columns of each graph, as JSON. */
  readonly columns?: string;
  readonly device?: string;
  /** The method's model state, as JSON. */
  readonly state?: string;
  /** As JSON. */
  readonly correspondences?: string;
  /** Of a resolving alignment's run: its `ColumnMatch` list, as JSON. */
  readonly columnMatches?: string;
  /** Of a resolving alignment's run: the row count of each table of its cluster constraints. */
  readonly constraintCounts?: readonly number[];
  /** The alignment's `decisionCount` when the run started training. */
  readonly decisionCount?: number;
  readonly threshold?: number;
  /** The cardinality that it used. Absent until its pairs are stored, and in a run of version 0.1.0. */
  readonly cardinality?: Cardinality;
  /** The number of attempts since the run last made progress. */
  readonly attemptCount?: number;
  readonly pairCount?: number;
  /**
   * The number of rows after its pairs in the score columns. They hold the scores that apply if decisions are undone.
   */
  readonly counterfactualCount?: number;
  readonly matchCount?: number;
  readonly edgeCount?: number;
  /** The width of its embeddings, if its method has any. They are complete when `hasPairs` is true. */
  readonly dimensionCount?: number;
  readonly loadingSeconds?: number;
  readonly trainingSeconds?: number;
  readonly storingPairsSeconds?: number;
  readonly storingPcgSeconds?: number;
}

export interface RunRecord
  extends Omit<RunSettings, 'initialState'>, Omit<RunChanges, 'state' | 'correspondences' | 'columnMatches'> {
  readonly id: number;
  readonly alignment: number;
  readonly createdAt: string;
  /** The alignment's `rules` when the run was queued. */
  readonly alignmentRules?: string;
  readonly firstEvent: number;
  /** The sequence number of its latest event in the alignment's log. */
  readonly lastEvent: number;
  /** The sequence number of the `switch` event of its latest promotion. */
  readonly promotionEvent?: number;
  /** Replaces `threshold` when its pairs are read. */
  readonly adjustedThreshold?: number;
  readonly pcgCursor: PcgCursor;
  /** A `CheckpointRecord`, as JSON. */
  readonly checkpoint?: string;
}

/** A run of format 2 has `leftVersion` and `rightVersion` in place of `versions`. */
export type StoredRunVersions = Pick<RunChanges, 'versions'> & Readonly<Partial<Record<`${Side}Version`, number>>>;

export function decodeRunVersions({ versions, leftVersion, rightVersion }: StoredRunVersions): RunChanges['versions'] {
  return (
    versions ?? (leftVersion === undefined || rightVersion === undefined ? undefined : [leftVersion, rightVersion])
  );
}

export function hasEnded(status: RunStatus): boolean {
  return status === 'SUCCEEDED' || isAborted(status);
}

export function isAborted(status: RunStatus): boolean {
  return ABORTED_STATUSES.some((abortedStatus) => abortedStatus === status);
}

/** Whether all arrays of a run with this status are stored and readable. */
export function hasPairs(status: RunStatus): boolean {
  return status === 'STORING_PCG' || status === 'SUCCEEDED';
}

/** Returns the threshold that determines the run's links, or undefined until its pairs are stored. */
export function getAppliedThreshold({ adjustedThreshold, threshold }: RunRecord): number | undefined {
  return adjustedThreshold ?? threshold;
}

export type RunRef = Pick<RunRecord, 'id' | 'alignment'>;
