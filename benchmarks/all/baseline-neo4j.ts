import neo4j from 'neo4j-driver';
import type { KnowledgeGraph } from '../../src/graph/model/knowledge-graph.js';
import type { Connection } from '../../src/storage/client/database.js';

const ROWS_PER_BATCH = 10_000;

/** A baseline that uses only the driver, on its own nodes with one integer index. */
export class BaselineNeo4j {
  private readonly driver;
  /** The next node's key. */
  nodeCount = 0;

  private constructor(readonly connection: Connection) {
    this.driver = neo4j.driver(connection.uri, neo4j.auth.basic(connection.username, connection.password));
  }

  static async open(connection: Connection) {
    const baselineNeo4j = new BaselineNeo4j(connection);
    await baselineNeo4j.run('CREATE INDEX FOR (n:Baseline) ON (n.key)');
    await baselineNeo4j.run('CALL db.awaitIndexes()');
    return baselineNeo4j;
  }

  /** Runs `cypher` in one round trip. */
  async run(cypher: string, parameters: object = {}) {
    await using session = this.driver.session({ database: this.connection.database });
    return (await session.run(cypher, parameters)).records;
  }

  /**
   * Creates a node for each row of `columns`, and returns the first node's key.
   * @param label An additional label for the nodes.
   */
  async writeNodes(columns: Record<string, readonly unknown[]>, label = 'Baseline') {
    const firstKey = this.nodeCount;
    this.nodeCount += Object.values(columns)[0].length;
    await this.runBatches(
      `CREATE (:Baseline:${label} {key: toInteger($firstKey + $offset + i), ${formatProperties(columns)}})`,
      columns,
      firstKey,
    );
    return firstKey;
  }

  /** `from` and `to` are offsets from `firstKey`. */
  writeEdges(firstKey: number, columns: Record<'from' | 'to' | 'relation', readonly unknown[]>) {
    const matchClauses = ['from', 'to'].map(
      (end) => `MATCH (${end}:Baseline {key: toInteger($firstKey + $${end}[i])})`,
    );
    return this.runBatches(
      `${matchClauses.join(' ')} CREATE (from)-[:BASELINE {relation: $relation[i]}]->(to)`,
      columns,
      firstKey,
    );
  }

  /** Converts a graph to columns, and returns a function that writes them. */
  prepareGraphWriter({ entities, literals, triples, relations }: KnowledgeGraph, label?: string) {
    const [attributes, values] = (['attribute', 'value'] as const).map((part) =>
      literals.map((entityLiterals) => entityLiterals.map((literal) => literal[part])),
    );
    const relation = Array.from(triples.relation, (index) => relations[index]);
    const edges = { from: [...triples.subject], to: [...triples.object], relation };
    return async () => this.writeEdges(await this.writeNodes({ id: entities, attributes, values }, label), edges);
  }

  /** Deletes the nodes with keys in [`firstKey`, `endKey`), and their relationships. */
  async deleteNodes(firstKey: number, endKey: number) {
    await this.run(
      `MATCH (n:Baseline) WHERE toInteger($firstKey) <= n.key < toInteger($endKey)
       CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF ${ROWS_PER_BATCH} ROWS`,
      { firstKey, endKey },
    );
  }

  /** Sends `columns` as parallel lists, which the driver serializes fastest. */
  private async runBatches(cypher: string, columns: Record<string, readonly unknown[]>, firstKey: number) {
    const count = Object.values(columns)[0].length;
    for (let offset = 0; offset < count; offset += ROWS_PER_BATCH) {
      const batch = Object.entries(columns).map(([name, values]) => [
        name,
        values.slice(offset, offset + ROWS_PER_BATCH),
      ]);
      const last = Math.min(ROWS_PER_BATCH, count - offset) - 1;
      await this.run(`UNWIND range(0, toInteger($last)) AS i ${cypher}`, {
        ...Object.fromEntries(batch),
        firstKey,
        offset,
        last,
      });
    }
  }

  [Symbol.asyncDispose]() {
    return this.driver.close();
  }
}

function formatProperties(columns: object) {
  return Object.keys(columns)
    .map((name) => `${name}: $${name}[i]`)
    .join();
}
