import type { Database, Query } from '../client/database.js';

// The store is its own work queue: unfinished runs, and alignments whose ended runs need cleanup. Both kinds of task
// run under the alignment's lease, so they exclude each other.

/** The `task` of an alignment's lease during a cleanup. It is stored, and compared by other processes. */
export const CLEANUP_TASK = 'tidying';

export function getAlignmentLeaseName(alignment: number): string {
  return `Alignment:${alignment}`;
}

export function getRunTaskName(run: number): string {
  return `Run:${run}`;
}

/** Records that a run has ended or has been deleted. The alignment must be locked. */
export async function markCleanupPending(query: Query, alignment: number): Promise<void> {
  await query(
    'MATCH (a:KgfuseAlignment {id: toInteger($alignment)}) SET a.untidyCount = coalesce(a.untidyCount, 0) + 1',
    { alignment },
  );
}

/**
 * Clears the mark of `markCleanupPending`, unless it was set again during the cleanup. The alignment must be locked.
 * @param pendingCleanupCount The alignment's `untidyCount` when the cleanup started.
 */
export async function markCleanupDone(query: Query, alignment: number, pendingCleanupCount = 0): Promise<void> {
  await query(
    'MATCH (a:KgfuseAlignment {id: toInteger($alignment)}) WHERE a.untidyCount = $pendingCleanupCount REMOVE a.untidyCount',
    { alignment, pendingCleanupCount },
  );
}

export async function findAlignmentsPendingCleanup(database: Database): Promise<number[]> {
  const rows = await database.query<{ id: number }>(
    'MATCH (a:KgfuseAlignment) WHERE a.untidyCount > 0 RETURN a.id AS id ORDER BY id',
  );
  return rows.map(({ id }) => id);
}
