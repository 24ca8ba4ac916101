import { beforeAll, expect, test } from 'vitest';
import { align } from '../../../src/index.js';
import { Client, collect } from '../../support/client.js';
import { generateGraphPair, listTriples } from '../../support/graphs.js';
import { uploadAlignment, useServer } from '../../support/server.js';

const server = useServer();
const graphPair = generateGraphPair({ size: 1500, hasNames: true });
const seeds = graphPair.links.slice(0, 300);
let ids: Awaited<ReturnType<typeof uploadAlignment>>;
let run: string;
let progress: any[];
let pairEvents: any[];
let pairs: any[];

const fetchCounterpartId = async (graph: string, id: string) => {
  const query = `query ($id: String!) { graph(id: "${graph}") { entity(sourceId: $id) { counterpart(alignmentId: "${ids.alignment}") { sourceId } } } }`;
  return (await server.client.get(query, { id })).entity.counterpart?.sourceId;
};

beforeAll(async () => {
  const { client } = server;
  ids = await uploadAlignment(client, graphPair, seeds);
  run = await client.startRun(ids.alignment);
  const fields = '{ left { sourceId } right { sourceId } probability }';
  const streamed = client.subscribe(
    `subscription { pairsAligned(runId: "${run}") { round aligned ${fields} withdrawn ${fields} } }`,
  );
  [progress, pairEvents] = await Promise.all([collect(client.subscribeToProgress(run)), collect(streamed)]);
  pairs = await client.listPairs(run);
});

test('progress arrives while the run trains, round by round', () => {
  const rounds = progress.filter((event) => event.progress);
  expect(rounds.map((event) => event.progress.round)).toEqual(
    Array.from({ length: rounds.at(-1).progress.rounds }, (_, i) => i + 1),
  );
  expect(rounds[0].progress.loss).toBeGreaterThan(0);
  expect(rounds[0].run.status).not.toBe('SUCCEEDED');
  expect([...new Set(progress.map(({ status }) => status))]).toEqual([
    'QUEUED',
    'TRAINING',
    'STORING_PAIRS',
    'STORING_PCG',
    'SUCCEEDED',
  ]);
  // Each event reloads the run.
  expect(progress.at(-1).run.status).toBe('SUCCEEDED');
});

test('applying the streamed pair events gives the stored matches', () => {
  const streamedMatches = new Map<string, string>();
  for (const { aligned, withdrawn } of pairEvents) {
    for (const { left } of withdrawn) streamedMatches.delete(left.sourceId);
    for (const { left, right } of aligned) streamedMatches.set(left.sourceId, right.sourceId);
  }
  const stored = pairs.filter(({ match, origin }) => match && origin === 'PREDICTED');
  expect(stored.length).toBeGreaterThan(1000);
  expect(streamedMatches).toEqual(new Map(stored.map(({ left, right }) => [left, right])));
});

test('a subscriber resumes after any event, and completes at once after the last', async () => {
  const resumed = await collect(server.client.subscribeToProgress(run, progress[4].cursor));
  expect(resumed.map(({ cursor }) => cursor)).toEqual(progress.slice(5).map(({ cursor }) => cursor));
  expect(await collect(server.client.subscribeToProgress(run, progress.at(-1).cursor))).toEqual([]);
});

test("the links and probabilities equal the library's exactly", async () => {
  const formatLink = ({ left, right, probability }: any) => `${left} ${right} ${probability}`;
  const expected = [...(await align({ ...graphPair, seeds })).links()];
  expect(
    pairs
      .filter(({ match }) => match)
      .map(formatLink)
      .sort(),
  ).toEqual(expected.map(formatLink).sort());
});

test('pairs are paginated by descending probability, seeds first, in both directions', async () => {
  expect(pairs.map(({ rank }) => rank)).toEqual(pairs.map((_, i) => i + 1));
  expect(pairs.map(({ probability }) => probability)).toEqual(
    pairs.map(({ probability }) => probability).sort((a, b) => b - a),
  );
  const { first, last } = await server.client.get(`{ alignment(id: "${ids.alignment}") {
    first: pairs(first: 1, origin: PREDICTED) { totalCount edges { node { rank origin } } }
    last: pairs(last: 1) { pageInfo { hasNextPage hasPreviousPage } edges { node { rank } } } } }`);
  expect(first).toMatchObject({
    totalCount: pairs.length - 300,
    edges: [{ node: { rank: 301, origin: 'PREDICTED' } }],
  });
  expect(last).toEqual({
    pageInfo: { hasNextPage: false, hasPreviousPage: true },
    edges: [{ node: { rank: pairs.length } }],
  });
});

test('an entity shows its name, its neighbours and its counterpart, from either side', async () => {
  const [id, counterpartId] = graphPair.links[400];
  const query = `query ($id: String!) { graph(id: "${ids.left}") { entity(sourceId: $id) {
    label neighbours(first: 1000) { totalCount edges { node { relation direction entity { sourceId } } } } } } }`;
  const { label, neighbours } = (await server.client.get(query, { id })).entity;
  const triples = neighbours.edges.map(({ node: { relation, direction, entity } }: any) =>
    String(direction === 'OUTGOING' ? [id, relation, entity.sourceId] : [entity.sourceId, relation, id]),
  );
  expect(label).toBe(graphPair.left.literals[graphPair.left.entities.indexOf(id)][0].value);
  expect(triples).not.toEqual([]);
  expect(triples.sort()).toEqual(
    listTriples(graphPair.left)
      .filter((triple) => triple.includes(id))
      .map(String)
      .sort(),
  );
  expect(neighbours.totalCount).toBe(triples.length);
  expect([await fetchCounterpartId(ids.left, id), await fetchCounterpartId(ids.right, counterpartId)]).toEqual([
    counterpartId,
    id,
  ]);
});

test('other subscribers see a decision at once, and the next run respects it', async () => {
  const { client } = server;
  const otherClient = new Client(client.url);
  const { eventCursor } = await otherClient.get(`{ alignment(id: "${ids.alignment}") { eventCursor } }`);
  const decisionEvents =
    otherClient.subscribe(`subscription { decisions(alignmentId: "${ids.alignment}", after: "${eventCursor}") {
    decisions { verdict author left { sourceId } } } }`);
  const [rejected, first, second] = pairs.slice(300, 303);

  await client.decide('rejectPair', ids.alignment, rejected.left, rejected.right);
  expect((await decisionEvents.next()).value.decisions[0]).toEqual({
    verdict: 'DIFFERENT',
    author: 'local',
    left: { sourceId: rejected.left },
  });
  await client.decide('confirmPair', ids.alignment, first.left, second.right);
  expect((await decisionEvents.next()).value.decisions[0].verdict).toBe('SAME');
  await otherClient.socket.dispose();

  expect((await client.listPairs(run)).slice(300, 303).map(({ status }) => status)).toEqual([
    'REJECTED',
    'EXCLUDED',
    'EXCLUDED',
  ]);
  expect(await Promise.all([rejected, first, second].map(({ left }) => fetchCounterpartId(ids.left, left)))).toEqual([
    undefined,
    second.right,
    undefined,
  ]);

  const nextRun = await client.runToCompletion(ids.alignment);
  const next = await client.listPairs(nextRun);
  expect(next.filter(({ left, right }) => left === rejected.left && right === rejected.right)).toEqual([]);
  expect(next.filter(({ left, right }) => left === first.left || right === second.right)).toMatchObject([
    { left: first.left, right: second.right, probability: 1, origin: 'KNOWN', status: 'CONFIRMED' },
  ]);
  expect(
    await client.get(`{ alignment(id: "${ids.alignment}") { currentRun { id } decisions { totalCount } } }`),
  ).toEqual({
    currentRun: { id: nextRun },
    decisions: { totalCount: 2 },
  });
});

test('a decision on swapped or unknown entities reports the cause', async () => {
  const [left, right] = graphPair.links[0];
  await expect(server.client.decide('rejectPair', ids.alignment, right, left)).rejects.toThrow(/NOT_FOUND.*swapped/);
  await expect(server.client.decide('confirmPair', ids.alignment, left, 'nobody')).rejects.toThrow(
    'The right graph has no entity "nobody"',
  );
});
