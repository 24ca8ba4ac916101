import { beforeAll, expect, test, vi } from 'vitest';
import { DatabaseUnavailableError } from '../../../../../src/storage/client/errors.js';
import { selectResult } from '../../../../support/client.js';
import { buildGraph, type Triple } from '../../../../support/graphs.js';
import { buildPeopleGraphs } from '../../../../support/people.js';
import { uploadAlignment, useServer } from '../../../../support/server.js';

const server = useServer();
const PLACES = `
  @prefix : <http://x.test/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
  :zurich a :City; rdfs:label "Zürich"@de, "Zurich"@en-GB, "苏黎世"@zh; :people 421878; :in :ch .
  :lake a :Lake; rdfs:label "Lake Zurich"@en; :in :ch .
  :lodz a :City; rdfs:label "Łódź"@pl; :note "twinned with nothing near Zurich" .
  :beijing a :City; rdfs:label "北京市"@zh .
  :pku rdfs:label "北京大学"@zh; :in :beijing .
  :tokyo a :City; rdfs:label "東京タワー"@ja, "Токио"@ru, "도쿄 타워"@ko .
  <http://x.test/S%C3%A3o_Paulo> a :City .
  :ch rdfs:label "Switzerland (AND) *more*"; :code "K-4471 O'Brien" .`;
let places: string;
let people: Awaited<ReturnType<typeof uploadAlignment>>;
let run: string;

const queryPlacesGraph = (fields: string, variables = {}, signature = '') =>
  server.client.get(`query ${signature} { graph(id: "${places}") { ${fields} } }`, variables);
const fetchEntity = async (name: string, fields: string) =>
  (await queryPlacesGraph(`entity(sourceId: "http://x.test/${name}") { ${fields} }`)).entity;
const getLocalNames = ({ nodes }: any) => nodes.map(({ sourceId }: any) => sourceId.split(/[/:#]/).at(-1));
const searchPlaces = async (text: string, extraArguments = '') =>
  getLocalNames(
    (
      await queryPlacesGraph(
        `search(text: $text ${extraArguments}) { nodes { sourceId } }`,
        { text },
        '($text: String!)',
      )
    ).search,
  );
const fetchPairs = async (filter: string, fields = 'left { sourceId } probability status') =>
  (
    await server.client.get(
      `{ alignment(id: "${people.alignment}") { pairs(first: 100, ${filter}) { totalCount nodes { ${fields} } } } }`,
    )
  ).pairs;

beforeAll(async () => {
  places = await server.client.importGraph(new File([PLACES], 'places.ttl'));
  people = await uploadAlignment(server.client, buildPeopleGraphs(), [['l:p0', 'r:p0']]);
  run = await server.client.runToCompletion(people.alignment);
});

test.each([
  ['zurich', ['zurich', 'lake', 'lodz']],
  ['ZÜR', ['zurich', 'lake', 'lodz']],
  ['lake zu', ['lake']],
  ['lodz', ['lodz']],
  ['北京', ['beijing', 'pku']],
  ['大学', ['pku']],
  ['黎', ['zurich']],
  ['北京大学', ['pku']],
  ['京北', []],
  ['タワー', ['tokyo']],
  ['도쿄', ['tokyo']],
  ['токи', ['tokyo']],
  ['são paulo', ['S%C3%A3o_Paulo']],
  ['obrien k4471', ['ch']],
  ["o'bri K 4471", ['ch']],
  ['421878', ['zurich']],
  ['(AND) *more*', ['ch']],
  ['scopeTerms:* OR "\\', []],
  [' ?! ', []],
])('a search for %j finds %j', async (text, expected) => {
  const names = await searchPlaces(text);
  expect(names.toSorted()).toEqual(expected.toSorted());
  expect(names.slice(2)).toEqual(expected.slice(2));
});

test('a search ranks an exact name first, filters by type, and may span all graphs', async () => {
  expect((await searchPlaces('zurich'))[0]).toBe('zurich');
  expect(await searchPlaces('zurich', 'type: "Lake"')).toEqual(['lake']);
  await expect(searchPlaces('zurich', 'type: "Sea"')).rejects.toThrow('NOT_FOUND: No entity has the type "Sea"');
  expect(await searchPlaces(String.fromCharCode(...Array.from({ length: 200 }, (_, i) => 0x4e00 + i)))).toEqual([]);
  await expect(searchPlaces('x'.repeat(201))).rejects.toThrow('up to 200 characters');
  const { nodes } = await server.client.get('{ search(text: "kurt godel", first: 1000) { nodes { graph { id } } } }');
  expect(nodes.map(({ graph }: any) => graph.id)).toEqual(expect.arrayContaining([people.left, people.right]));
});

test('entities are listed by type, and the types by size', async () => {
  const { classes, entities } = await queryPlacesGraph(`classes { nodes { instanceCount entity { sourceId } } }
    entities(type: "http://x.test/City") { totalCount nodes { sourceId } }`);
  expect(classes.nodes.map(({ entity, instanceCount }: any) => `${entity.sourceId} ${instanceCount}`)).toEqual([
    'http://x.test/City 5',
    'http://x.test/Lake 1',
  ]);
  expect(getLocalNames(entities).sort()).toEqual(['S%C3%A3o_Paulo', 'beijing', 'lodz', 'tokyo', 'zurich']);
  expect(await fetchEntity('lake', 'types { nodes { sourceId } }')).toEqual({
    types: { nodes: [{ sourceId: 'http://x.test/Lake' }] },
  });
});

test('an entity has a label by preferred language, and literals with their tags and datatypes', async () => {
  expect(
    await fetchEntity(
      'zurich',
      `label german: label(languages: ["fr", "de-CH"]) chinese: literals(attribute: "label", language: "ZH") { value language }
      people: literals(attribute: "people") { value language datatype }`,
    ),
  ).toEqual({
    label: 'Zurich',
    german: 'Zürich',
    chinese: [{ value: '苏黎世', language: 'zh' }],
    people: [{ value: '421878', language: null, datatype: 'http://www.w3.org/2001/XMLSchema#integer' }],
  });
});

test('an entity without a name is captioned by a descriptive id, its values, or its neighbours', async () => {
  const turtle = `@prefix : <http://x.test/> .
    :e1 :name "Brno"; :code "602" .
    :e2 :zip "60200"; :street "Údolní 5"; :firm "Zetor Tractors"; :town "Brno" .
    :e3 :in :e1; :of :Zbrojovka .
    :e4 :in :e2 .
    :Zbrojovka :zip "61400" .`;
  const graph = await server.client.importGraph(new File([turtle], 'firms.ttl'));
  const { entities } = await server.client.get(`{ graph(id: "${graph}") { entities { nodes { caption } } } }`);
  expect(entities.nodes.map(({ caption }: any) => caption).sort()).toEqual([
    'Brno',
    'Zbrojovka',
    'Zetor Tractors · Brno · Údolní 5',
    '[Zbrojovka · Brno]',
    'http://x.test/e4',
  ]);
});

test('the neighbours of a high-degree entity are paginated, and filtered by relation and direction', async () => {
  const spokes = Array.from({ length: 4500 }, (_, i): Triple => [`s:${i}`, i % 9 ? 'r:to' : 'r:near', 's:hub']);
  const { left } = await uploadAlignment(server.client, {
    left: buildGraph([...spokes, ['s:hub', 'r:near', 's:1']]),
    right: buildPeopleGraphs().right,
  });
  const fetchHub = (fields: string) =>
    server.client.get(`{ entity(id: "${left.replace('Graph', 'Entity')}:s:hub") { ${fields} } }`);
  const triples: string[] = [];
  for (let page: any; !page || page.pageInfo.hasNextPage;) {
    const after = JSON.stringify(page?.pageInfo.endCursor ?? null);
    page = (
      await fetchHub(
        `neighbours(first: 1000, after: ${after}, direction: INCOMING) { pageInfo { hasNextPage endCursor } nodes { relation entity { sourceId } } }`,
      )
    ).neighbours;
    triples.push(...page.nodes.map(({ relation, entity }: any) => `${entity.sourceId},${relation},s:hub`));
  }
  expect(triples.sort()).toEqual(spokes.map(String).sort());
  expect(
    await fetchHub('neighbours(relation: "r:near") { totalCount } relations { relation direction count }'),
  ).toEqual({
    neighbours: { totalCount: 501 },
    relations: expect.arrayContaining([
      { relation: 'r:near', direction: 'OUTGOING', count: 1 },
      { relation: 'r:near', direction: 'INCOMING', count: 500 },
      { relation: 'r:to', direction: 'INCOMING', count: 4000 },
    ]),
  });
});

test('pairs are filtered by status, probability and type, and counted', async () => {
  const { nodes: all } = await fetchPairs('');
  const expectOnly = async (filter: string, isExpected: (pair: any) => boolean) => {
    const nodes = all.filter(isExpected);
    expect(nodes.length).toBeGreaterThan(0);
    expect(await fetchPairs(filter)).toEqual({ totalCount: nodes.length, nodes });
  };
  await expectOnly('status: [CONFIRMED, CANDIDATE]', ({ status }) => status !== 'MATCH');
  await expectOnly('minProbability: 0.5, status: MATCH', ({ status }) => status === 'MATCH');
  await expectOnly('maxProbability: 0.1', ({ probability }) => probability <= 0.1);
  await expectOnly(
    'type: "Person", linked: true',
    ({ left, status }) => /:p\d/.test(left.sourceId) && status !== 'CANDIDATE',
  );
  await expect(fetchPairs('minProbability: 90')).rejects.toThrow('minProbability must be from 0 to 1');
});

test('a pair has its neighbours in the PCG, and an entity its candidates and counterparts', async () => {
  const endpointFields = 'left { sourceId } right { sourceId }';
  const { alignment } = await uploadAlignment(
    server.client,
    {
      left: buildGraph([['l:a', 'l:knows', 'l:b']]),
      right: buildGraph([['r:a', 'r:likes', 'r:b']]),
    },
    [
      ['l:a', 'r:a'],
      ['l:b', 'r:b'],
    ],
  );
  await server.client.runToCompletion(alignment);
  const { pair } = await server.client.get(`{ alignment(id: "${alignment}") { pair(left: "l:b", right: "r:b") {
    neighbours { totalCount nodes { leftRelation rightRelation direction pair { ${endpointFields} } } }
    right { counterparts { nodes { entity { sourceId } pair { status } } } candidates(alignmentId: "${alignment}") { nodes { probability } } } } } }`);
  expect(pair).toEqual({
    neighbours: {
      totalCount: 1,
      nodes: [
        {
          leftRelation: 'l:knows',
          rightRelation: 'r:likes',
          direction: 'INCOMING',
          pair: { left: { sourceId: 'l:a' }, right: { sourceId: 'r:a' } },
        },
      ],
    },
    right: {
      counterparts: { nodes: [{ entity: { sourceId: 'l:b' }, pair: { status: 'CONFIRMED' } }] },
      candidates: { nodes: [{ probability: 1 }] },
    },
  });
});

test('a run has its history and its metrics', async () => {
  const { history, progress, metrics, matchCount, pairCount } = await server.client
    .get(`{ run(id: "${run}") { matchCount pairCount
    history { round } progress { round }
    metrics { linkCount confirmed: count(status: CONFIRMED) coverage(side: LEFT) expectedPrecision histogram } } }`);
  expect(history).toEqual(Array.from({ length: progress.round }, (_, i) => ({ round: i + 1 })));
  expect(metrics).toMatchObject({
    linkCount: matchCount,
    confirmed: 1,
    coverage: matchCount / buildPeopleGraphs().left.entities.length,
  });
  expect(metrics.expectedPrecision).toBeGreaterThan(0.5);
  expect(metrics.histogram.reduce((sum: number, count: number) => sum + count)).toBe(pairCount - 1);
});

test('every node is found by its id, and an invalid or unknown id gives null', async () => {
  const { client } = server;
  const audit = await client.get(`mutation { drawAudit(alignmentId: "${people.alignment}") ${selectResult('Audit')} }`);
  const { batch, decisions } = await client.decideMany(people.alignment, [
    { verdict: 'UNSURE', left: 'l:p1', right: 'r:p1' },
  ]);
  const [pair] = (await fetchPairs('', 'id left { id }')).nodes;
  const ids = [places, people.alignment, run, pair.id, pair.left.id, audit.id, batch.id, decisions[0].id];
  const unknownIds = [
    'nope',
    'Viewer:1',
    'Graph:0',
    'Run:1e3',
    `${pair.left.id}x`,
    `${pair.id}9999`,
    `${decisions[0].id}9`,
    'Pair:1:1:1',
  ];
  expect(
    await client.get('query ($ids: [ID!]!) { nodes(ids: $ids) { __typename id } }', { ids: [...ids, ...unknownIds] }),
  ).toEqual([...ids.map((id) => ({ __typename: id.split(':')[0], id })), ...unknownIds.map(() => null)]);
  const { nodes } = await client.get('{ graphs(last: 1000) { nodes { id alignments { nodes { id } } } } }');
  expect(nodes).toContainEqual({ id: people.left, alignments: { nodes: [{ id: people.alignment }] } });
});

test('a run whose commit response was lost is found in the store and executed', async () => {
  const { transaction } = server.database;
  vi.spyOn(server.database, 'transaction').mockImplementationOnce(async (work) => {
    await transaction.call(server.database, work);
    throw new DatabaseUnavailableError('cut');
  });
  const { id } = await server.client.get(
    `mutation { startRun(alignmentId: "${people.alignment}", requestId: "${people.alignment}") ${selectResult('Run')} }`,
  );
  expect((await server.client.waitForRunEnd(id)).status).toBe('SUCCEEDED');
});

test('a retried import, alignment or run is created once', async () => {
  const sendWithRetries = async (field: string, type: string, signature = '', variables = {}) => {
    const send = () =>
      server.client.get(
        `mutation ${signature} { ${field.replace(/\)$/, `, requestId: "${places} ${type}")`)} ${selectResult(type)} }`,
        variables,
      );
    const [first, concurrent] = await Promise.all([send(), send()]);
    expect([concurrent, await send()]).toEqual([first, first]);
    return first.id;
  };
  const graph = await sendWithRetries('importGraph(files: $files)', 'Graph', '($files: [File!]!)', {
    files: [new File([PLACES], 'a.ttl')],
  });
  const alignment = await sendWithRetries(
    `createAlignment(leftGraphId: "${graph}", rightGraphId: "${places}")`,
    'Alignment',
  );
  await server.client.waitForRunEnd(await sendWithRetries(`startRun(alignmentId: "${alignment}")`, 'Run'));
  await expect(sendWithRetries(`startRun(alignmentId: "${alignment}", randomSeed: 7)`, 'Run')).rejects.toThrow(
    'CONFLICT: This requestId was used for another',
  );
});
