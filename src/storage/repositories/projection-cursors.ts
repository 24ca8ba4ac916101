import type { QueryRunner } from '../client/database.js';

// A cursor says how much of its source a projection (see ../projections/projection.ts) contains. This file is the only
// one that encodes and decodes the properties in which cursors are stored.

/** The cursor of a graph's entity nodes and triple relationships. It advances in the order of these states. */
export type GraphCursor =
  /** The nodes of the last `pendingNodeCount` entities of the first version are missing, and so are all relationships. */
  | { readonly state: 'nodes-pending'; readonly pendingNodeCount: number }
  /** The first version's nodes exist, but not all its relationships. */
  | { readonly state: 'relationships-pending' }
  /** All of `version` is written. It may be older than the graph's current version. */
  | { readonly state: 'complete'; readonly version: number };

/** The cursor of the pair nodes and edge relationships of a run's PCG. */
export type PcgCursor =
  /** The run has not succeeded, so any of them may be missing. */
  | { readonly state: 'pending' }
  | { readonly state: 'complete' }
  /** The warm run `toRun` has reused them for its own PCG. */
  | { readonly state: 'moved'; readonly toRun: number }
  /** The retention policy has deleted them. */
  | { readonly state: 'cleared' };

/** The properties of a `KgfuseRun` node that encode its `PcgCursor`, together with its `status`. */
export interface StoredPcgCursor {
  readonly pcgMovedTo?: number;
  readonly isPcgCleared?: boolean;
}

/** @param mirrored The property of a `KgfuseGraph` node: a version id, 0, or the negated count of pending nodes. */
export function decodeGraphCursor(mirrored: number): GraphCursor {
  if (mirrored < 0) return { state: 'nodes-pending', pendingNodeCount: -mirrored };
  return mirrored === 0 ? { state: 'relationships-pending' } : { state: 'complete', version: mirrored };
}

/** Returns the value of the `mirrored` property. */
export function encodeGraphCursor(cursor: GraphCursor): number {
  switch (cursor.state) {
    case 'nodes-pending':
      return -cursor.pendingNodeCount;
    case 'relationships-pending':
      return 0;
    case 'complete':
      return cursor.version;
  }
}

/** Returns the cursor of each of `graphs` that exists, by graph id. */
export async function findGraphCursors(
  { query }: QueryRunner,
  graphs: readonly number[],
): Promise<Map<number, GraphCursor>> {
  // A node that is deleted after it was matched is returned without properties.
  const rows = await query<{ id: number; mirrored: number | null }>(
    'MATCH (g:KgfuseGraph) WHERE g.id IN $graphs RETURN g.id AS id, g.mirrored AS mirrored',
    { graphs },
  );
  return new Map(rows.flatMap(({ id, mirrored }) => (mirrored === null ? [] : [[id, decodeGraphCursor(mirrored)]])));
}

export async function saveGraphCursor({ query }: QueryRunner, graph: number, cursor: GraphCursor): Promise<void> {
  await query('MATCH (g:KgfuseGraph {id: toInteger($graph)}) SET g.mirrored = toInteger($mirrored)', {
    graph,
    mirrored: encodeGraphCursor(cursor),
  });
}

export function decodePcgCursor({ pcgMovedTo, isPcgCleared }: StoredPcgCursor, hasSucceeded: boolean): PcgCursor {
  if (pcgMovedTo !== undefined) return { state: 'moved', toRun: pcgMovedTo };
  if (isPcgCleared) return { state: 'cleared' };
  return { state: hasSucceeded ? 'complete' : 'pending' };
}

/** `pending` and `complete` are stored alike: the run's `status` distinguishes them. */
export async function savePcgCursor({ query }: QueryRunner, run: number, cursor: PcgCursor): Promise<void> {
  const matchRun = 'MATCH (r:KgfuseRun {id: toInteger($run)})';
  if (cursor.state === 'moved')
    await query(`${matchRun} SET r.pcgMovedTo = toInteger($toRun)`, { run, toRun: cursor.toRun });
  else if (cursor.state === 'cleared') await query(`${matchRun} SET r.isPcgCleared = true`, { run });
  else await query(`${matchRun} REMOVE r.isPcgCleared, r.pcgMovedTo`, { run });
}
