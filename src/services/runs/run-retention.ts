import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import type { LeaseContext } from '../../jobs/coordination/lease-manager.js';
import { processEachItem } from '../../jobs/coordination/periodic-task.js';
import type { ProcessPool } from '../../jobs/processes/process-pool.js';
import type { JobLimits } from '../../jobs/processes/watchdog.js';
import { deleteUnusedVersionArrays } from '../../storage/graph-versions.js';
import { PcgProjection } from '../../storage/projections/pcg-projection.js';
import { lockAlignmentIfExists } from '../../storage/repositories/alignments.js';
import { listRunsByPrecedence } from '../../storage/repositories/current-run.js';
import { deleteOldDrafts } from '../../storage/repositories/deletions.js';
import {
  CLEANUP_TASK,
  findAlignmentsPendingCleanup,
  getAlignmentLeaseName,
  markCleanupDone,
} from '../../storage/repositories/run-cleanup.js';
import { isAborted } from '../../storage/repositories/run-record.js';
import { findRunsOfAlignments } from '../../storage/repositories/runs.js';
import { deleteRunResults, filterRunsOwningNodes } from '../../storage/run-results.js';
import { createProcessPool } from '../execution/create-process-pool.js';
import { RUN_JOBS } from './run-jobs.js';

/** This many of an alignment's successful runs keep their PCG projection, by precedence, and as many newest drafts. */
const RETAINED_PCG_COUNT = 2;
/** The number of an alignment's newest successful drafts that are not deleted. */
export const RETAINED_DRAFT_COUNT = 10;

/** Cleans up each alignment in the background after one of its runs has ended or been deleted. */
export function scheduleRunCleanup(member: ClusterMember, { stallSeconds }: JobLimits): void {
  const { leases, bus, controlDatabase } = member;
  const pool = createProcessPool(member, { limits: { stallSeconds } });
  const task = member.schedulePeriodicTask('run cleanup', async () =>
    processEachItem(await findAlignmentsPendingCleanup(controlDatabase), async (alignmentId) => {
      const leaseRequest = { name: getAlignmentLeaseName(alignmentId), task: CLEANUP_TASK };
      if (await leases.tryWithLease(leaseRequest, (lease) => cleanUpRuns(alignmentId, lease, pool)))
        bus.publish('runsPending');
    }),
  );
  bus.on('runsPending', task.trigger);
}

/**
 * Deletes old drafts, the results of aborted runs and the PCG projections of old runs, and restores that of the current
 * run.
 */
async function cleanUpRuns(alignmentId: number, lease: LeaseContext, pool: ProcessPool): Promise<void> {
  const { database } = lease;
  // Under the lock, a concurrent deletion has either been committed, or will find this lease and revoke it.
  const { alignment, deletedDraftCount } = await database.transaction(async (query) => ({
    alignment: await lockAlignmentIfExists(query, alignmentId),
    deletedDraftCount: await deleteOldDrafts(query, alignmentId, RETAINED_DRAFT_COUNT),
  }));
  if (!alignment) return;
  if (deletedDraftCount > 0) for (const { id } of alignment.graphs) await deleteUnusedVersionArrays(database, id);
  const runs = await findRunsOfAlignments(database, [alignmentId]);

  const abortedRuns = runs.filter(({ status }) => isAborted(status));
  // Chunks are written first and deleted last, so a run without chunks has no results.
  for (const run of await filterRunsOwningNodes(database, 'KgfuseChunk', abortedRuns))
    await deleteRunResults(database, run);

  const successfulRuns = runs.filter(({ status }) => status === 'SUCCEEDED');
  const oldRuns = [
    ...listRunsByPrecedence(successfulRuns).slice(RETAINED_PCG_COUNT),
    ...successfulRuns.filter(({ isDraft }) => isDraft).slice(0, -RETAINED_PCG_COUNT),
  ];
  for (const run of await filterRunsOwningNodes(database, 'KgfusePair', oldRuns)) {
    await new PcgProjection(database, run).applyEvents([{ kind: 'run-expired' }]);
  }

  const currentRun = successfulRuns.find(({ id }) => id === alignment.currentRun);
  if (currentRun && currentRun.pcgCursor.state !== 'complete')
    await pool.execute(RUN_JOBS.restorePcg, { id: currentRun.id }, lease);

  await database.transaction(async (query) => {
    await lockAlignmentIfExists(query, alignmentId);
    await markCleanupDone(query, alignmentId, alignment.untidyCount);
  });
}
