import type { JobContext } from '../../jobs/processes/job-definition.js';
import { LeaseLostError } from '../../storage/client/errors.js';
import { loadPcg, PcgProjection } from '../../storage/projections/pcg-projection.js';
import { findAlignments } from '../../storage/repositories/alignments.js';
import { deleteCheckpoints } from '../../storage/repositories/checkpoints.js';
import { findRuns, updateRun } from '../../storage/repositories/runs.js';
import { type RunAttempt, trainRun } from './train-run.js';

/**
 * Makes one attempt at run `id`: from the start, from its last checkpoint or, if its pairs are stored, from its PCG
 * projection. It sends a message after each update of the run.
 */
export async function executeRun(
  { id, checkpointSeconds }: { id: number; checkpointSeconds: number },
  { database, sendMessage }: JobContext<'eventsCommitted'>,
): Promise<void> {
  const takeLapSeconds = startLapTimer();
  const [run] = await findRuns(database, [id]);
  const [alignment] = await findAlignments(database, [run.alignment]);
  const commitChanges: RunAttempt['commitChanges'] = async (changes, events) => {
    if (!(await updateRun(database, run, changes, events))) throw new LeaseLostError();
    sendMessage('eventsCommitted');
  };
  const projection = new PcgProjection(database, run);
  if (run.status === 'STORING_PCG') {
    const pcg = await loadPcg(database, alignment, run);
    await projection.applyEvents([{ kind: 'attempt-interrupted' }, { kind: 'pairs-stored', alignment, pcg }]);
  } else {
    const attempt = { database, run, alignment, checkpointSeconds, commitChanges, takeLapSeconds };
    const { pcg, previousPcg } = await trainRun(attempt);
    await projection.applyEvents([{ kind: 'pairs-stored', alignment, pcg, previousPcg }]);
  }
  await deleteCheckpoints(database, id);
  await commitChanges({ status: 'SUCCEEDED', storingPcgSeconds: takeLapSeconds() });
}

/** Rebuilds the PCG projection of run `id`, which is current again after that was cleared or moved to a later run. */
export async function restorePcg({ id }: { id: number }, { database }: JobContext): Promise<void> {
  const [run] = await findRuns(database, [id]);
  const [alignment] = await findAlignments(database, [run.alignment]);
  const pcg = await loadPcg(database, alignment, run);
  await new PcgProjection(database, run).applyEvents([{ kind: 'run-reactivated', alignment, pcg }]);
}

function startLapTimer(): RunAttempt['takeLapSeconds'] {
  let lapEndTime = performance.now();
  return () => {
    const lapStartTime = lapEndTime;
    lapEndTime = performance.now();
    return (lapEndTime - lapStartTime) / 1000;
  };
}
