import type { MaybePromise } from '../../common/maybe-promise.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import type { Decision } from '../../domain/model/decision.js';
import type { Scores } from '../../domain/model/scores.js';
import type { RunOptions } from '../../linkage/align-graphs.js';
import type { ClusterConstraints } from '../../linkage/clustering/constrained-union-find.js';
import type { EncodedExplanation } from '../../linkage/explanation/evidence.js';
import type { GraphVectors } from '../../graph/model/vectors.js';
import type { Side } from '../../graph/model/side.js';
import type { SourceChanges } from '../../linkage/remap-previous-run.js';
import type { LinkageOptions } from '../../linkage/task/options/linkage-options.js';
import type { PcgEdges } from '../../storage/arrays/pcg-columns.js';
import type { Snapshot } from '../../storage/arrays/snapshots.js';
import type { Database } from '../../storage/client/database.js';
import type { AlignmentEvent } from '../../storage/repositories/events.js';
import type { RunChanges, RunProgress, RunRecord } from '../../storage/repositories/run-record.js';

export type RunProperties = Omit<RunChanges, 'status'>;

/** The step of a run that calls the engine. Each kind of alignment has one. */
export type Trainer = (input: TrainingInput) => Promise<TrainingResult>;

export interface TrainingInput {
  readonly database: Database;
  readonly run: RunRecord;
  /** With the graph versions that the run uses. */
  readonly alignment: AlignmentRecord;
  /** By graph index. */
  readonly snapshots: readonly Snapshot[];
  readonly sourceNames: readonly string[];
  readonly decisions: readonly Decision[];
  readonly options: LinkageOptions & Pick<RunOptions, 'state' | 'onWarning'>;
  readonly checkpoints: RunOptions['checkpoints'];
  /** Set if the run may start warm. */
  readonly previous: PreviousResult | undefined;
  readonly reportProgress: (device: string, progress: RunProgress, events: readonly AlignmentEvent[]) => Promise<void>;
}

export interface PreviousResult {
  readonly run: RunRecord;
  readonly scores: Scores;
  /** By graph index: how the graph has changed since `run`. */
  readonly changes: readonly SourceChanges[];
}

export interface TrainingResult {
  /** They are stored when training has ended. */
  readonly properties: RunProperties & Required<Pick<RunProperties, 'device' | 'isWarm'>>;
  /** They are logged with `properties`. */
  readonly events?: readonly AlignmentEvent[];
  readonly buildOutput: () => MaybePromise<RunOutput>;
}

/** What a run stores of its pairs. All ids are side ids. */
export interface RunOutput {
  /** The `pairCount` nodes of the PCG, followed by the counterfactual rows. */
  readonly rows: Scores;
  readonly pairCount: number;
  readonly explainRow: (rowIndex: number) => EncodedExplanation | null;
  readonly edges: PcgEdges;
  readonly vectors?: Readonly<Record<Side, GraphVectors>>;
  /** Their entities are record ids. */
  readonly constraints?: ClusterConstraints;
  /** They are stored with the pairs. */
  readonly properties: RunProperties;
}
