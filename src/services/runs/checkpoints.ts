import type { Checkpoints } from '../../linkage/task/checkpoints.js';
import type { Database } from '../../storage/client/database.js';
import { type CheckpointRecord, loadCheckpoint, saveCheckpoint } from '../../storage/repositories/checkpoints.js';

/** The maximum fraction of a run's time that is spent on saving checkpoints, however large they are. */
const MAX_SAVE_TIME_FRACTION = 0.1;

/**
 * Returns checkpoints that are kept in the store, so that any worker can resume the run.
 * @param intervalSeconds The minimum time between two checkpoints.
 * @param record The stored checkpoint to resume from, if any.
 */
export async function openCheckpoints(
  database: Database,
  runId: number,
  intervalSeconds: number,
  record: CheckpointRecord | undefined,
): Promise<Checkpoints> {
  let nextSaveTime = performance.now() + 1000 * intervalSeconds;
  return {
    last: record && (await loadCheckpoint(database, runId, record)),
    isDue: () => performance.now() >= nextSaveTime,
    async save(bytes): Promise<void> {
      const startTime = performance.now();
      record = await saveCheckpoint(database, runId, bytes, record);
      const saveDurationMs = performance.now() - startTime;
      nextSaveTime = startTime + Math.max(1000 * intervalSeconds, saveDurationMs / MAX_SAVE_TIME_FRACTION);
    },
  };
}
