import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import type { Database } from '../../storage/client/database.js';
import { listMembers } from '../../storage/coordination/cluster-members.js';
import { filterUnleased } from '../../storage/coordination/leases.js';
import { getAlignmentLeaseName } from '../../storage/repositories/run-cleanup.js';
import type { RunRecord } from '../../storage/repositories/run-record.js';
import { findRuns, findUnfinishedRuns, updateRun } from '../../storage/repositories/runs.js';
import { selectWorkerDevice } from './run-requirements.js';

/** Returns the unfinished runs whose alignment is not leased, oldest first. */
export async function findPendingRuns(database: Database): Promise<RunRecord[]> {
  return filterUnleased(database, await findUnfinishedRuns(database), ({ alignment }) =>
    getAlignmentLeaseName(alignment),
  );
}

/** Resets to `QUEUED` each run that lost its worker before it had stored its pairs, if no other worker can resume it. */
export async function requeueOrphanedRuns({ controlDatabase, leases, bus }: ClusterMember): Promise<void> {
  const appearsActive = ({ status }: RunRecord): boolean => status === 'TRAINING' || status === 'STORING_PAIRS';
  for (const run of (await findPendingRuns(controlDatabase)).filter(appearsActive)) {
    if (selectWorkerDevice(run, await listMembers(controlDatabase))) continue;
    await leases.tryWithLease({ name: getAlignmentLeaseName(run.alignment) }, async ({ database }) => {
      if ((await findRuns(database, [run.id])).some(appearsActive))
        await updateRun(database, run, { status: 'QUEUED' });
    });
    bus.publish('alignmentChanged', run.alignment);
  }
}
