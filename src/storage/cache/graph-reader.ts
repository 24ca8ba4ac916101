import { InputError } from '../../common/errors.js';
import { andThen, awaitAll, type MaybePromise } from '../../common/maybe-promise.js';
import {
  type AdjacencyGroup,
  countNeighbours,
  type Entity,
  isDeleted,
  type Neighbour,
} from '../../domain/model/entity.js';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import type { GraphSource } from '../../domain/model/graph-source.js';
import type { Slice } from '../../domain/model/keys.js';
import { decodeRelation, isIncoming } from '../../graph/model/directed-relation.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { isTypeRelation } from '../../graph/text/names.js';
import { type ArrayName, encodeChunkKey, getBytesPerChunk, RECORDS_PER_CHUNK } from '../arrays/chunks.js';
import { createConcurrentDeletionError } from '../client/errors.js';
import type { GraphCache, RecordChunk } from './graph-cache.js';

const FULL_SLICE: Slice = { offset: 0, limit: Infinity };

/**
 * Reads stored graphs chunk by chunk, through a cache. With `pins`, each graph is pinned to the first version that is
 * read, so that one operation never sees two versions. Without, each read uses the current version.
 */
export class GraphReader implements GraphSource {
  constructor(
    readonly cache: GraphCache,
    private pins?: Map<number, MaybePromise<GraphRecord>>,
  ) {}

  /** Returns a reader for one operation, in which `records` are pinned from the start. */
  withPinnedGraphs(...records: GraphRecord[]): GraphReader {
    return new GraphReader(this.cache, new Map(records.map((record) => [record.id, record])));
  }

  async withVersions(...versions: number[]): Promise<GraphReader> {
    return this.withPinnedGraphs(...(await awaitAll(versions.map(this.cache.getVersion))));
  }

  /** Unpins all graphs, so that the next read of each pins its current version. */
  resetPins(): void {
    this.pins &&= new Map();
  }

  getGraph(id: number): MaybePromise<GraphRecord> {
    const { pins } = this;
    const pinned = pins?.get(id);
    if (pinned && !(pinned instanceof Promise)) return pinned;
    const pending = pinned ?? this.cache.currentVersions.get(id);
    pins?.set(id, pending);
    return andThen(pending, (record) => (pins?.set(id, record), record));
  }

  /** Pins the graph `id` to `version`, unless it is already pinned. Returns the pinned version. */
  pinVersion(id: number, version: number): MaybePromise<number> {
    if (this.pins?.has(id) === false) this.pins.set(id, this.cache.getVersion(version));
    return andThen(this.getGraph(id), (record) => record.version);
  }

  /**
   * Returns those of `entityIds` that exist in this version. Search reads the graph projection, which may be older or
   * newer.
   */
  async getExistingEntities(graph: number, entityIds: Iterable<number>): Promise<Entity[]> {
    const { numberCount } = await this.getGraph(graph);
    const entities = await this.getEntities(
      graph,
      [...entityIds].filter((entityId) => entityId < numberCount),
    );
    return entities.filter((entity) => !isDeleted(entity));
  }

  getEntity(graph: number, entityId: number): MaybePromise<Entity> {
    return this.getRecord(graph, 'entity records', this.cache.getEntityChunk, entityId);
  }

  getEntities(graph: number, entityIds: Iterable<number>): MaybePromise<Entity[]> {
    return awaitAll([...entityIds].map((entityId) => this.getEntity(graph, entityId)));
  }

  /** Returns a slice of the graph's entities, in order of index. Deleted entities have no index. */
  getEntitiesByIndex(graph: number, slice: Slice): MaybePromise<Entity[]> {
    return andThen(this.getEntityIds(graph, 'entities', slice), (entityIds) => this.getEntities(graph, entityIds));
  }

  /** Returns null if no entity has `sourceId`, or if that entity is deleted. */
  findEntity(graph: number, sourceId: string): MaybePromise<Entity | null> {
    return andThen(this.findEntityIncludingDeleted(graph, sourceId), (entity) =>
      entity && isDeleted(entity) ? null : entity,
    );
  }

  findEntityIncludingDeleted(graph: number, sourceId: string): MaybePromise<Entity | null> {
    return andThen(this.getGraph(graph), (record) =>
      andThen(this.cache.findEntityId(record, sourceId), (entityId) =>
        entityId === null || entityId >= record.numberCount ? null : this.getEntity(graph, entityId),
      ),
    );
  }

  /** Like `findEntity`, but throws NOT_FOUND instead of returning null. */
  requireEntity(graph: number, sourceId: string): MaybePromise<Entity> {
    return andThen(this.findEntity(graph, sourceId), (entity) => {
      if (!entity) throw new InputError(`Graph:${graph} has no entity "${sourceId}"`, 'NOT_FOUND');
      return entity;
    });
  }

  getLiterals({ graph, entityId }: Pick<Entity, 'graph' | 'entityId'>): MaybePromise<Literal[]> {
    return this.getRecord(graph, 'literals', this.cache.getLiteralChunk, entityId);
  }

  /** Returns a slice of one of the version's arrays of entity ids. It must lie within the array. */
  getEntityIds(graph: number, array: ArrayName, { offset, limit }: Slice): MaybePromise<number[]> {
    const entityIds: number[] = [];
    const group = { directedRelation: 0, start: offset, size: limit };
    return andThen(
      this.forEachNeighbour(graph, array, [group], FULL_SLICE, (_, entityId) => entityIds.push(entityId)),
      () => entityIds,
    );
  }

  /** Returns a slice of the concatenated neighbours of `groups`. Its cost depends on the slice, not on the degree. */
  getNeighbours(graph: number, groups: readonly AdjacencyGroup[], slice = FULL_SLICE): MaybePromise<Neighbour[]> {
    const neighbours: Neighbour[] = [];
    const done = this.forEachNeighbour(graph, 'neighbours', groups, slice, (directedRelation, entityId) =>
      neighbours.push({ directedRelation, entityId }),
    );
    return andThen(done, () => neighbours);
  }

  /** Returns the adjacency groups that lead from `entity` to its classes, or from a class to its instances. */
  async getTypeGroups(entity: Entity, target: 'classes' | 'instances'): Promise<AdjacencyGroup[]> {
    const { relations } = await this.getGraph(entity.graph);
    return entity.adjacencyGroups.filter(
      ({ directedRelation }) =>
        isIncoming(directedRelation) === (target === 'instances') &&
        isTypeRelation(relations[decodeRelation(directedRelation)]),
    );
  }

  /** Returns the distinct entity ids in `groups`, in ascending order. */
  async getDistinctNeighbourIds(graph: number, groups: readonly AdjacencyGroup[]): Promise<Int32Array> {
    const entityIds = new Int32Array(countNeighbours(groups));
    let count = 0;
    await this.forEachNeighbour(
      graph,
      'neighbours',
      groups,
      FULL_SLICE,
      (_, entityId) => (entityIds[count++] = entityId),
    );
    return groups.length > 1
      ? entityIds.sort().filter((entityId, index) => entityId !== entityIds[index - 1])
      : entityIds;
  }

  private getRecord<Item>(
    graph: number,
    array: ArrayName,
    getChunk: (key: number) => MaybePromise<RecordChunk<Item>>,
    entityId: number,
  ): MaybePromise<Item> {
    return andThen(this.getGraph(graph), ({ version, numberCount }) => {
      if (entityId >= numberCount) throw createConcurrentDeletionError();
      const key = encodeChunkKey(version, array, Math.floor(entityId / RECORDS_PER_CHUNK));
      return andThen(getChunk(key), (records) => records.getItem(entityId % RECORDS_PER_CHUNK));
    });
  }

  /** Loads the chunks that hold a slice of the concatenated `groups`, and calls `onNeighbour` in order. */
  private forEachNeighbour(
    graph: number,
    array: ArrayName,
    groups: readonly AdjacencyGroup[],
    { offset, limit }: Slice,
    onNeighbour: (directedRelation: number, entityId: number) => void,
  ): MaybePromise<void> {
    const ranges: { directedRelation: number; chunkIndex: number; from: number; to: number }[] = [];
    const idsPerChunk = getBytesPerChunk(array) / Int32Array.BYTES_PER_ELEMENT;
    let precedingCount = 0;
    for (const { directedRelation, start, size } of groups) {
      const from = start + Math.max(0, offset - precedingCount);
      const to = start + Math.min(size, offset + limit - precedingCount);
      for (let chunkIndex = Math.floor(from / idsPerChunk); from < to && chunkIndex * idsPerChunk < to; chunkIndex++) {
        const chunkStart = chunkIndex * idsPerChunk;
        ranges.push({
          directedRelation,
          chunkIndex,
          from: Math.max(from - chunkStart, 0),
          to: Math.min(to - chunkStart, idsPerChunk),
        });
      }
      precedingCount += size;
    }
    const chunks = andThen(this.getGraph(graph), ({ version }) =>
      awaitAll(ranges.map(({ chunkIndex }) => this.cache.getInt32Chunk(encodeChunkKey(version, array, chunkIndex)))),
    );
    return andThen(chunks, (loadedChunks) =>
      ranges.forEach(({ directedRelation, from, to }, rangeIndex) => {
        for (let index = from; index < to; index++) onNeighbour(directedRelation, loadedChunks[rangeIndex][index]);
      }),
    );
  }
}
