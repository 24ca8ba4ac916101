import { afterAll, beforeAll, expect, test } from 'vitest';
import { readGraphCursor } from '../../../src/storage/projections/graph-projection.js';
import { parseNumericId } from '../../support/client.js';
import { findJobPids } from '../../support/command.js';
import { waitUntil } from '../../support/deployment.js';
import { toNTriples } from '../../support/graphs.js';
import { countOwnedNodes, countPcg, listGraphFacts, readProjectedFacts } from '../../support/projections.js';
import { useServer } from '../../support/server.js';
import { createChainGraph } from '../../support/workload.js';

const server = useServer();
const chainGraph = createChainGraph(10_500);
const lastSourceId = String(chainGraph.entities.at(-1));
const toGraphFile = (graph: typeof chainGraph) => new File([toNTriples(graph)], 'chain.nt');
async function countPendingNodes(graph: string) {
  const cursor = await readGraphCursor(server.database, parseNumericId(graph));
  return cursor.state === 'nodes-pending' ? cursor.pendingNodeCount : 0;
}
const search = async (graph: string) =>
  (
    await server.client.get(
      `{ graph(id: "${graph}") { search(text: "${lastSourceId}", first: 1) { nodes { sourceId } } } }`,
    )
  ).search.nodes;

async function importWithDeferredNodes() {
  const graph = await server.client.importGraph(toGraphFile(chainGraph));
  expect(await countPendingNodes(graph)).toBe(chainGraph.entities.length);
  return graph;
}

async function countNodes(graph: string) {
  const cypher = 'MATCH (e:KgfuseEntity {graph: toInteger($id)}) RETURN count(e) AS count';
  return (await server.database.query<{ count: number }>(cypher, { id: parseNumericId(graph) }))[0].count;
}

// Writing a new graph's projection is deferred while any lease is held.
beforeAll(() => server.database.query(`CREATE (:KgfuseLease {name: 'test'})`));
afterAll(() => server.database.query(`MATCH (l:KgfuseLease {name: 'test'}) DELETE l`));

test('a graph with deferred nodes supports lookup by id, and a search completes an interrupted write', async () => {
  const graph = await importWithDeferredNodes();
  expect(
    await server.client.get(
      `{ graph(id: "${graph}") { last: entity(sourceId: "${lastSourceId}") { sourceId } none: entity(sourceId: "x:none") { id } } }`,
    ),
  ).toEqual({ last: { sourceId: lastSourceId }, none: null });
  expect(await countNodes(graph)).toBe(0);

  const interruptedSearch = search(graph).catch((error: unknown) => expect(String(error)).toContain('SIGKILL'));
  await waitUntil(async () => (await countPendingNodes(graph)) < chainGraph.entities.length);
  for (const pid of findJobPids(process.pid, 'nodes')) process.kill(pid, 'SIGKILL');
  await interruptedSearch;
  expect(await Promise.all([search(graph), search(graph)])).toEqual([
    [{ sourceId: lastSourceId }],
    [{ sourceId: lastSourceId }],
  ]);
  expect(await countNodes(graph)).toBe(chainGraph.entities.length);
  await server.client.delete(graph);
  expect(await countOwnedNodes(server.database, graph)).toBe(0);
});

test('a run and a search write each node only once, and the PCG is complete', async () => {
  const { client, database } = server;
  const [left, right] = [await importWithDeferredNodes(), await client.importGraph(toGraphFile(createChainGraph(50)))];
  const alignment = await client.createAlignment(left, right, new File(['x:1\tx:1\nx:2\tx:2\n'], 'seeds.tsv'));
  const run = await client.startRun(alignment);
  for await (const { status } of client.subscribeToProgress(run))
    if (status === 'STORING_PCG') expect(await search(left)).toEqual([{ sourceId: lastSourceId }]);
  const { pairCount, edgeCount } = await client.get(`{ run(id: "${run}") { pairCount edgeCount } }`);
  expect(pairCount).toBeGreaterThan(0);
  expect(await countPcg(database, run)).toEqual({ pairs: pairCount, edges: edgeCount });
  expect(await countNodes(left)).toBe(chainGraph.entities.length);
  for (const id of [alignment, left, right]) await client.delete(id);
});

test('reconciliation finds an entity immediately, and a manifest does not wait for the nodes', async () => {
  const graph = await importWithDeferredNodes();
  const { reconciliationUrl } = await server.client.get(`{ graph(id: "${graph}") { reconciliationUrl } }`);
  expect((await fetch(reconciliationUrl)).ok).toBe(true);
  expect(await countNodes(graph)).toBe(0);
  const body = new URLSearchParams({ queries: JSON.stringify({ one: { query: '10499' } }) });
  const { one } = await (await fetch(reconciliationUrl, { method: 'POST', body })).json();
  expect(one.result[0].id).toBe('x:10499');
  await server.client.delete(graph);
});

test('a refresh completes the deferred projection first', async () => {
  const [graph, longerGraph] = [await importWithDeferredNodes(), createChainGraph(10_510)];
  await server.client.refreshGraph(graph, toGraphFile(longerGraph));
  expect(await readProjectedFacts(server.database, graph)).toEqual(listGraphFacts(longerGraph));
  await server.client.delete(graph);
});
