import { ITEMS_PER_OWNER, listSliceIndexes, type Slice } from '../../domain/model/keys.js';
import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import { getTypeIdsByIndex, loadSnapshot, type Snapshot } from '../arrays/snapshots.js';
import { diffVersions, type VersionDiff } from '../arrays/version-diff.js';
import { type BatchWriter, ROWS_PER_BATCH } from '../client/batches.js';
import type { Database, QueryRunner } from '../client/database.js';
import { createNotFoundError } from '../client/errors.js';
import { deleteNodes, deleteRelationships } from '../client/key-ranges.js';
import { findGraph, lockGraph, readCommittedVersion } from '../repositories/graphs.js';
import {
  decodeGraphCursor,
  findGraphCursors,
  type GraphCursor,
  saveGraphCursor,
} from '../repositories/projection-cursors.js';
import {
  applyVersionDiff,
  createAllEntityNodes,
  createEntityNodes,
  createTripleRelationships,
} from './entity-nodes.js';
import { Projection, type Transition } from './projection.js';

// Nodes take most of an import's time, and a run needs none until it stores its PCG. So a new graph may be committed
// with its nodes deferred. The first operation that needs them then writes them.

/** Deferring saves little time for a smaller graph. */
const MIN_DEFERRED_ENTITIES = ROWS_PER_BATCH + 1;
/** For a larger graph, the first search would wait too long for the nodes. */
const MAX_DEFERRED_SIZE = { entityCount: 50_000, tripleCount: 1_000_000, characterCount: 25_000_000 };
/** The cost of each id or value in addition to its length. */
const OVERHEAD_CHARACTERS_PER_STRING = 50;
/** Small, since the graph is locked meanwhile, and reads that follow a write wait for each commit. */
const DEFERRED_NODES_PER_TRANSACTION = 2500;

/** A change of a graph's arrays. A graph's history is its first version's entities, its triples, then each refresh. */
export type GraphEvent =
  /** Not idempotent: apply it in a transaction that has locked the graph and read the cursor. */
  | {
      readonly kind: 'entities-imported';
      readonly snapshot: Snapshot;
      readonly typeIdsByIndex: ReadonlyMap<number, number[]>;
      /** The entity indexes, which start at the first pending one. */
      readonly slice: Slice;
    }
  | { readonly kind: 'triples-imported'; readonly version: number; readonly snapshot: Snapshot }
  | { readonly kind: 'version-created'; readonly version: number; readonly diff: VersionDiff }
  /** The graph was restored from a backup, which contains no projection. */
  | { readonly kind: 'graph-restored'; readonly version: number; readonly snapshot: Snapshot };

/** A `KgfuseEntity` node for each entity of a graph, and a `KGFUSE_TRIPLE` relationship for each triple. */
export class GraphProjection extends Projection<GraphEvent, GraphCursor> {
  constructor(
    private readonly writer: BatchWriter,
    private readonly graph: number,
  ) {
    super();
  }

  protected getTransition(event: GraphEvent): Transition<GraphCursor> {
    const { writer, graph } = this;
    switch (event.kind) {
      case 'entities-imported': {
        const { snapshot, typeIdsByIndex, slice } = event;
        const pendingNodeCount = snapshot.entityIds.length - slice.offset - slice.limit;
        return {
          write: () => createEntityNodes(writer, graph, snapshot, listSliceIndexes(slice), typeIdsByIndex),
          cursorAfter:
            pendingNodeCount > 0 ? { state: 'nodes-pending', pendingNodeCount } : { state: 'relationships-pending' },
        };
      }
      case 'triples-imported':
        return {
          write: async () => {
            // An interrupted attempt may have written some.
            await deleteRelationships(writer, 'KgfuseEntity', 'KGFUSE_TRIPLE', graph);
            await createTripleRelationships(writer, graph, event.snapshot);
          },
          cursorAfter: { state: 'complete', version: event.version },
        };
      case 'version-created':
        return {
          write: () => applyVersionDiff(writer, graph, event.diff),
          cursorAfter: { state: 'complete', version: event.version },
        };
      case 'graph-restored':
        return {
          write: async () => {
            await createAllEntityNodes(writer, graph, event.snapshot);
            await createTripleRelationships(writer, graph, event.snapshot);
          },
          cursorAfter: { state: 'complete', version: event.version },
        };
    }
  }

  protected saveCursor(cursor: GraphCursor): Promise<void> {
    return saveGraphCursor(this.writer, this.graph, cursor);
  }
}

/**
 * Writes as much of an uncommitted graph's projection as is not deferred.
 * @param writer Its `onWritten` counts nodes only.
 * @returns The cursor to create the graph with.
 */
export async function initializeGraphProjection(
  writer: BatchWriter,
  graph: number,
  snapshot: Snapshot,
): Promise<GraphCursor> {
  if (shouldDeferNodes(snapshot.graph)) return { state: 'nodes-pending', pendingNodeCount: snapshot.entityIds.length };
  await createAllEntityNodes(writer, graph, snapshot);
  if (snapshot.graph.triples.subject.length > ROWS_PER_BATCH) return { state: 'relationships-pending' };
  await createTripleRelationships({ query: writer.query }, graph, snapshot);
  // The id of a first version is that of its graph.
  return { state: 'complete', version: graph };
}

/**
 * Applies the events between a graph's cursor and its current version, and deletes the nodes that a failed refresh
 * had reserved. The caller must hold the graph's lease.
 */
export async function syncGraphProjection(database: Database, graph: number): Promise<void> {
  const current = await findGraph(database, graph, await readCommittedVersion(database, graph));
  const { version, numberCount } = current;
  await writeDeferredNodes(database, [graph]);
  const cursor = await readGraphCursor(database, graph);
  await deleteNodes(database, 'KgfuseEntity', graph, { offset: numberCount, limit: Infinity });
  if (cursor.state === 'complete' && cursor.version === version) return;

  const projection = new GraphProjection(database, graph);
  const snapshot = await loadSnapshot(database, current);
  if (cursor.state !== 'complete') return projection.applyEvents([{ kind: 'triples-imported', version, snapshot }]);
  const projected = await loadSnapshot(database, await findGraph(database, graph, cursor.version));
  return projection.applyEvents([{ kind: 'version-created', version, diff: diffVersions(projected, snapshot) }]);
}

/**
 * Writes the pending nodes of `graphs`. It needs no lease: each batch commits together with the cursor, so calls may
 * run concurrently or be interrupted.
 */
export async function writeDeferredNodes(database: Database, graphs: readonly number[]): Promise<void> {
  for (const graph of await findGraphsWithDeferredNodes(database, graphs)) {
    // The first version is the only one, since a refresh syncs the projection before it starts.
    const snapshot = await loadSnapshot(database, await findGraph(database, graph, graph));
    const typeIdsByIndex = getTypeIdsByIndex(snapshot);
    for (let hasPendingNodes = true; hasPendingNodes;) {
      hasPendingNodes = await database.transaction(async (query) => {
        await lockGraph(query, graph);
        const cursor = await readGraphCursor({ query }, graph);
        if (cursor.state !== 'nodes-pending') return false;
        const slice = {
          offset: snapshot.entityIds.length - cursor.pendingNodeCount,
          limit: Math.min(DEFERRED_NODES_PER_TRANSACTION, cursor.pendingNodeCount),
        };
        const projection = new GraphProjection({ query }, graph);
        await projection.applyEvents([{ kind: 'entities-imported', snapshot, typeIdsByIndex, slice }]);
        return slice.limit < cursor.pendingNodeCount;
      });
    }
  }
}

/** Throws NOT_FOUND if the graph has been deleted. */
export async function readGraphCursor(source: QueryRunner, graph: number): Promise<GraphCursor> {
  const cursor = (await findGraphCursors(source, [graph])).get(graph);
  if (!cursor) throw createNotFoundError('Graph', `Graph:${graph}`);
  return cursor;
}

/** Returns those of `graphs` that still have pending nodes. */
export async function findGraphsWithDeferredNodes(database: Database, graphs: readonly number[]): Promise<number[]> {
  const cursors = await findGraphCursors(database, graphs);
  return [...cursors].filter(([, { state }]) => state === 'nodes-pending').map(([graph]) => graph);
}

export interface StaleGraphProjection {
  /** The id of the graph. */
  readonly id: number;
  readonly cursor: GraphCursor;
  /** The time since the graph's first import. */
  readonly ageSeconds: number;
}

/** Returns the projections for which `syncGraphProjection` has work to do. */
export async function findStaleGraphProjections(database: Database): Promise<StaleGraphProjection[]> {
  const rows = await database.query<{ id: number; mirrored: number; ageSeconds: number }>(
    `MATCH (g:KgfuseGraph) WHERE g.id > 0 MATCH (v:KgfuseVersion {id: g.version})
     WITH g, g.id * toInteger($span) + v.numberCount AS from, (g.id + 1) * toInteger($span) AS to
     WHERE g.mirrored <> g.version OR EXISTS { MATCH (e:KgfuseEntity) WHERE e.key >= from AND e.key < to }
     RETURN g.id AS id, g.mirrored AS mirrored,
       (timestamp() - datetime(g.createdAt).epochMillis) / 1000.0 AS ageSeconds`,
    { span: ITEMS_PER_OWNER },
  );
  return rows.map(({ id, mirrored, ageSeconds }) => ({ id, cursor: decodeGraphCursor(mirrored), ageSeconds }));
}

/** If this is false for a graph's `entityCount`, its nodes were never deferred. */
export function canDeferNodes(entityCount: number): boolean {
  return entityCount >= MIN_DEFERRED_ENTITIES && entityCount <= MAX_DEFERRED_SIZE.entityCount;
}

function shouldDeferNodes({ entities, triples, literals }: KnowledgeGraph): boolean {
  if (!canDeferNodes(entities.length)) return false;
  const strings = [...entities, ...literals.flat().map(({ value }) => value)];
  const characterCount = strings.reduce((sum, { length }) => sum + length + OVERHEAD_CHARACTERS_PER_STRING, 0);
  return triples.subject.length <= MAX_DEFERRED_SIZE.tripleCount && characterCount <= MAX_DEFERRED_SIZE.characterCount;
}
