import { InputError } from '../../common/errors.js';
import { loadSnapshot } from '../arrays/snapshots.js';
import type { Database } from '../client/database.js';
import { migrateStore, readStoreFormat } from '../client/schema-version.js';
import { isRestoreIncomplete, setRestoreFlag } from '../client/store-metadata.js';
import { acquireExclusiveAccess } from '../coordination/join-store.js';
import { GraphProjection } from '../projections/graph-projection.js';
import { loadPcg, PcgProjection } from '../projections/pcg-projection.js';
import { findAlignments } from '../repositories/alignments.js';
import { findGraph, listGraphIds } from '../repositories/graphs.js';
import { findRunsOfAlignments } from '../repositories/runs.js';
import { BACKUP_LABELS, type BackupNode, DERIVED_LABELS, toStoredProperties } from './backup-nodes.js';

/**
 * Writes the nodes of a backup into a database without kgfuse data, and rebuilds the projections.
 * @param signal Checked between batches, graphs and runs.
 */
export async function restoreStore(
  database: Database,
  batches: AsyncIterable<readonly BackupNode[]>,
  signal?: AbortSignal,
): Promise<void> {
  await assertStoreEmpty(database);
  await migrateStore(database);
  const lock = await acquireExclusiveAccess(database);
  try {
    // A server may have held the lock since the first check.
    await assertStoreEmpty(database);
    await setRestoreFlag(database, true);
    try {
      await clearStore(database);
      await writeNodes(database, batches, signal);
      // The store now has the backup's format, and the projections are built from the latest format only.
      await migrateStore(database);
      await restoreGraphProjections(database, signal);
      await restorePcgProjections(database, signal);
    } catch (error) {
      // If the cleanup fails too, the restore flag stays set.
      await clearStore(database)
        .then(() => setRestoreFlag(database, false))
        .catch(() => undefined);
      throw error;
    }
    await setRestoreFlag(database, false);
  } finally {
    await lock.release();
  }
}

/** A store without graphs and fusion rules counts as empty: it has only leftovers, such as idempotency records. */
async function assertStoreEmpty(database: Database): Promise<void> {
  await readStoreFormat(database);
  const rows = await database.query('MATCH (n:KgfuseGraph|KgfuseFusionRule) RETURN 1 LIMIT 1');
  if (rows.length > 0 && !(await isRestoreIncomplete(database)))
    throw new InputError('This database already holds kgfuse data. Restore into one that has none', 'CONFLICT');
}

/** Deletes all kgfuse data except the `KgfuseStore` node. */
export async function clearStore(database: Database): Promise<void> {
  const deleteAll = (pattern: string): Promise<unknown> =>
    database.query(`MATCH ${pattern} CALL (element) { DETACH DELETE element } IN TRANSACTIONS OF 10000 ROWS`);
  // Relationships first: those of one high-degree node could exceed the memory of the transaction that deletes it.
  await deleteAll('()-[element:KGFUSE_TRIPLE|KGFUSE_PCG]->()');
  for (const label of [...DERIVED_LABELS, ...BACKUP_LABELS, 'KgfuseDraft'])
    if (label !== 'KgfuseStore') await deleteAll(`(element:${label})`);
}

async function writeNodes(
  database: Database,
  batches: AsyncIterable<readonly BackupNode[]>,
  signal?: AbortSignal,
): Promise<void> {
  for await (const batch of batches) {
    signal?.throwIfAborted();
    for (const label of BACKUP_LABELS) {
      const nodes = batch.filter((node) => node.label === label).map(toStoredProperties);
      const clause = label === 'KgfuseStore' ? `MATCH (n:${label})` : `CREATE (n:${label})`;
      if (nodes.length > 0) await database.query(`UNWIND $nodes AS node ${clause} SET n += node`, { nodes });
    }
  }
}

async function restoreGraphProjections(database: Database, signal?: AbortSignal): Promise<void> {
  for (const id of await listGraphIds(database)) {
    signal?.throwIfAborted();
    const graph = await findGraph(database, id);
    const snapshot = await loadSnapshot(database, graph);
    await new GraphProjection(database, id).applyEvents([{ kind: 'graph-restored', version: graph.version, snapshot }]);
  }
}

/** A run that was still storing its PCG writes it when a server resumes the run. */
async function restorePcgProjections(database: Database, signal?: AbortSignal): Promise<void> {
  for (const alignment of await findAlignments(database)) {
    for (const run of await findRunsOfAlignments(database, [alignment.id])) {
      signal?.throwIfAborted();
      if (run.pcgCursor.state !== 'complete') continue;
      const pcg = await loadPcg(database, alignment, run);
      await new PcgProjection(database, run).applyEvents([{ kind: 'pairs-stored', alignment, pcg }]);
    }
  }
}
