import type { AlignmentRecord } from '../../domain/model/alignment.js';
import { parseChangeCounts } from '../../domain/model/graph-record.js';
import { supportsWarmStart } from '../../linkage/align-graphs.js';
import type { SourceChanges } from '../../linkage/remap-previous-run.js';
import type { MethodName } from '../../linkage/task/options/linkage-options.js';
import { loadInt32Array } from '../../storage/arrays/chunks.js';
import { buildEntityIndexes, type Snapshot } from '../../storage/arrays/snapshots.js';
import type { Database } from '../../storage/client/database.js';
import { findVersions } from '../../storage/repositories/graphs.js';
import type { RunRecord } from '../../storage/repositories/run-record.js';

/**
 * Whether to offer the result of `previousRun` to `run`: by default, only after a refresh. The method may still decide
 * to start cold.
 */
export function shouldWarmStart(previousRun: RunRecord, run: RunRecord, alignment: AlignmentRecord): boolean {
  const wasRefreshed = alignment.versions.some((version, index) => version !== previousRun.versions?.[index]);
  const isRequested = run.warmStart ?? wasRefreshed;
  return isRequested && previousRun.method === run.method && supportsWarmStart(run.method as MethodName);
}

/**
 * Returns how each graph has changed since `previousRun`, by graph index.
 * @param snapshots The graph versions that `alignment` names.
 */
export function loadGraphChanges(
  database: Database,
  previousRun: RunRecord,
  { graphs, versions }: AlignmentRecord,
  snapshots: readonly Snapshot[],
): Promise<SourceChanges[]> {
  return Promise.all(
    graphs.map(({ id }, index) =>
      loadChanges(database, id, snapshots[index], {
        oldVersion: previousRun.versions?.[index] ?? 0,
        newVersion: versions[index],
      }),
    ),
  );
}

/** Marks the entities of `snapshot` that were added or changed after `oldVersion`, up to and including `newVersion`. */
async function loadChanges(
  database: Database,
  graphId: number,
  snapshot: Snapshot,
  { oldVersion, newVersion }: { oldVersion: number; newVersion: number },
): Promise<SourceChanges> {
  const newIndexes = buildEntityIndexes(snapshot);
  const changed = new Uint8Array(snapshot.entityIds.length);
  for (const record of await findVersions(database, 'graph', [graphId])) {
    const { version } = record;
    const counts = parseChangeCounts(record);
    if (!counts || version <= oldVersion || version > newVersion) continue;
    for (const change of ['added', 'changed'] as const) {
      const entityIds = await loadInt32Array(database, [version, `${change} entities`], counts[`${change}Entities`]);
      for (const entityId of entityIds) if (newIndexes[entityId] >= 0) changed[newIndexes[entityId]] = 1;
    }
  }
  return { newIndexes, changed };
}
