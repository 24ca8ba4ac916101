import { iterateBatches } from '../../common/batches.js';
import { KeyedMutex } from '../../common/keyed-mutex.js';
import { METRICS } from '../../common/metrics.js';
import { BatchPlan } from '../../domain/decisions/batch-plan.js';
import {
  DECISIONS_PER_CHUNK,
  getPairStatus,
  type Pair,
  type PairProjection,
  previewInChunks,
  type ProjectionChange,
} from '../../domain/decisions/pair-projection.js';
import type { AlignmentRecord, AlignmentScope } from '../../domain/model/alignment.js';
import { type Decision, getEntityId } from '../../domain/model/decision.js';
import { getSideEntity } from '../../domain/model/record-id.js';
import type { ReviewAssignment, ReviewAssignmentKey } from '../../domain/model/review-assignment.js';
import { selectPairsToAssign } from '../../domain/review/assign-pairs.js';
import type { Side } from '../../graph/model/side.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { Database, Query } from '../../storage/client/database.js';
import { lockAlignment } from '../../storage/repositories/alignments.js';
import { appendDecisions, type DecisionWithSourceIds } from '../../storage/repositories/decisions.js';
import {
  type AlignmentEvent,
  appendEvents,
  type PairChange,
  PAIRS_PER_EVENT,
} from '../../storage/repositories/events.js';
import { type IdempotencyKey, saveIdempotencyRecord } from '../../storage/repositories/idempotency-records.js';
import { pruneReviewAssignments, saveReviewAssignment } from '../../storage/repositories/reviews.js';
import type { PairProjectionCache } from './pair-projection-cache.js';

/** The result of a recorded batch. It is stored as JSON in idempotency records, so its keys must not change. */
export interface BatchResult<Report = void> {
  /** The number of the first new decision. Absent if every operation repeated an existing decision. */
  readonly batch?: number;
  /** The number of the resulting decision of each operation. */
  readonly decisions: readonly number[];
  /** The return value of `buildPlan`. */
  readonly report: Report;
}

export const REVIEW_ASSIGNMENT_TTL_MINUTES = 10;

/** Records decisions and review assignments. Writes to one alignment are serialized, so each sees all earlier ones. */
export class DecisionService {
  /** Writers wait on this mutex, by alignment id, since waiting for Neo4j's lock would occupy pooled connections. */
  private readonly alignmentMutex = new KeyedMutex<number>();

  /** @param onEventsCommitted Called with the id of an alignment whose event log may have new events. */
  constructor(
    private readonly database: Database,
    private readonly graphs: GraphReader,
    private readonly projections: PairProjectionCache,
    private readonly onEventsCommitted: (alignmentId: number) => void,
  ) {}

  /**
   * Records a batch of decisions and its events in one transaction.
   * @param buildPlan Adds the batch's operations to a plan. It runs under the alignment's lock, with the current projection.
   */
  async recordBatch<Report>(
    alignment: AlignmentRecord,
    { author, request }: { author: string; request?: IdempotencyKey },
    buildPlan: (plan: BatchPlan, projection: PairProjection) => Report | Promise<Report>,
  ): Promise<BatchResult<Report>> {
    return this.alignmentMutex.runExclusive(alignment.id, async () => {
      try {
        const committed = await this.withAlignmentLock(alignment, async (query, projection) => {
          const createdAt = new Date().toISOString();
          const plan = new BatchPlan(projection.decisionLog, alignment.id, { author, createdAt });
          const report = await buildPlan(plan, projection);
          const change = await this.storeDecisions(query, projection, plan.newDecisions);
          const result = {
            batch: plan.newDecisions.at(0)?.number,
            decisions: plan.resultDecisions.map(({ number }) => number),
            report,
          };
          await saveIdempotencyRecord(query, request, result);
          return { result, projection, change };
        });
        committed.projection.applyChange(committed.change);
        METRICS.decisions.inc(committed.change.decisions.length);
        return committed.result;
      } finally {
        // Also after an error, since a commit may have succeeded although its response was lost.
        this.onEventsCommitted(alignment.id);
      }
    });
  }

  /**
   * Creates or renews a review assignment, which retains its undecided pairs.
   * @param maxPairCount The size to fill the assignment to. 0 releases it.
   */
  assignPairs(
    alignment: AlignmentRecord,
    key: ReviewAssignmentKey,
    maxPairCount: number,
  ): Promise<ReviewAssignment & { pairs: Pair[] }> {
    return this.alignmentMutex.runExclusive(alignment.id, () =>
      this.withAlignmentLock(alignment, async (query, projection) => {
        const assignments = await pruneReviewAssignments(query, alignment.id, new Date().toISOString());
        const pairs = selectPairsToAssign(projection, assignments, key, maxPairCount);
        const ttlMs = maxPairCount > 0 ? REVIEW_ASSIGNMENT_TTL_MINUTES * 60_000 : 0;
        const expiresAt = new Date(Date.now() + ttlMs).toISOString();
        const assignment = { ...key, lefts: pairs.map(({ leftId }) => leftId), expiresAt };
        await saveReviewAssignment(query, assignment);
        return { ...assignment, pairs };
      }),
    );
  }

  /** Runs `task` in a transaction that holds the alignment's lock, with the up-to-date projection of its current run. */
  private async withAlignmentLock<Result>(
    alignment: AlignmentRecord,
    task: (query: Query, projection: PairProjection) => Promise<Result>,
  ): Promise<Result> {
    // Warms the cache first: an initial load can take seconds, and runs also need the lock.
    await this.projections.getProjection(alignment, alignment.currentRun);
    return this.database.transaction(async (query) => {
      const current = await lockAlignment(query, alignment.id);
      return task(query, await this.projections.getProjection(current, current.currentRun));
    });
  }

  /** Writes `decisions` and their events. Returns the change to apply to `projection` after the commit. */
  private async storeDecisions(
    query: Query,
    projection: PairProjection,
    decisions: readonly Decision[],
  ): Promise<ProjectionChange> {
    const { alignment } = projection;
    const [change, decisionsWithSourceIds] = await Promise.all([
      previewInChunks(projection, decisions),
      this.addSourceIds(alignment, decisions),
    ]);
    if (decisions.length > 0) {
      await appendDecisions(query, alignment.id, decisionsWithSourceIds);
      await appendEvents(query, alignment.id, buildEvents(projection, change));
    }
    return change;
  }

  private async addSourceIds(
    alignment: AlignmentScope,
    decisions: readonly Decision[],
  ): Promise<DecisionWithSourceIds[]> {
    const loadSourceId = async (side: Side, decision: Decision): Promise<string | null> => {
      const sideId = getEntityId(side, decision);
      if (sideId === null) return null;
      const { graph, entityId } = getSideEntity(alignment, side, sideId);
      return (await this.graphs.getEntity(graph, entityId)).sourceId;
    };
    const extendDecision = async (decision: Decision): Promise<DecisionWithSourceIds> => {
      const [left, right] = await Promise.all([loadSourceId('left', decision), loadSourceId('right', decision)]);
      return { ...decision, left, right };
    };
    const extended: DecisionWithSourceIds[] = [];
    for await (const chunk of iterateBatches(decisions, DECISIONS_PER_CHUNK))
      extended.push(...(await Promise.all(chunk.map(extendDecision))));
    return extended;
  }
}

/** Returns the events for a change that is not yet applied to `projection`. */
function buildEvents(projection: PairProjection, { decisions, pairStates }: ProjectionChange): AlignmentEvent[] {
  const changes: PairChange[] = [];
  for (const [pairIndex, state] of pairStates) {
    const previous = projection.getPairState(pairIndex);
    const status = getPairStatus(state);
    const { probability, isLink } = state;
    if (status !== getPairStatus(previous) || probability !== previous.probability || isLink !== previous.isLink)
      changes.push([pairIndex, status, probability, isLink, previous.isLink]);
  }
  // Sorted by isLink and pair index. Removed links come first, so that a client never sees two conflicting links.
  changes.sort((a, b) => Number(a[3]) - Number(b[3]) || a[0] - b[0]);
  const { run } = projection.results;
  const from = decisions[0].number;
  const events: AlignmentEvent[] = [{ kind: 'decisions', from, to: from + decisions.length }];
  for (let offset = 0; offset < changes.length; offset += PAIRS_PER_EVENT)
    events.push({ kind: 'changes', run, changes: changes.slice(offset, offset + PAIRS_PER_EVENT) });
  return events;
}
