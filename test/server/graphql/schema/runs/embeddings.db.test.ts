import { beforeAll, expect, test, vi } from 'vitest';
import { align, type Alignment } from '../../../../../src/index.js';
import { getKeyRange } from '../../../../../src/storage/client/key-ranges.js';
import { findRuns } from '../../../../../src/storage/repositories/runs.js';
import { collect, parseNumericId } from '../../../../support/client.js';
import { generateGraphPair, listTriples } from '../../../../support/graphs.js';
import { mapPredictedMatches } from '../../../../support/links.js';
import { restartServer, simulateInterruptedRun, uploadAlignment, useServer } from '../../../../support/server.js';

const server = useServer();
const graphPair = generateGraphPair({ size: 400, coverage: 0.9 });
const seeds = graphPair.links.slice(0, 120);
// With 110 dimensions, the entity vectors of each graph span several chunks, and the last chunk is partial.
const iptranse = { epochs: 20, dimensions: 110 };
const SIDES = ['left', 'right'] as const;
type Side = (typeof SIDES)[number];
let alignment: string;
let run: string;
let expected: NonNullable<Alignment['embeddings']>;

beforeAll(async () => {
  ({ alignment } = await uploadAlignment(server.client, graphPair, seeds));
  run = await server.client.runToCompletion(alignment, { method: 'IPTRANSE', options: { iptranse } });
  expected = (await align({ ...graphPair, seeds, method: 'iptranse', iptranse })).embeddings as typeof expected;
});

async function fetchCompletions(side: Side, partialTriple: object, first?: number, runId = run) {
  const query = `query ($head: String, $relation: String, $tail: String, $first: Int! = 10) { run(id: "${runId}") {
    completions(side: ${side.toUpperCase()}, head: $head, relation: $relation, tail: $tail, first: $first) {
      head { sourceId } relation tail { sourceId } energy } } }`;
  const { completions } = await server.client.get(query, { ...partialTriple, first });
  return completions.map((completion: any) => ({
    ...completion,
    head: completion.head.sourceId,
    tail: completion.tail.sourceId,
  }));
}

async function expectLibraryCompletions() {
  for (const side of SIDES) {
    const triples = listTriples(graphPair[side]);
    for (const [head, relation, tail] of [
      triples[0],
      triples[500],
      triples.find(([h, , t]) => h === t) ?? triples[1],
    ]) {
      for (const partialTriple of [
        { head, relation },
        { head: null, relation: relation.split('/').at(-1), tail },
        { head, tail },
      ]) {
        // Requests all completions, so that a triple that the graph already has would appear.
        expect(await fetchCompletions(side, partialTriple, 1000)).toEqual(expected[side].predict(partialTriple, 1000));
      }
    }
  }
}

async function countChunks(runId: string) {
  const cypher = 'MATCH (n:KgfuseChunk) WHERE $from <= n.key < $to RETURN count(n) AS count';
  return (await server.database.query<any>(cypher, getKeyRange(parseNumericId(runId))))[0].count;
}

const sampleQuery = { head: graphPair.left.entities[0], relation: 'r0' };

test("completions equal the library's, for each missing part and side", async () => {
  await expectLibraryCompletions();
  expect(expected.left.predict(sampleQuery)).toHaveLength(10);
  expect(await fetchCompletions('left', sampleQuery)).toEqual(expected.left.predict(sampleQuery));
  expect(await fetchCompletions('left', sampleQuery, 0)).toEqual([]);
});

test('after a restart, concurrent first requests load the vectors once', async () => {
  await restartServer(server);
  const query = vi.spyOn(server.database, 'query');
  const responses = await Promise.all(Array.from({ length: 8 }, () => fetchCompletions('left', sampleQuery)));
  expect(responses).toEqual(Array(8).fill(expected.left.predict(sampleQuery)));
  // One read of entities, and one of relations.
  expect(query.mock.calls.filter(([cypher]) => cypher.includes('collect(n.base64) AS texts'))).toHaveLength(2);
  query.mockRestore();
});

test('a failed load is not cached', async () => {
  await restartServer(server);
  const stored = {
    run: parseNumericId(run),
    side: 'left',
    width: 110,
    graph: 0,
    relations: graphPair.left.relations,
  } as const;
  await expect(server.completerCache.get({ ...stored, runGraphs: server.graphs, entityCount: 10_000 })).rejects.toThrow(
    'deleted or replaced',
  );
  expect(await fetchCompletions('left', sampleQuery)).toEqual(expected.left.predict(sampleQuery));
});

test.each(SIDES)("the paginated %s vectors equal the library's", async (side) => {
  const vectors: object[] = [];
  for (const [kind, id, size] of [
    ['entity', 'entity { sourceId }', 101],
    ['relation', 'relation', 5],
  ] as const) {
    const query = `query ($after: String) { run(id: "${run}") { page: ${kind}Vectors(side: ${side.toUpperCase()}, first: ${size}, after: $after) {
      pageInfo { hasNextPage endCursor } edges { node { ${id} vector } } } } }`;
    for (let page: any; !page || page.pageInfo.hasNextPage;) {
      ({ page } = await server.client.get(query, { after: page?.pageInfo.endCursor }));
      for (const { node } of page.edges)
        vectors.push({ kind, id: node.relation ?? node.entity.sourceId, vector: node.vector });
    }
  }
  // JSON has no negative zero.
  const embeddings = JSON.parse(JSON.stringify([...expected[side]]));
  expect(vectors).toEqual(embeddings);

  const { id, vector } = embeddings[graphPair[side].entities.length - 1];
  expect(
    await server.client.get(
      `{ run(id: "${run}") { dimensions entityVector(side: ${side.toUpperCase()}, sourceId: "${id}") } }`,
    ),
  ).toEqual({ dimensions: 110, entityVector: vector });
});

test.each([
  [{ head: sampleQuery.head }, 10, 'BAD_INPUT: Give two of head, relation and tail, not 1'],
  [{ ...sampleQuery, tail: sampleQuery.head }, 10, 'BAD_INPUT: Give two of head, relation and tail, not 3'],
  [{ ...sampleQuery, head: graphPair.right.entities[0] }, 10, 'NOT_FOUND: The left graph has no entity'],
  [{ ...sampleQuery, relation: 'knows' }, 10, 'NOT_FOUND: The left graph has no relation "knows"'],
  [sampleQuery, 1001, 'BAD_INPUT: A page holds from 0 to 1000 items'],
])('the partial triple %j with first: %i is rejected', async (partialTriple, first, message) => {
  await expect(fetchCompletions('left', partialTriple, first)).rejects.toThrow(message);
});

test('a run of another method reports that it has no embeddings', async () => {
  const other = await server.client.runToCompletion(alignment);
  expect(await server.client.get(`{ run(id: "${other}") { dimensions } }`)).toEqual({ dimensions: null });
  await expect(fetchCompletions('left', sampleQuery, 10, other)).rejects.toThrow(
    /NOT_FOUND.*only iptranse learns them/,
  );
  await expect(server.client.get(`{ run(id: "${other}") { entityVectors { totalCount } } }`)).rejects.toThrow(
    'has no embeddings',
  );
});

async function resumeRun(id: string, status: 'STORING_PAIRS' | 'STORING_PCG', attemptCount = 1) {
  const [{ lastEvent }] = await findRuns(server.database, [parseNumericId(id)]);
  await simulateInterruptedRun(server, id, { status, attemptCount });
  return (await collect(server.client.subscribeToProgress(id, String(lastEvent)))).at(-1).status;
}

test.each(['STORING_PAIRS', 'STORING_PCG'] as const)('a run resumed in %s has its embeddings once', async (status) => {
  const before = await countChunks(run);
  expect(before).toBeGreaterThan(8);
  expect(await resumeRun(run, status)).toBe('SUCCEEDED');
  expect(await countChunks(run)).toBe(before);
  await expectLibraryCompletions();
});

test('a run that restarts with a different result withdraws the pairs that it streamed before', async () => {
  const { client } = server;
  const secondRun = await client.runToCompletion(alignment, {
    method: 'IPTRANSE',
    options: { iptranse: { epochs: 100 } },
  });
  const [[left]] = mapPredictedMatches(await client.listPairs(secondRun));
  // A subscription ends at a run's first SUCCEEDED, which a killed server would never have logged.
  await server.database.query(
    `MATCH (e:KgfuseEvent) WHERE e.payload CONTAINS $ended SET e.payload = replace(e.payload, 'SUCCEEDED', 'STORING_PAIRS')`,
    { ended: `"run":${parseNumericId(secondRun)},"status":"SUCCEEDED"` },
  );
  await client.get(
    `mutation { markNoCounterpart(alignmentId: "${alignment}", side: LEFT, sourceId: "${left}") { __typename } }`,
  );
  await simulateInterruptedRun(server, secondRun, { status: 'STORING_PAIRS' });
  const { held } = await server.client.collectStreamedPairs(secondRun);
  expect(held.has(left)).toBe(false);
  expect(held).toEqual(mapPredictedMatches(await server.client.listPairs(secondRun)));
});

test('a run that fails after storing its embeddings keeps none', async () => {
  expect(await resumeRun(run, 'STORING_PCG', 5)).toBe('FAILED');
  await expect(fetchCompletions('left', sampleQuery)).rejects.toThrow('has no embeddings: it failed');
  expect(await server.client.get(`{ run(id: "${run}") { dimensions } }`)).toEqual({ dimensions: null });
  await expect.poll(() => countChunks(run), { timeout: 30_000 }).toBe(0);
});
