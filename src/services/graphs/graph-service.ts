import pLimit from 'p-limit';
import { awaitAll } from '../../common/maybe-promise.js';
import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import type { LeaseContext } from '../../jobs/coordination/lease-manager.js';
import { type PeriodicTask, processEachItem } from '../../jobs/coordination/periodic-task.js';
import type { GraphCache } from '../../storage/cache/graph-cache.js';
import { isAnyLeaseHeld, revokeLease } from '../../storage/coordination/leases.js';
import { findStaleGraphProjections, type StaleGraphProjection } from '../../storage/projections/graph-projection.js';
import { assertGraphUnused, deleteGraphRecord } from '../../storage/repositories/deletions.js';
import { readCommittedVersion } from '../../storage/repositories/graphs.js';
import type { IdempotencyKey } from '../../storage/repositories/idempotency-records.js';
import type { ImportExecutor } from '../execution/import-executor.js';
import { GRAPH_JOBS } from './graph-jobs.js';
import type {
  GraphImportPreview,
  GraphImportRequest,
  GraphJobMessage,
  GraphRefreshRequest,
  ImportListener,
  ImportPreviewRequest,
} from './graph-requests.js';

/** Runs the job that writes and commits version `id` of a graph. */
type VersionWriter = (id: number, lease: LeaseContext, onMessage: (message: GraphJobMessage) => void) => Promise<void>;

/** The stored `task` of the lease under which a graph projection is synchronized. */
const PROJECTION_SYNC_TASK = 'settling';
/**
 * A new graph's projection is written once no lease has been held for `MIN_IDLE_SECONDS`, so that it does not slow down
 * the import, the alignment and the run that usually follow. It is deferred for at most `MAX_DEFERRAL_SECONDS`.
 */
const MIN_IDLE_SECONDS = 3;
const MAX_DEFERRAL_SECONDS = 60;

/** Imports, refreshes and deletes graphs. A lease serializes the operations on each graph across all replicas. */
export class GraphService {
  private readonly member: ClusterMember;
  private readonly projectionSyncTask: PeriodicTask;
  /** The `performance.now()` at which a lease was last seen. None is held between two requests of a client. */
  private lastBusyTime = -Infinity;
  /** Separate from the limit on imports, for which a search could wait for minutes. */
  private readonly limitNodeWrites = pLimit(1);

  constructor(
    private readonly executor: ImportExecutor,
    private readonly cache: Pick<GraphCache, 'hasNodes'>,
  ) {
    this.member = executor.member;
    this.projectionSyncTask = this.member.schedulePeriodicTask('projection sync', () => this.syncStaleProjections());
  }

  /** Returns the new graph's id. */
  importGraph(
    request: GraphImportRequest,
    listener?: ImportListener,
    idempotencyKey?: IdempotencyKey,
  ): Promise<number> {
    return this.executor.withStagedWrite(
      async (id, lease) => {
        await this.executor.pool.execute(GRAPH_JOBS.importGraph, { id, request }, lease, (message) =>
          forwardProgress(message, listener),
        );
        return id;
      },
      { idempotencyKey },
    );
  }

  previewImport(request: ImportPreviewRequest, listener?: ImportListener): Promise<GraphImportPreview> {
    return this.executor.executeReadOnly(GRAPH_JOBS.previewImport, request, (message) =>
      forwardProgress(message, listener),
    );
  }

  /** Returns the new version's id. */
  refreshGraph(
    request: GraphRefreshRequest,
    listener?: ImportListener,
    idempotencyKey?: IdempotencyKey,
  ): Promise<number> {
    const writeVersion: VersionWriter = (id, lease, onMessage) =>
      this.executor.pool.execute(GRAPH_JOBS.refreshGraph, { id, request }, lease, onMessage);
    return this.addVersion(request.graph, writeVersion, listener, idempotencyKey);
  }

  /** Adds `sourceIds` to a graph as deleted entities, so that decisions can refer to them. */
  async addTombstones(graphId: number, sourceIds: readonly string[]): Promise<void> {
    if (sourceIds.length === 0) return;
    await this.addVersion(graphId, (id, lease, onMessage) =>
      this.executor.pool.execute(GRAPH_JOBS.addTombstones, { id, graphId, sourceIds }, lease, onMessage),
    );
  }

  /** Writes the entity nodes that a search needs, for those of the graphs whose projection is still deferred. */
  async makeSearchable(graphIds: readonly number[]): Promise<void> {
    const hasNodesByIndex = await awaitAll(graphIds.map(this.cache.hasNodes));
    for (const graphId of graphIds.filter((_, index) => !hasNodesByIndex[index]))
      await this.limitNodeWrites(() => this.writeDeferredNodes(graphId));
  }

  /** Rejects if an alignment uses the graph. */
  async deleteGraph(graphId: number): Promise<void> {
    const { leases, bus, database } = this.member;
    const leaseName = getGraphLeaseName(graphId);
    await assertGraphUnused(database.query, graphId);
    // The deletion need not wait for a projection that it is about to delete.
    await revokeLease(database.query, leaseName, PROJECTION_SYNC_TASK);
    bus.publish('leaseRevoked');
    await leases
      .withLease({ name: leaseName }, (lease) => deleteGraphRecord(lease.database, graphId))
      .finally(() => bus.publish('graphChanged', graphId));
    await this.executor.garbageCollector.collectGarbage();
  }

  /** Returns the new version's id. */
  private addVersion(
    graphId: number,
    writeVersion: VersionWriter,
    listener?: ImportListener,
    idempotencyKey?: IdempotencyKey,
  ): Promise<number> {
    const { leases, bus, database } = this.member;
    const publishGraphChanged = (): void => bus.publish('graphChanged', graphId);
    const onMessage = (message: GraphJobMessage): void =>
      message.type === 'versionCommitted' ? publishGraphChanged() : forwardProgress(message, listener);
    const write = async (id: number, lease: LeaseContext): Promise<number> => {
      await writeVersion(id, lease, onMessage).catch(async (error: unknown) => {
        // A job that fails after its commit has succeeded: `syncStaleProjections` does the rest.
        if ((await readCommittedVersion(database, graphId)) !== id) throw error;
      });
      return id;
    };
    return leases
      .withLease({ name: getGraphLeaseName(graphId) }, (parentLease) =>
        this.executor.withStagedWrite(write, { idempotencyKey, parentLease }).finally(publishGraphChanged),
      )
      .finally(this.projectionSyncTask.trigger);
  }

  private async writeDeferredNodes(graphId: number): Promise<void> {
    const { pool, unleasedContext } = this.executor;
    if (await this.cache.hasNodes(graphId)) return;
    await pool
      .execute(GRAPH_JOBS.writeDeferredNodes, { id: graphId }, unleasedContext)
      .catch(async (error: unknown) => {
        // `hasNodes` is also true of a graph that was deleted during the job.
        if (!(await this.cache.hasNodes(graphId))) throw error;
      });
  }

  /** Skips a graph whose lease is held: a refresh in progress synchronizes the projection itself. */
  private async syncStaleProjections(): Promise<void> {
    const { leases, controlDatabase } = this.member;
    await processEachItem(await findStaleGraphProjections(controlDatabase), async (projection) => {
      if (await this.shouldDeferSync(projection)) return;
      const { id } = projection;
      await leases.tryWithLease({ name: getGraphLeaseName(id), task: PROJECTION_SYNC_TASK }, async (lease) => {
        const isStillStale = (await findStaleGraphProjections(lease.database)).some((stale) => stale.id === id);
        if (isStillStale) await this.executor.pool.execute(GRAPH_JOBS.syncProjection, { id }, lease);
      });
    });
  }

  private async shouldDeferSync({ cursor, ageSeconds }: StaleGraphProjection): Promise<boolean> {
    if (cursor.state === 'complete' || ageSeconds > MAX_DEFERRAL_SECONDS) return false;
    if (await isAnyLeaseHeld(this.member.controlDatabase)) this.lastBusyTime = performance.now();
    return Math.min(ageSeconds, (performance.now() - this.lastBusyTime) / 1000) < MIN_IDLE_SECONDS;
  }
}

function forwardProgress(message: GraphJobMessage, listener: ImportListener | undefined): void {
  if (message.type === 'progress') listener?.onProgress?.(message.progress);
}

function getGraphLeaseName(graphId: number): string {
  return `Graph:${graphId}`;
}
