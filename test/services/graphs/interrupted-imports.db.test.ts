import { expect, test } from 'vitest';
import { findStaleGraphProjections } from '../../../src/storage/projections/graph-projection.js';
import { selectResult } from '../../support/client.js';
import { waitUntil } from '../../support/deployment.js';
import { buildGraph, toNTriples, type Triple } from '../../support/graphs.js';
import { countOwnedNodes, listGraphFacts, readProjectedFacts } from '../../support/projections.js';
import { killJob, restartServer, useServer } from '../../support/server.js';

const server = useServer();

/** The tests make it large enough for several batches, and for the projection to be updated after the commit. */
function createChainSegment(from: number, to: number) {
  return buildGraph(
    Array.from({ length: to - from }, (_, index): Triple => [`x:${from + index}`, 'x:next', `x:${from + index + 1}`]),
  );
}
const toGraphFile = (graph: ReturnType<typeof createChainSegment>) => new File([toNTriples(graph)], 'chain.nt');
const fetchGraphState = (graph: string) =>
  server.client.get(
    `{ graph(id: "${graph}") { entityCount version { number } last: entity(sourceId: "x:20000") { sourceId } } }`,
  );

const isProjectionCurrent = async () => (await findStaleGraphProjections(server.database)).length === 0;

test('an import that is killed while storing leaves no data', async () => {
  const { client, database } = server;
  const before = await client.get('{ graphs { totalCount } }');
  const importing = client.get(
    `mutation ($file: File!) { importGraph(files: [$file], requestId: "cut") ${selectResult('Graph')} }`,
    {
      file: toGraphFile(createChainSegment(0, 60_000)),
    },
  );
  await waitUntil(async () => {
    const progress = await client.get('{ importProgress(requestId: "cut") { step share } }');
    return progress?.step === 'STORING' && progress.share > 0;
  });
  const [{ id }] = await database.query<{ id: number }>('MATCH (d:KgfuseDraft) RETURN max(d.id) AS id');
  killJob('graph');
  await expect(importing).rejects.toThrow('SIGKILL');
  expect(await client.get('{ graphs { totalCount } }')).toEqual(before);
  await expect.poll(() => countOwnedNodes(database, `Graph:${id}`), { timeout: 60_000 }).toBe(0);
});

test("a large graph's relationships are written after its import, survive a kill, and do not block a deletion", async () => {
  const { client, database } = server;
  const large = createChainSegment(0, 50_000);
  const countRelationships = async () =>
    (await database.query<any>('MATCH ()-[t:KGFUSE_TRIPLE]->() RETURN count(t) AS n'))[0].n;
  const waitForRelationshipWrites = () =>
    countRelationships().then((before) => waitUntil(async () => (await countRelationships()) > before));

  await waitUntil(isProjectionCurrent);
  const keptGraph = await client.importGraph(toGraphFile(large));
  expect(await fetchGraphState(keptGraph)).toMatchObject({ entityCount: 50_001, last: { sourceId: 'x:20000' } });
  await waitForRelationshipWrites();
  killJob('settle');
  await waitUntil(isProjectionCurrent);
  expect(await readProjectedFacts(database, keptGraph)).toEqual(listGraphFacts(large));

  const deletedGraph = await client.importGraph(toGraphFile(large));
  await waitForRelationshipWrites();
  await client.delete(deletedGraph);
  expect(await countOwnedNodes(database, deletedGraph)).toBe(0);
});

test('a syntax error far into a file names its line, and nothing is imported', async () => {
  const before = await server.client.get('{ graphs { totalCount } }');
  const lines = Array.from({ length: 899_999 }, (_, index) => `<x:${index % 1000}> <x:p> <x:${index >> 10}> .\n`);
  await expect(server.client.importGraph(new File([lines.join(''), '<x:a> <x:p> .\n'], 'long.nt'))).rejects.toThrow(
    /long\.nt.*line 900000/,
  );
  expect(await server.client.get('{ graphs { totalCount } }')).toEqual(before);
});

test('a refresh interrupted before its commit is rolled back, and one interrupted after it is completed', async () => {
  const [small, large] = [createChainSegment(0, 10), createChainSegment(0, 20_000)];
  const graph = await server.client.importGraph(toGraphFile(small));

  const first = server.client.refreshGraph(graph, toGraphFile(large)).catch(String);
  await waitUntil(async () => !(await isProjectionCurrent()));
  await restartServer(server);
  await waitUntil(isProjectionCurrent);
  // The test server stops without a grace period, and so closes the request's connection.
  expect(await first).toBe('TypeError: fetch failed');
  expect(await fetchGraphState(graph)).toEqual({ entityCount: 11, version: { number: 1 }, last: null });
  expect(await readProjectedFacts(server.database, graph)).toEqual(listGraphFacts(small));

  const second = server.client.refreshGraph(graph, toGraphFile(large));
  await waitUntil(async () => (await fetchGraphState(graph)).version.number === 2);
  killJob('refresh');
  expect(await second).toMatchObject({ version: { number: 2 } });
  expect(await fetchGraphState(graph)).toEqual({
    entityCount: 20_001,
    version: { number: 2 },
    last: { sourceId: 'x:20000' },
  });
  await waitUntil(isProjectionCurrent);
  expect(await readProjectedFacts(server.database, graph)).toEqual(listGraphFacts(large));
});
