import { beforeAll, expect, test, vi } from 'vitest';
import { formatFirstError, parseNumericId } from '../../../../support/client.js';
import { buildGraph, generateGraphPair, toNTriples, type Triple } from '../../../../support/graphs.js';
import { restartServer, uploadAlignment, useServer } from '../../../../support/server.js';

const server = useServer();
const EDGE_FIELDS = `edges { source { sourceId } target { sourceId }
  ... on TripleStep { relation graph { id } } ... on LinkStep { pair { status probability run { id } decision { author } } } }`;
const NEIGHBOURHOOD_FIELDS = `{ truncated nodes { entity { sourceId label } distance degree capped } ${EDGE_FIELDS} }`;
const PATH_FIELDS = `{ outcome minLength path { length entities { sourceId } ${EDGE_FIELDS} } }`;

/** Graph ids by the prefix of their source ids. */
const graphs: Record<string, string> = {};
const getEntityId = (name: string) =>
  `Entity:${parseNumericId(graphs[/^(http:..)?(\w+)/.exec(name)?.[2] ?? ''])}:${name}`;
const fetchNeighbourhood = async (name: string, args = 'depth: 1') =>
  (await server.client.get(`{ entity(id: "${getEntityId(name)}") { neighbourhood(${args}) ${NEIGHBOURHOOD_FIELDS} } }`))
    .neighbourhood;
const fetchShortestPath = (from: string, to: string, args = '') =>
  server.client.get(`{ shortestPath(from: "${getEntityId(from)}", to: "${getEntityId(to)}", ${args}) ${PATH_FIELDS} }`);
const getDistances = ({ nodes }: any) => Object.fromEntries(nodes.map((n: any) => [n.entity.sourceId, n.distance]));
const formatEdges = ({ edges }: any) =>
  edges.map((e: any) => `${e.source.sourceId} ${e.relation ?? e.pair.status} ${e.target.sourceId}`);
const generateTriples = (count: number, createTriple: (index: number) => Triple) =>
  Array.from({ length: count }, (_, i) => createTriple(i));

const graphPair = generateGraphPair({ size: 1500 });
let alignmentAB: string;
let trained: { alignment: string; run: string; pairs: any[] };

beforeAll(async () => {
  const { client } = server;
  const triplesByGraph: Record<string, Triple[]> = {
    a: [
      ['a:ada', 'a:ns#bornIn', 'a:london'],
      ['a:ada', 'a:ns#knew', 'a:babbage'],
      ...generateTriples(5000, (i) => [`a:person${i}`, 'a:ns#livesIn', 'a:london']),
      ...generateTriples(40, (i) => ['a:london', 'a:ns#borough', `a:borough${i}`]),
    ],
    b: [
      ['b:byron', 'b:fatherOf', 'b:ada'],
      ['b:byron', 'b:diedIn', 'b:greece'],
    ],
    c: [
      ['c:ada', 'c:wrote', 'c:notes'],
      ['c:athens', 'c:capitalOf', 'c:greece'],
      ...generateTriples(50, (i) => [`c:temple${i}`, 'c:standsIn', 'c:athens']),
    ],
  };
  for (const [name, triples] of Object.entries(triplesByGraph))
    graphs[name] = await client.importGraph(new File([toNTriples(buildGraph(triples))], `${name}.nt`));
  alignmentAB = await client.createAlignment(graphs.a, graphs.b);
  await client.decide('confirmPair', alignmentAB, 'a:ada', 'b:ada');
  await client.createAlignment(graphs.b, graphs.c, new File(['b:ada\tc:ada\nb:greece\tc:greece\n'], 'seeds.tsv'));

  const { alignment, ...sides } = await uploadAlignment(client, graphPair, graphPair.links.slice(0, 200));
  Object.assign(graphs, sides);
  const run = await client.runToCompletion(alignment);
  trained = { alignment, run, pairs: await client.listPairs(run) };
});

test('a neighbourhood spans three graphs, and each edge reports its provenance', async () => {
  const neighbourhood = await fetchNeighbourhood('a:ada');
  expect(getDistances(neighbourhood)).toEqual({
    ...{ 'a:ada': 0, 'b:ada': 0, 'c:ada': 0 },
    ...{ 'a:london': 1, 'a:babbage': 1, 'b:byron': 1, 'c:notes': 1 },
  });
  const createEndpoints = (source: string, target: string) => ({
    source: { sourceId: source },
    target: { sourceId: target },
  });
  const createExpectedPair = (author: string) => ({
    status: 'CONFIRMED',
    probability: 1,
    run: null,
    decision: { author },
  });
  expect(neighbourhood.edges).toHaveLength(6);
  expect(neighbourhood.edges).toEqual(
    expect.arrayContaining([
      { ...createEndpoints('a:ada', 'b:ada'), pair: createExpectedPair('local') },
      { ...createEndpoints('b:ada', 'c:ada'), pair: createExpectedPair('seeds') },
      { ...createEndpoints('b:byron', 'b:ada'), relation: 'b:fatherOf', graph: { id: graphs.b } },
    ]),
  );
  expect(neighbourhood.truncated).toBe(false);
});

test.each([
  ['depth: 0', ['a:ada', 'b:ada', 'c:ada']],
  ['crossing: NONE', ['a:ada', 'a:babbage', 'a:london']],
  ['direction: INCOMING', ['a:ada', 'b:ada', 'b:byron', 'c:ada']],
  ['relations: ["knew", "c:wrote"]', ['a:ada', 'a:babbage', 'b:ada', 'c:ada', 'c:notes']],
  ['crossing: NONE, exceptRelations: ["bornIn"]', ['a:ada', 'a:babbage']],
])('%s filters the neighbourhood', async (args, names) => {
  expect(Object.keys(getDistances(await fetchNeighbourhood('a:ada', args))).sort()).toEqual(names);
});

test('a high-degree entity is capped and flagged, and keeps edges of each relation', async () => {
  const neighbourhood = await fetchNeighbourhood('a:london');
  const countEdges = (name: string) =>
    neighbourhood.edges.filter(({ relation }: any) => relation === `a:ns#${name}`).length;
  expect(['bornIn', 'livesIn', 'borough'].map(countEdges)).toEqual([1, 12, 12]);
  expect(neighbourhood.nodes.filter(({ capped }: any) => capped)).toMatchObject([{ distance: 0, degree: 5041 }]);
  expect(neighbourhood.truncated).toBe(false);

  const truncatedNeighbourhood = await fetchNeighbourhood('a:london', 'maxEntities: 4');
  expect(new Set(truncatedNeighbourhood.edges.map(({ relation }: any) => relation)).size).toBe(3);
  expect([truncatedNeighbourhood.nodes.length, truncatedNeighbourhood.truncated]).toEqual([4, true]);
});

test('a path crosses links at zero length, and follows triples in both directions', async () => {
  const { outcome, path } = await fetchShortestPath('a:person7', 'c:athens');
  expect([outcome, path.length]).toEqual(['FOUND', 5]);
  expect(path.entities.map(({ sourceId }: any) => sourceId).join(' ')).toBe(
    'a:person7 a:london a:ada b:ada b:byron b:greece c:greece c:athens',
  );
  expect(formatEdges(path).slice(1, 4)).toEqual([
    'a:ada a:ns#bornIn a:london',
    'a:ada CONFIRMED b:ada',
    'b:byron b:fatherOf b:ada',
  ]);
  expect((await fetchShortestPath('c:ada', 'a:ada')).path).toMatchObject({ length: 0, edges: { length: 2 } });
  expect((await fetchShortestPath('a:ada', 'a:ada')).path).toEqual({
    length: 0,
    entities: [{ sourceId: 'a:ada' }],
    edges: [],
  });
});

test.each([
  ['maxLength: 4', { outcome: 'NONE', minLength: 5 }],
  ['crossing: NONE', { outcome: 'NONE', minLength: 11 }],
  ['exceptRelations: ["b:diedIn"]', { outcome: 'NONE', minLength: 11 }],
  ['maxEffort: 100', { outcome: 'GAVE_UP', minLength: 3 }],
])('with %s there is no path, and the outcome gives the reason', async (args, expected) => {
  expect(await fetchShortestPath('a:person7', 'c:athens', args)).toEqual({ ...expected, path: null });
});

test('a rejected link is not crossed', async () => {
  const [confirmed] = await server.client
    .get(`{ entity(id: "${getEntityId('a:ada')}") { decisions(alignmentId: "${alignmentAB}") { nodes { id } } } }`)
    .then(({ decisions }) => decisions.nodes);
  const rejection = await server.client.decide('rejectPair', alignmentAB, 'a:ada', 'b:ada', {
    replaces: [confirmed.id],
  });
  expect(getDistances(await fetchNeighbourhood('a:ada', 'depth: 0, minProbability: 0'))).toEqual({ 'a:ada': 0 });
  expect((await fetchShortestPath('a:ada', 'b:byron', 'minProbability: 0')).outcome).toBe('NONE');
  await server.client.undo(rejection.id);
  expect((await fetchShortestPath('a:ada', 'b:byron')).path.length).toBe(1);
});

test("a run's matches are crossed by default, and its other candidates from minProbability", async () => {
  const fetchCrossedPair = async ({ left, right }: any, args: string) =>
    (await fetchNeighbourhood(left, `depth: 0, ${args}`)).edges.find(
      ({ source, target }: any) => source.sourceId === left && target.sourceId === right,
    )?.pair;
  const match = trained.pairs.findLast(({ status }) => status === 'MATCH');
  expect(await fetchCrossedPair(match, '')).toMatchObject({
    status: 'MATCH',
    run: { id: trained.run },
    decision: null,
  });
  expect(await fetchCrossedPair(match, 'crossing: CONFIRMED')).toBeUndefined();
  expect(await fetchCrossedPair(match, 'minProbability: 1')).toBeUndefined();
  expect(await fetchCrossedPair(trained.pairs[0], 'minProbability: 1')).toMatchObject({ status: 'CONFIRMED' });

  const candidate = trained.pairs.find(({ status, probability }) => status === 'CANDIDATE' && probability > 0.05);
  expect(await fetchCrossedPair(candidate, '')).toBeUndefined();
  expect(await fetchCrossedPair(candidate, `minProbability: ${candidate.probability}`)).toMatchObject({
    status: 'CANDIDATE',
  });
  expect(await fetchCrossedPair(candidate, `minProbability: ${candidate.probability + 0.001}`)).toBeUndefined();

  const { id } = await server.client.decide('confirmPair', trained.alignment, candidate.left, candidate.right);
  const neighbourhood = await fetchNeighbourhood(candidate.left, 'depth: 0, minProbability: 0');
  expect(formatEdges(neighbourhood)).toEqual([`${candidate.left} CONFIRMED ${candidate.right}`]);
  await server.client.undo(id);
});

test('round trips grow with the depth, not with the entities', async () => {
  const countColdRoundTrips = async (sendQuery: () => Promise<any>) => {
    await restartServer(server);
    // Loads the pair projection, which is a fixed cost for every query.
    await server.client.get(`{ alignment(id: "${trained.alignment}") { pairs { totalCount } } }`);
    const query = vi.spyOn(server.database, 'query');
    return [await sendQuery(), query.mock.calls.length];
  };
  const [[left], [, right]] = [graphPair.links[0], graphPair.links[graphPair.links.length - 1]];
  const [neighbourhood, roundTripCount] = await countColdRoundTrips(() =>
    fetchNeighbourhood(left, 'depth: 3, perEntity: 100, maxEntities: 2000'),
  );
  expect(neighbourhood.nodes.length).toBeGreaterThan(1000);
  // 11 for the centre, its counterpart, the graphs and the run. Each depth then reads adjacency lists and entity
  // records.
  expect(roundTripCount).toBeLessThanOrEqual(11 + 2 * 3);
  expect(await fetchNeighbourhood(left, 'depth: 3, perEntity: 100, maxEntities: 2000')).toEqual(neighbourhood);

  const [{ path }, pathRoundTripCount] = await countColdRoundTrips(() => fetchShortestPath(left, right));
  expect(path.length).toBeGreaterThan(1);
  expect(pathRoundTripCount).toBeLessThanOrEqual(11 + 2 * path.length);
});

test.each([
  ['depth: 7', 'BAD_INPUT: depth must be from 0 to 6, not 7'],
  ['perEntity: 0', 'BAD_INPUT: perEntity must be from 1 to 200, not 0'],
  ['maxEntities: 1000000', 'BAD_INPUT: maxEntities must be from 1 to 2,000, not 1000000'],
  ['minProbability: 2', 'BAD_INPUT: minProbability must be from 0 to 1, not 2'],
  ['crossing: NONE, minProbability: 0.5', 'BAD_INPUT: minProbability requires the crossing LINKED, not NONE'],
])('%s is rejected', async (args, expectedError) => {
  await expect(fetchNeighbourhood('a:ada', args)).rejects.toThrow(expectedError);
});

test('a path search is rejected for an unknown entity, or for maxEffort out of range', async () => {
  await expect(fetchShortestPath('a:ada', 'b:nobody')).rejects.toThrow(/^NOT_FOUND/);
  await expect(fetchShortestPath('a:ada', 'b:ada', 'maxEffort: 6000000')).rejects.toThrow(
    /^BAD_INPUT: maxEffort must be/,
  );
});

test('the cost limit bounds the number of traversals in an operation', async () => {
  const fetchError = async (fields: string) => formatFirstError(await server.client.send(`{ ${fields} }`));
  const buildPathFields = (count: number) =>
    Array.from(
      { length: count },
      (_, i) => `p${i}: shortestPath(from: "${getEntityId('a:ada')}", to: "${getEntityId('c:notes')}") ${PATH_FIELDS}`,
    ).join();
  const buildPageField = (size: number) =>
    `graph(id: "${graphs.b}") { entities(first: ${size}) { nodes { neighbourhood ${NEIGHBOURHOOD_FIELDS} } } }`;
  expect([await fetchError(buildPathFields(9)), await fetchError(buildPageField(20))]).toEqual([undefined, undefined]);
  expect(await fetchError(buildPathFields(10))).toMatch(/^TOO_COSTLY/);
  expect(await fetchError(buildPageField(100))).toMatch(/^TOO_COSTLY/);
});
