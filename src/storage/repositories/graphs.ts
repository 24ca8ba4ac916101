import type { GraphRecord, VersionMetadata } from '../../domain/model/graph-record.js';
import type { Database, Query, QueryRunner } from '../client/database.js';
import { createNotFoundError } from '../client/errors.js';
import { encodeGraphCursor, type GraphCursor } from './projection-cursors.js';

export function findCurrentVersions(
  database: QueryRunner,
  ids: readonly number[],
): Promise<Pick<GraphRecord, 'id' | 'version'>[]> {
  return database.query('MATCH (g:KgfuseGraph) WHERE g.id IN $ids RETURN g.id AS id, g.version AS version', { ids });
}

/** Returns the current version of each graph. A single statement could see the switch to a version before its node. */
export async function findGraphs(database: Database, ids: readonly number[]): Promise<GraphRecord[]> {
  const current = await findCurrentVersions(database, ids);
  return findVersions(
    database,
    'id',
    current.map(({ version }) => version),
  );
}

/** Returns the versions whose own `id` or whose `graph` is one of `ids`, oldest first. */
export async function findVersions(
  database: Database,
  property: 'id' | 'graph',
  ids: readonly number[],
): Promise<GraphRecord[]> {
  const rows = await database.query<{ graph: GraphRecord }>(
    `MATCH (v:KgfuseVersion) WHERE v.${property} IN $ids MATCH (g:KgfuseGraph {id: v.graph})
     RETURN v {.*, id: g.id, name: g.name, createdAt: g.createdAt, version: v.id} AS graph ORDER BY v.id`,
    { ids },
  );
  return rows.map(({ graph }) => graph);
}

/** Returns a graph at `version`, by default its current one. Throws NOT_FOUND if it does not exist. */
export async function findGraph(database: Database, id: number, version?: number): Promise<GraphRecord> {
  const records = await (version === undefined ? findGraphs(database, [id]) : findVersions(database, 'id', [version]));
  if (records.length === 0) throw createNotFoundError('Graph', `Graph:${id}`);
  return records[0];
}

/** Returns the ids of all graphs, oldest first. */
export async function listGraphIds(database: Database): Promise<number[]> {
  const rows = await database.query<{ id: number }>(
    'MATCH (g:KgfuseGraph) WHERE g.id > 0 RETURN g.id AS id ORDER BY id',
  );
  return rows.map(({ id }) => id);
}

/** Blocks refreshes and the deletion of the graph until the transaction ends. Returns its current version. */
export async function lockGraph(query: Query, id: number): Promise<number> {
  const rows = await query<{ version: number | null }>(
    'MATCH (g:KgfuseGraph {id: toInteger($id)}) SET g.locked = true REMOVE g.locked RETURN g.version AS version',
    { id },
  );
  // A node that is deleted during the wait for its lock is returned without properties.
  const version = rows.at(0)?.version ?? undefined;
  if (version === undefined) throw createNotFoundError('Graph', `Graph:${id}`);
  return version;
}

/** Returns the current version, after any version switch in progress has committed or rolled back. */
export function readCommittedVersion(database: Database, id: number): Promise<number> {
  return database.transaction((query) => lockGraph(query, id));
}

/** Creates the node of a graph whose current version is its first, which has the same `id`. */
export async function createGraph(
  query: Query,
  { id, name, createdAt }: Pick<GraphRecord, 'id' | 'name' | 'createdAt'>,
  cursor: GraphCursor,
): Promise<void> {
  await query(
    `CREATE (:KgfuseGraph {id: toInteger($id), name: $name, createdAt: $createdAt, version: toInteger($id),
       mirrored: toInteger($mirrored)})`,
    { id, name, createdAt, mirrored: encodeGraphCursor(cursor) },
  );
}

/** The graph must be locked. */
export async function setCurrentVersion(query: Query, graph: number, version: number): Promise<void> {
  await query('MATCH (g:KgfuseGraph {id: toInteger($graph)}) SET g.version = toInteger($version)', { graph, version });
}

export async function createVersion(query: Query, graph: number, id: number, metadata: VersionMetadata): Promise<void> {
  // All numbers in the metadata are integers, and the driver sends only a bigint as an integer.
  const toInteger = (value: unknown): unknown => (typeof value === 'number' ? BigInt(value) : value);
  const properties = Object.entries<unknown>({ ...metadata, graph, id }).map(([name, value]) => [
    name,
    Array.isArray(value) ? value.map(toInteger) : toInteger(value ?? null),
  ]);
  await query('CREATE (v:KgfuseVersion) SET v = $properties', { properties: Object.fromEntries(properties) });
}

/**
 * Returns the versions whose snapshots can be deleted: those that no run refers to, except the last two. A request may
 * still be reading the second to last.
 */
export async function findUnusedVersions(database: Database, graph: number): Promise<number[]> {
  const rows = await database.query<{ id: number }>(
    `MATCH (v:KgfuseVersion {graph: toInteger($graph)}) WITH v ORDER BY v.id DESC SKIP 2
     WITH v WHERE NOT EXISTS {
       MATCH (r:KgfuseRun) WHERE v.id IN coalesce(r.versions, [r.leftVersion, r.rightVersion])
     }
     RETURN v.id AS id`,
    { graph },
  );
  return rows.map(({ id }) => id);
}
