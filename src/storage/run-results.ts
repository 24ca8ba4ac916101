import { ITEMS_PER_OWNER } from '../domain/model/keys.js';
import { deleteArrayGroup, RESULT_GROUPS } from './arrays/chunks.js';
import type { Database } from './client/database.js';
import { PcgProjection } from './projections/pcg-projection.js';
import type { RunRecord, RunRef } from './repositories/run-record.js';

/**
 * Deletes the nodes and arrays that an unsuccessful attempt of `run` has written.
 * @param options.keepsCheckpoints True for a run that resumes training.
 */
export async function deleteRunResults(
  database: Database,
  run: RunRef,
  { keepsCheckpoints = false } = {},
): Promise<void> {
  await new PcgProjection(database, run).applyEvents([{ kind: 'attempt-interrupted' }]);
  for (const group of RESULT_GROUPS) await deleteArrayGroup(database, run.id, group);
  if (!keepsCheckpoints) await deleteArrayGroup(database, run.id, 'checkpoints');
}

/** Returns those of `runs` that own at least one node with `label`. */
export async function filterRunsOwningNodes(
  database: Database,
  label: 'KgfuseChunk' | 'KgfusePair',
  runs: readonly RunRecord[],
): Promise<RunRecord[]> {
  const owners = await database.query<{ id: number }>(
    `UNWIND $ids AS id WITH id, toInteger(id * $span) AS from, toInteger((id + 1) * $span) AS to
     WHERE EXISTS { MATCH (n:${label}) WHERE n.key >= from AND n.key < to } RETURN id`,
    { ids: runs.map(({ id }) => id), span: ITEMS_PER_OWNER },
  );
  return runs.filter((run) => owners.some(({ id }) => id === run.id));
}
