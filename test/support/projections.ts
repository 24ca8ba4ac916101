import { setTimeout as delay } from 'node:timers/promises';
import type { KnowledgeGraph } from '../../src/graph/model/knowledge-graph.js';
import { type Connection, Database } from '../../src/storage/client/database.js';
import { getKeyRange } from '../../src/storage/client/key-ranges.js';
import { findStaleGraphProjections } from '../../src/storage/projections/graph-projection.js';
import { parseNumericId } from './client.js';
import { listTriples } from './graphs.js';

const IN_KEY_RANGE = 'e.key >= toInteger($from) AND e.key < toInteger($to)';

/** Waits for the background jobs that write a large graph's deferred projection, which would disturb what runs next. */
export async function waitForGraphProjections(connection: Connection) {
  const database = new Database(connection);
  while ((await findStaleGraphProjections(database)).length > 0) await delay(100);
  await database.close();
}

/** Returns the content of a graph's projection, in the form of `listGraphFacts`. */
export async function readProjectedFacts(database: Database, graph: string) {
  const rows = await database.query<{ fact: string[] }>(
    `MATCH (e:KgfuseEntity) WHERE ${IN_KEY_RANGE} AND e.vanished IS NULL RETURN [e.id] + e.values AS fact UNION ALL
     MATCH (e:KgfuseEntity)-[t:KGFUSE_TRIPLE]->(o) WHERE ${IN_KEY_RANGE} RETURN [e.id, t.relation, o.id] AS fact`,
    getKeyRange(parseNumericId(graph)),
  );
  return rows.map(({ fact }) => fact.join(' ')).sort();
}

export function listGraphFacts(graph: KnowledgeGraph) {
  const values = graph.entities.map((id, entity) => [id, ...graph.literals[entity].map(({ value }) => value)]);
  return [...values, ...listTriples(graph)].map((fact) => fact.join(' ')).sort();
}

/** Counts the nodes of any label that the graphs, alignments or runs with these global ids own. */
export async function countOwnedNodes(database: Database, ...ids: string[]) {
  const [{ count }] = await database.query<{ count: number }>(
    `MATCH (n) WHERE any(id IN $ids WHERE id IN [n.id, n.graph, n.alignment, n.run] OR
       toIntegerOrNull(n.key) / 4294967296 = id) RETURN count(n) AS count`,
    { ids: ids.map(parseNumericId) },
  );
  return count;
}

/** Counts the nodes and relationships of a run's PCG. */
export async function countPcg(database: Database, run: string) {
  const [counts] = await database.query<{ pairs: number; edges: number }>(
    `MATCH (e:KgfusePair) WHERE ${IN_KEY_RANGE} RETURN count(e) AS pairs, sum(COUNT { (e)-[:KGFUSE_PCG]->() }) AS edges`,
    getKeyRange(parseNumericId(run)),
  );
  return counts;
}
