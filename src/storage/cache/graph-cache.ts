import { andThen, type MaybePromise } from '../../common/maybe-promise.js';
import type { Entity } from '../../domain/model/entity.js';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { decodeChunkKey, decodeInt32Chunk, findChunks, parseRecord, RECORDS_PER_CHUNK } from '../arrays/chunks.js';
import { decodeEntity, decodeLiterals, type EntityRecord, loadSourceIds } from '../arrays/snapshots.js';
import type { Database } from '../client/database.js';
import { createNotFoundError, orderByIds } from '../client/errors.js';
import { encodeLookupKey, findEntityIds } from '../projections/entity-search.js';
import { canDeferNodes, findGraphsWithDeferredNodes } from '../projections/graph-projection.js';
import { findCurrentVersions, findVersions } from '../repositories/graphs.js';
import { createConsistentLoader } from './batch-loader.js';
import { createImmutableCache, type ImmutableCache, InvalidatingCache } from './caches.js';

const MIB = 2 ** 20;
/** The approximate memory of parsed records, per character of their JSON. */
const BYTES_PER_JSON_CHARACTER = 8;
const OVERHEAD_BYTES_PER_ENTRY = 300;
/** A graph's id table is useless once its deferred nodes are written, but no invalidation announces that. */
const ID_TABLE_TTL_MILLISECONDS = 30_000;

type DecodedChunk = Int32Array | RecordChunk<Entity> | RecordChunk<Literal[]>;

/** A chunk whose records are parsed on first use, since most are never requested. */
export class RecordChunk<Item> {
  private readonly items = new Array<Item | undefined>(RECORDS_PER_CHUNK);

  constructor(
    private readonly text: string,
    private readonly decode: (record: never, indexInChunk: number) => Item,
  ) {}

  get byteLength(): number {
    return BYTES_PER_JSON_CHARACTER * this.text.length;
  }

  getItem(indexInChunk: number): Item {
    return (this.items[indexInChunk] ??= this.decode(parseRecord(this.text, indexInChunk) as never, indexInChunk));
  }
}

/** The recently read parts of graphs. A version is immutable, so only `currentVersions` can become stale. */
export class GraphCache {
  /** By graph id. */
  readonly currentVersions: InvalidatingCache<GraphRecord>;
  readonly getVersion: (version: number) => MaybePromise<GraphRecord>;
  readonly getInt32Chunk: (chunkKey: number) => MaybePromise<Int32Array>;
  readonly getEntityChunk: (chunkKey: number) => MaybePromise<RecordChunk<Entity>>;
  readonly getLiteralChunk: (chunkKey: number) => MaybePromise<RecordChunk<Literal[]>>;
  /** Returns null, which is not cached, while the graph has deferred nodes. */
  readonly hasNodes: (graph: number) => MaybePromise<true | null>;
  /** By `encodeEntityIdCacheKey`. */
  private readonly entityIds: ImmutableCache<string, number | null>;
  /** Maps all source ids of a graph with deferred nodes to entity ids. */
  private readonly getIdTable: (graph: number) => MaybePromise<Map<string, number>>;

  /** @param isSoleWriter See `InvalidatingCache`. */
  constructor(
    private readonly database: Database,
    isSoleWriter: () => boolean,
  ) {
    this.getVersion = createImmutableCache<number, GraphRecord>(
      async (ids) => {
        const records = await findVersions(database, 'id', ids);
        return ids.map(
          (id) => records.find(({ version }) => version === id) ?? createNotFoundError('Graph', `Graph:${id}`),
        );
      },
      {
        maxBytes: 64 * MIB,
        estimateBytes: ({ relations, attributes, classes, report }) =>
          16 * classes.length + estimateStringBytes([...relations, ...attributes, report]),
      },
    ).get;

    const loadCurrentVersion = createConsistentLoader<{ version: number }>(
      database,
      'KgfuseGraph',
      async (source, ids) => orderByIds('Graph', ids, await findCurrentVersions(source, ids)),
    );
    this.currentVersions = new InvalidatingCache(
      async (graph) => this.getVersion((await loadCurrentVersion(graph)).version),
      isSoleWriter,
    );

    // All kinds of chunk share one cache, and therefore their round trips.
    const chunks = createImmutableCache<number, DecodedChunk>(
      (keys) => findChunks(database, keys, (text, key) => this.decodeChunk(text, key)),
      { maxBytes: 512 * MIB, estimateBytes: ({ byteLength }) => OVERHEAD_BYTES_PER_ENTRY + byteLength },
    );
    this.getInt32Chunk = chunks.get as GraphCache['getInt32Chunk'];
    this.getEntityChunk = chunks.get as GraphCache['getEntityChunk'];
    this.getLiteralChunk = chunks.get as GraphCache['getLiteralChunk'];

    this.hasNodes = createImmutableCache<number, true | null>(
      async (graphs) => {
        const deferredGraphs = await findGraphsWithDeferredNodes(database, graphs);
        return graphs.map((graph) => (deferredGraphs.includes(graph) ? null : true));
      },
      { maxBytes: MIB, estimateBytes: () => OVERHEAD_BYTES_PER_ENTRY },
    ).get;

    this.entityIds = createImmutableCache((cacheKeys) => findEntityIds(database, cacheKeys.map(extractLookupKey)), {
      maxBytes: 128 * MIB,
      estimateBytes: (_, cacheKey) => estimateStringBytes([cacheKey]),
    });

    this.getIdTable = createImmutableCache<number, Map<string, number>>(
      (graphs) => Promise.all(graphs.map((graph) => this.loadIdTable(graph).catch((error: unknown) => error as Error))),
      {
        maxBytes: 64 * MIB,
        estimateBytes: (table) => estimateStringBytes([...table.keys()]),
        ttlMilliseconds: ID_TABLE_TTL_MILLISECONDS,
      },
    ).get;
  }

  /** Returns null for an unknown `sourceId`. The result may be an id that only a later version has. */
  findEntityId({ id, version, entityCount }: GraphRecord, sourceId: string): MaybePromise<number | null> {
    const cacheKey = encodeEntityIdCacheKey(version, id, sourceId);
    if (!canDeferNodes(entityCount)) return this.entityIds.get(cacheKey);
    return (
      this.entityIds.peek(cacheKey) ??
      andThen(this.hasNodes(id), (hasNodes) =>
        hasNodes ? this.entityIds.get(cacheKey) : andThen(this.getIdTable(id), (table) => table.get(sourceId) ?? null),
      )
    );
  }

  /** Only a first version can have deferred nodes, and its id is that of its graph. */
  private async loadIdTable(graph: number): Promise<Map<string, number>> {
    const sourceIds = await loadSourceIds(this.database, await this.getVersion(graph));
    return new Map(sourceIds.map((sourceId, entityId) => [sourceId, entityId]));
  }

  private decodeChunk(text: string, key: number): DecodedChunk {
    const { owner: version, name, chunkIndex } = decodeChunkKey(key);
    if (name === 'literals') return new RecordChunk(text, decodeLiterals);
    if (name !== 'entity records') return decodeInt32Chunk(text);
    return new RecordChunk(text, (record: EntityRecord, indexInChunk) => {
      const entity = decodeEntity(record, RECORDS_PER_CHUNK * chunkIndex + indexInChunk);
      // Clients mostly look up entities that they have just seen in a list.
      this.entityIds.prime(encodeEntityIdCacheKey(version, entity.graph, entity.sourceId), entity.entityId);
      return entity;
    });
  }
}

/**
 * The key includes `version`, because a lookup can find an entity id that a running refresh has reserved. If that
 * refresh fails, a later version may assign the id to another entity.
 */
function encodeEntityIdCacheKey(version: number, graph: number, sourceId: string): string {
  return `${version} ${encodeLookupKey(graph, sourceId)}`;
}

function extractLookupKey(cacheKey: string): string {
  return cacheKey.slice(cacheKey.indexOf(' ') + 1);
}

/** Estimates the memory of a cache entry that holds `strings`. */
function estimateStringBytes(strings: readonly string[]): number {
  return strings.reduce((sum, { length }) => sum + 40 + 2 * length, 100);
}
