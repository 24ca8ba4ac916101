import {
  BACKUP_LABELS,
  DERIVED_LABELS,
  toStoredProperties,
  TYPED_PROPERTIES,
} from '../../src/storage/backup/backup-nodes.js';
import { clearStore } from '../../src/storage/backup/restore-store.js';
import type { Database } from '../../src/storage/client/database.js';

interface TypedProperties {
  properties: Record<string, any>;
  integers: string[];
}

/** The complete content of a store. A relationship's `from` and `to` are indexes into `nodes`. */
export interface StoreDump {
  schema: string[];
  nodes: (TypedProperties & { label: string })[];
  relationships: (TypedProperties & { type: string; from: number; to: number })[];
}

const KGFUSE_NAME_FILTER = `WHERE name STARTS WITH 'kgfuse_'`;

/** Equal stores give equal dumps. */
export async function dumpStore(database: Database): Promise<StoreDump> {
  const schema = [
    ...(await database.query<any>(`SHOW CONSTRAINTS YIELD * ${KGFUSE_NAME_FILTER} RETURN createStatement`)),
    ...(await database.query<any>(
      `SHOW INDEXES YIELD * ${KGFUSE_NAME_FILTER} AND owningConstraint IS NULL RETURN createStatement`,
    )),
  ];
  const nodes = await database.query<any>(
    `MATCH (n:${[...BACKUP_LABELS, ...DERIVED_LABELS].join('|')})
     RETURN labels(n)[0] AS label, ${TYPED_PROPERTIES}, elementId(n) AS element`,
  );
  const relationships = await database.query<any>(
    `MATCH (a:${DERIVED_LABELS.join('|')})-[n]->(b)
     RETURN type(n) AS type, elementId(a) AS from, elementId(b) AS to, ${TYPED_PROPERTIES}`,
  );
  const sortedNodes = sortCanonically(nodes);
  const nodeIndexes = new Map(sortedNodes.map(({ element }, index) => [element, index]));
  return {
    schema: schema.map(({ createStatement }) => createStatement).sort(),
    nodes: sortedNodes.map(({ label, properties, integers }) => ({ label, properties, integers })),
    relationships: sortCanonically(
      relationships.map((relationship) => ({
        ...relationship,
        from: nodeIndexes.get(relationship.from),
        to: nodeIndexes.get(relationship.to),
      })),
    ),
  };
}

function sortCanonically<Item extends TypedProperties>(items: Item[]) {
  for (const item of items) {
    item.properties = Object.fromEntries(Object.entries(item.properties).sort());
    item.integers.sort();
  }
  const sortKeys = new Map(items.map((item) => [item, JSON.stringify(item)]));
  return items.sort((a, b) => (String(sortKeys.get(a)) < String(sortKeys.get(b)) ? -1 : 1));
}

/** Replaces the existing store, including its indexes and constraints. */
export async function loadStoreDump(database: Database, { schema, nodes, relationships }: StoreDump) {
  await removeStore(database);
  await database.transaction(async (query) => {
    for (const [kind, kinds] of [
      ['CONSTRAINT', 'CONSTRAINTS'],
      ['INDEX', 'INDEXES'],
    ]) {
      for (const { name } of await query<any>(`SHOW ${kinds} YIELD name ${KGFUSE_NAME_FILTER}`))
        await query(`DROP ${kind} ${name} IF EXISTS`);
    }
  });
  await database.transaction(async (query) => {
    for (const statement of schema) await query(statement);
  });
  await database.query('CALL db.awaitIndexes()');
  await database.query(
    `UNWIND $nodes AS node CREATE (n:$(node.label)) SET n = node.properties WITH collect(n) AS nodes
     UNWIND $relationships AS edge WITH edge, nodes[toInteger(edge.from)] AS a, nodes[toInteger(edge.to)] AS b
     CREATE (a)-[r:$(edge.type)]->(b) SET r = edge.properties`,
    {
      nodes: nodes.map((node) => ({ ...node, properties: toStoredProperties(node) })),
      relationships: relationships.map((relationship) => ({
        ...relationship,
        properties: toStoredProperties(relationship),
      })),
    },
  );
}

/** Deletes all kgfuse nodes, so that the next server creates a new store. */
export async function removeStore(database: Database) {
  await clearStore(database);
  await database.query('MATCH (store:KgfuseStore) DELETE store');
}
