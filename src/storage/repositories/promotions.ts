import type { Query } from '../client/database.js';
import { markCleanupPending } from './run-cleanup.js';
import type { RunRecord } from './run-record.js';
import { updateCurrentRun } from './runs.js';

// Both functions require the lock of the run's alignment.

/** Makes a successful run the current one. The cleanup task then restores its PCG, if that was moved or cleared. */
export async function savePromotion(query: Query, { id, alignment }: RunRecord): Promise<void> {
  // The `switch` event of this promotion gets the next sequence number.
  await query(
    `MATCH (a:KgfuseAlignment {id: toInteger($alignment)}), (r:KgfuseRun {id: toInteger($id)})
     SET r.promotionEvent = a.lastEvent + 1 REMOVE r.isDraft`,
    { id, alignment },
  );
  await updateCurrentRun(query, alignment);
  await markCleanupPending(query, alignment);
}

/** @param threshold The run's own threshold removes the adjustment. */
export async function saveAdjustedThreshold(query: Query, run: RunRecord, threshold: number): Promise<void> {
  await query('MATCH (r:KgfuseRun {id: toInteger($id)}) SET r.adjustedThreshold = $threshold', {
    id: run.id,
    threshold: threshold === run.threshold ? null : threshold,
  });
  await updateCurrentRun(query, run.alignment);
}
