import { InputError } from '../../common/errors.js';
import type { Database, Query } from '../client/database.js';
import { createNotFoundError } from '../client/errors.js';
import { revokeLease } from '../coordination/leases.js';
import { findAlignmentsOfGraphs, lockAlignment } from './alignments.js';
import { lockGraph } from './graphs.js';
import { CLEANUP_TASK, getAlignmentLeaseName, markCleanupPending } from './run-cleanup.js';
import { hasEnded, isAborted, type RunRecord } from './run-record.js';
import { findRuns, findRunsOfAlignments, updateCurrentRun } from './runs.js';
import { markForDeletion } from './staged-writes.js';

// Each deletion removes the record in one transaction, and marks the nodes that it owned for garbage collection.

export function deleteGraphRecord(database: Database, id: number): Promise<void> {
  return database.transaction(async (query) => {
    await lockGraph(query, id);
    await assertGraphUnused(query, id);
    await query(
      `MATCH (r:KgfuseFusionRule) WHERE r.property >= '' AND $id IN r.graphs
       SET r.graphs = [graph IN r.graphs WHERE graph <> $id]`,
      { id },
    );
    const [{ versions }] = await query<{ versions: number[] }>(
      `MATCH (g:KgfuseGraph {id: toInteger($id)}) DELETE g
       WITH 1 AS once MATCH (v:KgfuseVersion {graph: toInteger($id)}) WITH v, v.id AS id DELETE v RETURN collect(id) AS versions`,
      { id },
    );
    await markForDeletion(query, versions);
  });
}

export async function assertGraphUnused(query: Query, id: number): Promise<void> {
  const alignmentIds = (await findAlignmentsOfGraphs({ query }, [id])).map((alignment) => `Alignment:${alignment.id}`);
  if (alignmentIds.length > 0)
    throw new InputError(`Graph:${id} is in ${alignmentIds.join(' and ')}, which must be deleted first`, 'CONFLICT');
}

export function deleteAlignmentRecord(database: Database, id: number): Promise<void> {
  return database.transaction(async (query) => {
    await lockAlignment(query, id);
    const ownerIds = await deleteRunNodes(query, await requireEndedRuns(query, id));
    await revokeLease(query, getAlignmentLeaseName(id), CLEANUP_TASK);
    await query('MATCH (c:KgfuseClaim {alignment: toInteger($id)}) DELETE c', { id });
    await query('MATCH (a:KgfuseAlignment {id: toInteger($id)}) DELETE a', { id });
    await markForDeletion(query, [...ownerIds, id]);
  });
}

/** @param options.requiresDraft Whether to throw CONFLICT unless the run is a draft. */
export function deleteRunRecord(
  database: Database,
  { id, alignment }: RunRecord,
  { requiresDraft = false } = {},
): Promise<void> {
  return database.transaction(async (query) => {
    await lockAlignment(query, alignment);
    const run = (await findRuns({ query }, [id])).at(0);
    if (!run) throw createNotFoundError('Run', `Run:${id}`);
    if (requiresDraft) assertDraft(run);
    // An active run may be warm-starting from this one.
    if (!isAborted(run.status) && !run.isDraft) await requireEndedRuns(query, alignment);
    const ownerIds = await deleteRunNodes(query, [run]);
    await updateCurrentRun(query, alignment);
    // The cleanup task may be writing this run's PCG.
    await revokeLease(query, getAlignmentLeaseName(alignment), CLEANUP_TASK);
    await markCleanupPending(query, alignment);
    await markForDeletion(query, ownerIds);
  });
}

export function assertDraft({ id, isDraft }: RunRecord): void {
  if (!isDraft) throw new InputError(`Run:${id} is not a draft. To delete it nevertheless, use deleteRun`, 'CONFLICT');
}

/**
 * Deletes the alignment's successful drafts, except the newest `retainedCount`. The alignment must be locked.
 * @returns The number of deleted drafts.
 */
export async function deleteOldDrafts(query: Query, alignment: number, retainedCount: number): Promise<number> {
  const runs = await findRunsOfAlignments({ query }, [alignment]);
  const oldDrafts = runs.filter(({ isDraft, status }) => isDraft && status === 'SUCCEEDED').slice(0, -retainedCount);
  if (oldDrafts.length > 0) await markForDeletion(query, await deleteRunNodes(query, oldDrafts));
  return oldDrafts.length;
}

/** Returns the alignment's runs. Throws CONFLICT if one of them has not ended. */
async function requireEndedRuns(query: Query, alignment: number): Promise<RunRecord[]> {
  const runs = await findRunsOfAlignments({ query }, [alignment]);
  const activeRun = runs.find(({ status }) => !hasEnded(status));
  if (activeRun)
    throw new InputError(`Run:${activeRun.id} has not finished. Wait for it, or delete it first`, 'CONFLICT');
  return runs;
}

/** Deletes the nodes of `runs` and of their audits. Returns the ids whose owned nodes remain to be deleted. */
async function deleteRunNodes(query: Query, runs: readonly RunRecord[]): Promise<number[]> {
  const ids = runs.map(({ id }) => id);
  await query(
    `MATCH (r:KgfuseRun) WHERE r.id IN $ids
     CALL (r) { MATCH (a:KgfuseAudit {alignment: r.alignment}) WHERE a.run = r.id DELETE a } DELETE r`,
    { ids },
  );
  return [...ids, ...runs.flatMap(({ translations }) => translations ?? [])];
}
