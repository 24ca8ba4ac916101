import { awaitAll, type MaybePromise } from '../../common/maybe-promise.js';
import { getOrCreate } from '../../common/memoize.js';
import type { WorkBudget } from '../../common/work-budget.js';
import type { ReadContext } from '../../domain/decisions/link-traversal.js';
import type { PairProjection } from '../../domain/decisions/pair-projection.js';
import { EntityFuser } from '../../domain/fusion/entity-fuser.js';
import { createReadBudget } from '../../domain/fusion/statements.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import type { FusionRule } from '../../domain/model/fusion-rule.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import { hasPairs, type RunRecord } from '../../storage/repositories/run-record.js';
import type { SharedLoaders, ThresholdAdjustment } from './shared-loaders.js';

/**
 * The reads of one request. Each mutable record is read once and then memoized, so that the whole response is
 * consistent. A memoized value is returned without a promise, which spares the GraphQL executor most of its work. A
 * DataLoader would always return one.
 */
export class RequestLoaders implements ReadContext {
  /** Reads each graph at the version that this request saw first. */
  readonly graphs: GraphReader;
  private memoized = new Map<string, unknown>();
  private executionState: { workBudget?: WorkBudget; fuser?: EntityFuser } = {};

  constructor(
    private readonly sharedLoaders: SharedLoaders,
    graphs: GraphReader,
  ) {
    this.graphs = graphs.withPinnedGraphs();
  }

  /** Limits the members and values that one execution may read. */
  get workBudget(): WorkBudget {
    return (this.executionState.workBudget ??= createReadBudget());
  }

  get fuser(): EntityFuser {
    return (this.executionState.fuser ??= new EntityFuser(this));
  }

  /** Discards everything that was read, so that later reads see the changes made since. */
  clear(): void {
    // A read in flight stores its value in the old map.
    this.memoized = new Map();
    this.graphs.resetPins();
    this.clearExecutionState();
  }

  /** Resets `workBudget` and `fuser`. A subscription executes once for each event. */
  clearExecutionState(): void {
    this.executionState = {};
  }

  getAlignment(alignmentId: number): MaybePromise<AlignmentRecord> {
    return this.memoize(`alignment ${alignmentId}`, async () => this.sharedLoaders.alignments.get(alignmentId));
  }

  getRun(runId: number): MaybePromise<RunRecord> {
    return this.memoize(`run ${runId}`, () => this.sharedLoaders.getRun(runId));
  }

  getFusionRules(): MaybePromise<FusionRule[]> {
    return this.memoize('fusion rules', this.sharedLoaders.listFusionRules);
  }

  /** Returns a reader of the graph versions that the run used. The run must have started training. */
  async getRunGraphs(runId: number): Promise<GraphReader> {
    const { versions = [] } = await this.getRun(runId);
    return this.graphs.withVersions(...versions);
  }

  /** Returns the projection of the alignment's current run. */
  getProjection(alignmentId: number): MaybePromise<PairProjection> {
    return this.memoize(`projection ${alignmentId}`, async () => {
      const alignment = await this.getAlignment(alignmentId);
      return this.loadPinnedProjection(alignment, alignment.currentRun);
    });
  }

  /**
   * Returns undefined unless the run has stored its pairs.
   * @param options.threshold Replaces the run's applied threshold.
   * @param options.minDecisionCount The number of decisions to apply, if it exceeds the count that this request read.
   */
  async getRunProjection(
    run: RunRecord,
    { threshold, minDecisionCount = 0 }: { threshold?: number; minDecisionCount?: number } = {},
  ): Promise<PairProjection | undefined> {
    if (!hasPairs(run.status)) return undefined;
    const alignment = await this.getAlignment(run.alignment);
    const { adjustedThreshold } = run.id === alignment.currentRun ? alignment : run;
    const isPreview = threshold !== undefined && threshold !== (adjustedThreshold ?? run.threshold);
    const adjustment = { threshold: isPreview ? threshold : adjustedThreshold, isPreview };
    const decisionCount = Math.max(alignment.decisionCount, minDecisionCount);
    return this.loadPinnedProjection({ ...alignment, decisionCount }, run.id, adjustment);
  }

  /** Returns the projection of the alignment's decisions alone, which is the current one before its first run. */
  async getInitialProjection(alignmentId: number): Promise<PairProjection> {
    return this.loadPinnedProjection(await this.getAlignment(alignmentId), undefined);
  }

  async loadProjections(graphId: number): Promise<PairProjection[]> {
    return this.memoize(`graph projections ${graphId}`, async () => {
      const alignments = await this.sharedLoaders.alignments.listByGraph(graphId);
      for (const alignment of alignments) getOrCreate(this.memoized, `alignment ${alignment.id}`, () => alignment);
      return Promise.all(alignments.map(async ({ id }) => this.getProjection(id)));
    });
  }

  /** Returns the projection for the graph versions that this request has pinned. */
  private async loadPinnedProjection(
    alignment: AlignmentRecord,
    runId: number | undefined,
    adjustment?: ThresholdAdjustment,
  ): Promise<PairProjection> {
    const versions = await awaitAll(
      alignment.graphs.map(({ id }, index) => this.graphs.pinVersion(id, alignment.versions[index])),
    );
    return this.sharedLoaders.projections.getProjection({ ...alignment, versions }, runId, adjustment);
  }

  /** Stores the promise of `read` under `key`, and replaces it with its value once it resolves. */
  private memoize<Value>(key: string, read: () => Promise<Value>): MaybePromise<Value> {
    const { memoized } = this;
    if (!memoized.has(key)) {
      const promise = read().then((value) => {
        memoized.set(key, value);
        return value;
      });
      memoized.set(key, promise);
    }
    return memoized.get(key) as MaybePromise<Value>;
  }
}
