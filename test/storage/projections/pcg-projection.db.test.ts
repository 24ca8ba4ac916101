import { expect, test } from 'vitest';
import { loadSnapshot } from '../../../src/storage/arrays/snapshots.js';
import { buildKeyRangePredicate, getKeyRange } from '../../../src/storage/client/key-ranges.js';
import { findGraphs } from '../../../src/storage/repositories/graphs.js';
import { parseNumericId } from '../../support/client.js';
import { generateVersions } from '../../support/graph-versions.js';
import { buildGraph, generateGraphPair, listTriples, toNTriples, type Triple } from '../../support/graphs.js';
import { uploadAlignment, useServer } from '../../support/server.js';

const server = useServer();

const STORED_EDGES = `
  MATCH (p:KgfusePair {run: toInteger($run)})-[edge:KGFUSE_PCG]->(q)
  RETURN [p.key, edge.leftRelation, edge.rightRelation, q.key] AS edge`;

// EPEA, equation 1: <a, r, b> in T and <a', r', b'> in T'  if and only if  <(a, a'), (r, r'), (b, b')> is in the PCG.
const EQUATION_1 = `
  MATCH (a)<-[:KGFUSE_LEFT]-(p:KgfusePair {run: toInteger($run)})-[:KGFUSE_RIGHT]->(a2)
  MATCH (a)-[r:KGFUSE_TRIPLE]->(b)
  MATCH (a2)-[r2:KGFUSE_TRIPLE]->(b2)
  MATCH (b)<-[:KGFUSE_LEFT]-(q:KgfusePair {run: toInteger($run)})-[:KGFUSE_RIGHT]->(b2)
  RETURN [p.key, r.relation, r2.relation, q.key] AS edge`;

const STORED_PAIRS = `
  MATCH (l)<-[:KGFUSE_LEFT]-(p:KgfusePair)-[:KGFUSE_RIGHT]->(r) WHERE ${buildKeyRangePredicate('p')}
  RETURN l.id AS left, r.id AS right, p.rank AS rank, p.probability AS runProbability, p.match AS match ORDER BY p.key`;

async function expectStoredPcg(run: string) {
  const queryEdges = async (cypher: string) =>
    (await server.database.query<any>(cypher, { run: parseNumericId(run) })).map(({ edge }) => String(edge)).sort();
  const storedEdges = await queryEdges(STORED_EDGES);
  expect(storedEdges.length).toBeGreaterThan(500);
  expect(storedEdges).toEqual(await queryEdges(EQUATION_1));
  expect(await server.client.get(`{ run(id: "${run}") { edgeCount } }`)).toEqual({ edgeCount: storedEdges.length });
  expect(await server.client.listPairs(run)).toMatchObject(
    await server.database.query(STORED_PAIRS, getKeyRange(parseNumericId(run))),
  );
}

test("the stored edges are exactly EPEA's equation 1 over the stored nodes", async () => {
  const { links, ...graphPair } = generateGraphPair({ size: 300, triplesPerEntity: 4 });
  const createSelfLoops = (side: 0 | 1) =>
    links.slice(50, 150).map((link): Triple => [link[side], 'http://x.test/loop', link[side]]);
  const graphs = {
    left: buildGraph([...listTriples(graphPair.left), ...createSelfLoops(0)]),
    right: buildGraph([...listTriples(graphPair.right), ...createSelfLoops(1)]),
  };
  const { alignment } = await uploadAlignment(server.client, graphs, links.slice(0, 100));
  await server.client.runToCompletion(alignment);
  const run = await server.client.runToCompletion(alignment);

  await expectStoredPcg(run);
});

test('they still are after a warm run has reused the nodes of the previous PCG', async () => {
  const { client, database } = server;
  const { links, ...graphPair } = generateGraphPair({ size: 400, triplesPerEntity: 4 });
  const versions = generateVersions(graphPair.left, 0.04, 1, 2);
  const { left, alignment } = await uploadAlignment(client, { ...graphPair, left: versions[0] }, links.slice(0, 150));
  let [run, previousRun] = [await client.runToCompletion(alignment), ''];
  for (const version of versions.slice(1)) {
    await client.refreshGraph(left, new File([toNTriples(version)], 'graph.nt'));
    const pairs = await client.listPairs(run);
    [previousRun, run] = [run, await client.runToCompletion(alignment)];
    await expectStoredPcg(run);
    expect(await database.query(STORED_PAIRS, getKeyRange(parseNumericId(previousRun)))).toEqual([]);
    expect(await client.listPairs(previousRun)).toEqual(pairs);
    await expect(
      client.get(`{ run(id: "${previousRun}") { pairs { nodes { neighbours { totalCount } } } } }`),
    ).rejects.toThrow(`${run} has taken over`);
  }

  await client.delete(run);
  const neighboursQuery = `{ run(id: "${previousRun}") { pairs(first: 1) { nodes { neighbours { totalCount } } } } }`;
  await expect.poll(() => client.send(neighboursQuery), { timeout: 60_000 }).not.toHaveProperty('errors');
  expect(await client.listPairs(previousRun)).toMatchObject(
    await database.query(STORED_PAIRS, getKeyRange(parseNumericId(previousRun))),
  );
});

test('a literal of 100 kB and an IRI of 10 kB are stored without truncation', async () => {
  const [id, value] = [`x:${'é'.repeat(10_000)}`, 'wörd '.repeat(20_000)];
  const graph = await server.client.importGraph(new File([`<${id}> <x:note> "${value}" .`], 'long.nt'));
  const query = `query ($id: String!) { graph(id: "${graph}") { entity(sourceId: $id) { sourceId literals { value } } } }`;
  expect(await server.client.get(query, { id })).toEqual({ entity: { sourceId: id, literals: [{ value }] } });
});

test('a graph larger than a batch is unchanged by a round trip through Neo4j', async () => {
  const graphPair = generateGraphPair({ size: 11_000, triplesPerEntity: 2, hasNames: true });
  const { left } = await uploadAlignment(server.client, {
    left: graphPair.left,
    right: buildGraph([['a:a', 'a:p', 'a:b']]),
  });
  const [record] = await findGraphs(server.database, [parseNumericId(left)]);
  expect((await loadSnapshot(server.database, record)).graph).toEqual(graphPair.left);
});
