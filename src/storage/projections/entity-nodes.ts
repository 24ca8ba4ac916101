import { encodeKey } from '../../domain/model/keys.js';
import { filterIndexes } from '../../graph/collections/typed-arrays.js';
import { countEntityIds, getTypeIdsByIndex, type Snapshot } from '../arrays/snapshots.js';
import type { VersionDiff } from '../arrays/version-diff.js';
import { type BatchWriter, matchEndpoints, type Row, writeRows } from '../client/batches.js';
import { buildSearchProperties, encodeLookupKey } from './entity-search.js';

// The statements that write a `GraphProjection`. In each function, `graph` is the id of the graph.

const IDENTITY_PROPERTIES = 'key: toInteger($key[i]), graph: toInteger($graph), id: $id[i], lookup: $lookup[i]';
const ENTITY_PROPERTIES = `{${IDENTITY_PROPERTIES},
  attributes: $attributes[i], values: $values[i], languages: $languages[i], datatypes: $datatypes[i],
  nameTerms: $nameTerms[i], valueTerms: $valueTerms[i], scopeTerms: $scopeTerms[i]}`;
const TOMBSTONE_PROPERTIES = `{${IDENTITY_PROPERTIES}, vanished: true}`;
const CREATE_TOMBSTONE = `CREATE (:KgfuseEntity ${TOMBSTONE_PROPERTIES})`;
const MATCH_ENTITY = 'MATCH (e:KgfuseEntity {key: toInteger($key[i])})';
const TRIPLE_PATTERN = '(subject)-[t:KGFUSE_TRIPLE {relation: $relation[i]}]->(object)';

/** Creates a node for each entity and each tombstone of `snapshot`. `writer` must not be a transaction. */
export async function createAllEntityNodes(writer: BatchWriter, graph: number, snapshot: Snapshot): Promise<void> {
  const { entityIds, tombstones } = snapshot;
  const typeIdsByIndex = getTypeIdsByIndex(snapshot);
  await createEntityNodes({ ...writer, concurrency: 2 }, graph, snapshot, entityIds.keys(), typeIdsByIndex);
  const rows = Array.from(tombstones, ([entityId, { sourceId }]) => createIdentityRow(graph, entityId, sourceId));
  await writeRows(writer, CREATE_TOMBSTONE, rows, { graph });
}

/** @param typeIdsByIndex The result of `getTypeIdsByIndex(snapshot)`. */
export function createEntityNodes(
  writer: BatchWriter,
  graph: number,
  snapshot: Snapshot,
  entityIndexes: Iterable<number>,
  typeIdsByIndex: ReadonlyMap<number, number[]>,
): Promise<void> {
  const rows = generateEntityRows(graph, snapshot, entityIndexes, typeIdsByIndex);
  return writeRows(writer, `CREATE (:KgfuseEntity ${ENTITY_PROPERTIES})`, rows, { graph });
}

export function createTripleRelationships(writer: BatchWriter, graph: number, snapshot: Snapshot): Promise<void> {
  return writeTriples(writer, `CREATE ${TRIPLE_PATTERN}`, graph, snapshot, snapshot.graph.triples.subject.keys());
}

/** Creates a tombstone node for each entity id that is new in `after`. They must exist when it becomes current. */
export async function reserveEntityNodes(
  writer: BatchWriter,
  graph: number,
  { before, after }: VersionDiff,
): Promise<void> {
  const firstNewId = countEntityIds(before);
  function* generateRows(): Generator<Row> {
    for (const [index, entityId] of after.entityIds.entries())
      if (entityId >= firstNewId) yield createIdentityRow(graph, entityId, after.graph.entities[index]);
    for (const [entityId, { sourceId }] of after.tombstones)
      if (entityId >= firstNewId) yield createIdentityRow(graph, entityId, sourceId);
  }
  await writeRows(writer, CREATE_TOMBSTONE, generateRows(), { graph });
}

/** Updates the nodes and relationships from `before` to `after`. It is idempotent, and needs `reserveEntityNodes`. */
export async function applyVersionDiff(
  writer: BatchWriter,
  graph: number,
  { before, after, changes, entityIndexes }: VersionDiff,
): Promise<void> {
  const { oldIndexes, literalsChanged, triples } = changes;
  const [oldTypeIds, newTypeIds] = [getTypeIdsByIndex(before), getTypeIdsByIndex(after)];
  const indexesWithNewLiterals = new Set(literalsChanged);
  const updatedIndexes = filterIndexes(
    oldIndexes.length,
    (index) =>
      oldIndexes[index] < 0 ||
      indexesWithNewLiterals.has(index) ||
      oldTypeIds.get(oldIndexes[index])?.join() !== newTypeIds.get(index)?.join(),
  );
  const entityRows = generateEntityRows(graph, after, updatedIndexes, newTypeIds);
  const tombstoneRows = Array.from(entityIndexes.removed, (oldIndex) =>
    createIdentityRow(graph, before.entityIds[oldIndex], before.graph.entities[oldIndex]),
  );
  await writeRows(writer, `${MATCH_ENTITY} SET e = ${ENTITY_PROPERTIES}`, entityRows, { graph });
  await writeRows(writer, `${MATCH_ENTITY} SET e = ${TOMBSTONE_PROPERTIES}`, tombstoneRows, { graph });
  await writeTriples(writer, `MATCH ${TRIPLE_PATTERN} DELETE t`, graph, before, triples.removed);
  await writeTriples(writer, `MERGE ${TRIPLE_PATTERN}`, graph, after, triples.added);
}

function createIdentityRow(graph: number, entityId: number, sourceId: string): Row {
  return { key: encodeKey(graph, entityId), id: sourceId, lookup: encodeLookupKey(graph, sourceId) };
}

function* generateEntityRows(
  graph: number,
  snapshot: Snapshot,
  entityIndexes: Iterable<number>,
  typeIdsByIndex: ReadonlyMap<number, number[]>,
): Generator<Row> {
  for (const index of entityIndexes) {
    const [sourceId, literals] = [snapshot.graph.entities[index], snapshot.graph.literals[index]];
    yield {
      ...createIdentityRow(graph, snapshot.entityIds[index], sourceId),
      attributes: literals.map(({ attribute }) => attribute),
      values: literals.map(({ value }) => value),
      languages: literals.map(({ language }) => language),
      datatypes: literals.map(({ datatype }) => datatype),
      ...buildSearchProperties(graph, sourceId, literals, typeIdsByIndex.get(index) ?? []),
    };
  }
}

/** Runs `cypher` for each of `tripleIndexes`, with its `subject` and `object` nodes bound. */
function writeTriples(
  writer: BatchWriter,
  cypher: string,
  graph: number,
  { graph: { triples, relations }, entityIds }: Snapshot,
  tripleIndexes: Iterable<number>,
): Promise<void> {
  const { subject, relation, object } = triples;
  function* generateRows(): Generator<Row> {
    for (const index of tripleIndexes)
      yield {
        subject: entityIds[subject[index]],
        relation: relations[relation[index]],
        object: entityIds[object[index]],
      };
  }
  const statement = matchEndpoints('KgfuseEntity', ['subject', 'object'], cypher);
  return writeRows(writer, statement, generateRows(), { firstKey: encodeKey(graph, 0) });
}
