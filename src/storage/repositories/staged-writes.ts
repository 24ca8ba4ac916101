import type { Database, Query } from '../client/database.js';
import { deleteNodes, deleteRelationships, OWNED_LABELS } from '../client/key-ranges.js';
import { filterUnleased } from '../coordination/leases.js';
import { type IdempotencyKey, saveIdempotencyRecord } from './idempotency-records.js';

// A staged write stores a graph, a version, an alignment or a run's translations in many transactions, under an id that
// nothing refers to yet. A `KgfuseDraft` node marks that id, and the last transaction replaces it with the real record.
// A deletion does the reverse. So the data of an id with a marker is either partly written or partly deleted.

/** A staged write is orphaned, and any process may discard it, as soon as no member holds this lease. */
export function getStagedWriteLeaseName(id: number): string {
  return `Draft:${id}`;
}

/**
 * @param id A new id from `allocateId`.
 * @param idempotencyKey Recorded at the commit, with `id` as its result.
 */
export async function beginStagedWrite(database: Database, id: number, idempotencyKey?: IdempotencyKey): Promise<void> {
  await database.query('CREATE (:KgfuseDraft {id: toInteger($id), request: $request})', {
    id,
    request: idempotencyKey ? JSON.stringify(idempotencyKey) : null,
  });
}

/** Deletes the marker of `id` and runs `create` in one transaction, which makes the staged data visible. */
export function commitStagedWrite<T>(database: Database, id: number, create: (query: Query) => Promise<T>): Promise<T> {
  return database.transaction(async (query) => {
    const rows = await query<{ request: string | null }>(
      'MATCH (d:KgfuseDraft {id: toInteger($id)}) WHERE d.abandoned IS NULL WITH d, d.request AS request DELETE d RETURN request',
      { id },
    );
    if (rows.length === 0) throw new Error(`The staged write ${id} was discarded before its commit`);
    const [{ request }] = rows;
    if (request) await saveIdempotencyRecord(query, JSON.parse(request) as IdempotencyKey, id);
    return create(query);
  });
}

/** Creates orphaned markers, so that `discardStagedWrite` deletes all nodes that `ids` own. */
export async function markForDeletion(query: Query, ids: readonly number[]): Promise<void> {
  await query('UNWIND $ids AS id CREATE (:KgfuseDraft {id: toInteger(id), abandoned: true})', { ids });
}

/** Deletes all nodes that `id` owns, and then its marker. It does nothing if the staged write was committed. */
export async function discardStagedWrite(database: Database, id: number): Promise<void> {
  const rows = await database.query('MATCH (d:KgfuseDraft {id: toInteger($id)}) SET d.abandoned = true RETURN d.id', {
    id,
  });
  if (rows.length === 0) return;
  // Relationships first: those of one high-degree node could exceed the memory of the transaction that deletes it.
  await deleteRelationships(database, 'KgfuseEntity', 'KGFUSE_TRIPLE', id);
  await deleteRelationships(database, 'KgfusePair', 'KGFUSE_PCG', id);
  for (const label of OWNED_LABELS) await deleteNodes(database, label, id);
  await database.query('MATCH (d:KgfuseDraft {id: toInteger($id)}) DELETE d', { id });
}

/** Returns the ids newest first, so that pair nodes are deleted before the entity nodes that they point to. */
export async function findOrphanedStagedWrites(database: Database): Promise<number[]> {
  const rows = await database.query<{ id: number }>('MATCH (d:KgfuseDraft) RETURN d.id AS id ORDER BY id DESC');
  return (await filterUnleased(database, rows, ({ id }) => getStagedWriteLeaseName(id))).map(({ id }) => id);
}
