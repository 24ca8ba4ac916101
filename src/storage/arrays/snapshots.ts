import type { AdjacencyGroup, Entity, Tombstone } from '../../domain/model/entity.js';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import { buildAdjacencyGroups } from '../../graph/adjacency.js';
import type { GraphChanges } from '../../graph/changes.js';
import { allocateSharedInts, gather, invertPermutation, sortRowIndexes } from '../../graph/collections/typed-arrays.js';
import { decodeRelation, isIncoming } from '../../graph/model/directed-relation.js';
import type { KnowledgeGraph, Literal } from '../../graph/model/knowledge-graph.js';
import { getLabels } from '../../graph/text/names.js';
import { listTypeAssertions } from '../../graph/type-assertions.js';
import type { Database } from '../client/database.js';
import { encodeArrayChunks, encodeRecordChunks, forEachRecord, loadInt32Array, saveChunks } from './chunks.js';

/**
 * The complete content of one graph version. Within `graph`, an entity is identified by its **index**, which depends
 * only on that version's content. In the store it is identified by its **entity id**, which is stable across versions,
 * so that decisions and pairs remain valid after a refresh.
 */
export interface Snapshot {
  readonly graph: KnowledgeGraph;
  /** By entity index. */
  readonly entityIds: Int32Array;
  /** The deleted entities, by entity id. */
  readonly tombstones: ReadonlyMap<number, Tombstone>;
}

/** An element of the array `entity records`: the stored form of an `Entity`. */
export type EntityRecord = [
  graph: number,
  sourceId: string,
  /** -1 for a deleted entity. */
  index: number,
  labels: readonly string[],
  languages: readonly string[],
  /** The offset of its first neighbour in the array `neighbours`. */
  neighbourStart: number,
  /** The directed relation and the size of each adjacency group, alternating. */
  relationsAndSizes: number[],
];

type StoredLiteral = [attribute: string, value: string, language: string, datatype: string];

export function createFirstSnapshot(graph: KnowledgeGraph): Snapshot {
  return { graph, entityIds: Int32Array.from(graph.entities.keys()), tombstones: new Map() };
}

/**
 * Assigns entity ids for the version after `before`. A deleted entity that reappears gets its old id, and a new entity
 * the next unused one.
 * @param changes The comparison of `before.graph` with `graph`.
 */
export function createNextSnapshot(before: Snapshot, graph: KnowledgeGraph, changes: GraphChanges): Snapshot {
  const tombstones = new Map(before.tombstones);
  const deletedIds = new Map([...tombstones].map(([entityId, { sourceId }]) => [sourceId, entityId]));
  let nextId = countEntityIds(before);
  const entityIds = changes.oldIndexes.map((oldIndex, index) => {
    const entityId = oldIndex < 0 ? (deletedIds.get(graph.entities[index]) ?? nextId++) : before.entityIds[oldIndex];
    tombstones.delete(entityId);
    return entityId;
  });
  const { entities, literals } = before.graph;
  changes.newIndexes.forEach((index, oldIndex) => {
    if (index < 0)
      tombstones.set(before.entityIds[oldIndex], { sourceId: entities[oldIndex], ...getLabels(literals[oldIndex]) });
  });
  return { graph, entityIds, tombstones };
}

/** Returns a copy of `before` with a tombstone for each of `sourceIds` that has no entity id yet. */
export function appendTombstones(before: Snapshot, sourceIds: readonly string[]): Snapshot {
  const tombstones = new Map(before.tombstones);
  const existing = new Set([...before.graph.entities, ...[...tombstones.values()].map(({ sourceId }) => sourceId)]);
  for (const sourceId of sourceIds.filter((id) => !existing.has(id)))
    tombstones.set(before.entityIds.length + tombstones.size, { sourceId, labels: [], languages: [] });
  return { ...before, tombstones };
}

/** Counts the entity ids that have been assigned, including those of deleted entities. */
export function countEntityIds({ entityIds, tombstones }: Snapshot): number {
  return entityIds.length + tombstones.size;
}

/** Returns the entity index for each entity id, or -1 for a deleted entity. */
export function buildEntityIndexes(snapshot: Snapshot): Int32Array {
  return invertPermutation(snapshot.entityIds, countEntityIds(snapshot));
}

/** Maps the index of each typed entity to the entity ids of its classes, in ascending order. */
export function getTypeIdsByIndex({ graph, entityIds }: Snapshot): Map<number, number[]> {
  const typeIds = new Map<number, Set<number>>();
  for (const [index, typeIndex] of listTypeAssertions(graph))
    typeIds.set(index, (typeIds.get(index) ?? new Set<number>()).add(entityIds[typeIndex]));
  return new Map([...typeIds].map(([index, ids]) => [index, [...ids].sort((a, b) => a - b)]));
}

/** Stores `snapshot` as the arrays of `version`, a version of the graph `graphId`. */
export function saveSnapshot(database: Database, graphId: number, version: number, snapshot: Snapshot): Promise<void> {
  const { graph, entityIds, tombstones } = snapshot;
  const entityIndexes = buildEntityIndexes(snapshot);
  const { subject, relation, object } = graph.triples;
  const triples = { subject: gather(entityIds, subject), relation, object: gather(entityIds, object) };
  const { groupStart, groupRelation, groupNeighbourStart, groupNeighbours } = buildAdjacencyGroups(
    triples,
    entityIndexes.length,
    graph.relations.length,
  );

  const encodeEntity = (entityId: number): EntityRecord => {
    const index = entityIndexes[entityId];
    const { sourceId, labels, languages } = tombstones.get(entityId) ?? {
      sourceId: graph.entities[index],
      ...getLabels(graph.literals[index]),
    };
    const relationsAndSizes: number[] = [];
    for (let group = groupStart[entityId]; group < groupStart[entityId + 1]; group++)
      relationsAndSizes.push(groupRelation[group], groupNeighbourStart[group + 1] - groupNeighbourStart[group]);
    return [graphId, sourceId, index, labels, languages, groupNeighbourStart[groupStart[entityId]], relationsAndSizes];
  };
  const encodeLiterals = (entityId: number): StoredLiteral[] => {
    const literals = tombstones.has(entityId) ? [] : graph.literals[entityIndexes[entityId]];
    return literals.map(({ attribute, value, language, datatype }) => [attribute, value, language, datatype]);
  };
  return saveChunks(
    database,
    encodeArrayChunks([version, 'entities'], entityIds),
    encodeArrayChunks([version, 'tombstones'], Int32Array.from(tombstones.keys())),
    encodeArrayChunks([version, 'neighbours'], groupNeighbours),
    encodeRecordChunks([version, 'entity records'], entityIndexes.length, encodeEntity),
    encodeRecordChunks([version, 'literals'], entityIndexes.length, encodeLiterals),
  );
}

export async function loadSnapshot(database: Database, record: GraphRecord): Promise<Snapshot> {
  const { version, entityCount, numberCount, tripleCount, relations } = record;
  const [entityIds, neighbourIds] = await Promise.all([
    loadInt32Array(database, [version, 'entities'], entityCount),
    loadInt32Array(database, [version, 'neighbours'], 2 * tripleCount),
  ]);
  const entityIndexes = invertPermutation(entityIds, numberCount);
  const [entities, literals] = [new Array<string>(entityCount).fill(''), new Array<Literal[]>(entityCount).fill([])];
  const tombstones = new Map<number, Tombstone>();
  const [subject, relation, object] = [0, 1, 2].map(() => allocateSharedInts(tripleCount));
  let row = 0;
  const addEntity = (
    [, sourceId, index, labels, languages, neighbourStart, relationsAndSizes]: EntityRecord,
    entityId: number,
  ): void => {
    if (index < 0) return void tombstones.set(entityId, { sourceId, labels, languages });
    entities[index] = sourceId;
    for (let offset = 0, end = neighbourStart; offset < relationsAndSizes.length; offset += 2) {
      const directedRelation = relationsAndSizes[offset];
      const start = end;
      end += relationsAndSizes[offset + 1];
      // Each triple is stored at both of its entities.
      if (isIncoming(directedRelation)) continue;
      for (let neighbour = start; neighbour < end; neighbour++, row++) {
        subject[row] = index;
        relation[row] = decodeRelation(directedRelation);
        object[row] = entityIndexes[neighbourIds[neighbour]];
      }
    }
  };
  await Promise.all([
    forEachRecord(database, [version, 'entity records'], numberCount, addEntity),
    forEachRecord(database, [version, 'literals'], numberCount, (stored: StoredLiteral[], entityId) => {
      if (stored.length > 0) literals[entityIndexes[entityId]] = decodeLiterals(stored);
    }),
  ]);
  const rows = sortRowIndexes([subject, object, relation], Math.max(entityCount, relations.length));
  const triples = { subject: gather(subject, rows), relation: gather(relation, rows), object: gather(object, rows) };
  return { graph: { entities, relations, triples, literals }, entityIds, tombstones };
}

/** Returns the source id for each entity id, including those of deleted entities. */
export async function loadSourceIds(database: Database, { version, numberCount }: GraphRecord): Promise<string[]> {
  const sourceIds: string[] = [];
  await forEachRecord(database, [version, 'entity records'], numberCount, ([, sourceId]: EntityRecord) =>
    sourceIds.push(sourceId),
  );
  return sourceIds;
}

export function decodeEntity(record: EntityRecord, entityId: number): Entity {
  const [graph, sourceId, index, labels, languages, neighbourStart, relationsAndSizes] = record;
  const adjacencyGroups: AdjacencyGroup[] = [];
  for (let offset = 0, start = neighbourStart; offset < relationsAndSizes.length; offset += 2) {
    const size = relationsAndSizes[offset + 1];
    adjacencyGroups.push({ directedRelation: relationsAndSizes[offset], start, size });
    start += size;
  }
  return { graph, entityId, index, sourceId, labels, languages, adjacencyGroups };
}

export function decodeLiterals(stored: readonly StoredLiteral[]): Literal[] {
  return stored.map(([attribute, value, language, datatype]) => ({ attribute, value, language, datatype }));
}
