import { InputError } from '../../common/errors.js';
import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import { processEachItem } from '../../jobs/coordination/periodic-task.js';
import type { Database } from '../../storage/client/database.js';
import { findAlignmentsOfGraphs } from '../../storage/repositories/alignments.js';
import { findAlignmentsWithRegistry } from '../../storage/repositories/cluster-events.js';
import type { ClusterRegistries } from './cluster-registries.js';

/**
 * Synchronizes each existing cluster registry soon after its alignment changes, so that the feed has each change
 * separately, with its time. Correctness does not depend on it, since every reader synchronizes the registry first.
 */
export class RegistrySynchronizer {
  private readonly database: Database;
  /** The alignments that had a registry at startup. A later one is synchronized by the processes that have read it. */
  private initialAlignmentIds: Set<number> | undefined;
  private readonly changedAlignmentIds = new Set<number>();
  private readonly changedGraphIds = new Set<number>();

  constructor(
    member: ClusterMember,
    private readonly registries: ClusterRegistries,
  ) {
    this.database = member.database;
    const { trigger } = member.schedulePeriodicTask('cluster registry synchronization', () => this.processChanges());
    member.bus.on('alignmentChanged', (alignmentId) => {
      this.changedAlignmentIds.add(alignmentId);
      trigger();
    });
    member.bus.on('graphChanged', (graphId) => {
      this.changedGraphIds.add(graphId);
      trigger();
    });
  }

  private async processChanges(): Promise<void> {
    const initialIds = (this.initialAlignmentIds ??= new Set(await findAlignmentsWithRegistry(this.database)));
    const [alignmentIds, graphIds] = [drainSet(this.changedAlignmentIds), drainSet(this.changedGraphIds)];
    const registeredIds = alignmentIds.filter((id) => initialIds.has(id) || this.registries.isCached(id));
    const refreshedAlignments = graphIds.length > 0 ? await findAlignmentsOfGraphs(this.database, graphIds) : [];
    for (const { id, clusterCursor } of refreshedAlignments) if (clusterCursor) registeredIds.push(id);
    await processEachItem(registeredIds, (id) => this.registries.synchronize(id).catch(ignoreNotFound));
  }
}

function drainSet(ids: Set<number>): number[] {
  const drainedIds = [...ids];
  ids.clear();
  return drainedIds;
}

/** The alignment, or its run, may have been deleted since the message. */
function ignoreNotFound(error: unknown): void {
  if (!(error instanceof InputError && error.code === 'NOT_FOUND')) throw error;
}
