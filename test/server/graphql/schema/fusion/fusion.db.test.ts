import neo4j from 'neo4j-driver';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_COMPONENT_SIZE } from '../../../../../src/domain/fusion/graph-component.js';
import type { Query } from '../../../../../src/storage/client/database.js';
import { selectResult } from '../../../../support/client.js';
import { buildGraph, type Triple } from '../../../../support/graphs.js';
import { buildPeopleGraphs } from '../../../../support/people.js';
import { restartServer, uploadAlignment, useServer } from '../../../../support/server.js';

const server = useServer();

const MEMBER_FIELDS = `id label members { nodes { sourceId } } links { totalCount }
  conflicts { nodes { kind link { left { sourceId } right { sourceId } } decision { id } } }`;
const VALUE_FIELDS = 'text entity { sourceId } sources { entity { sourceId } property direction literal { value } }';
const PROPERTY_FIELDS = `name names conflict truncated rule { property strategy } values { ${VALUE_FIELDS} } overruled { ${VALUE_FIELDS} }`;

const getFusedId = (graph: string, sourceId: string) => `${graph.replace('Graph', 'FusedEntity')}:${sourceId}`;
const importTable = (text: string) => server.client.importGraph(new File([text], 'table.csv'));

async function fetchFusedEntity(id: string) {
  const { members, conflicts, ...rest } = await server.client.get(`{ fusedEntity(id: "${id}") { ${MEMBER_FIELDS} } }`);
  return { ...rest, members: members.nodes.map(({ sourceId }: any) => sourceId), conflicts: conflicts.nodes };
}

async function fetchProperty(id: string, name: string, rules?: object[]) {
  const query = `query ($rules: [FusionRuleInput!]) {
    fusedEntity(id: "${id}") { properties(names: ["${name}"], rules: $rules) { ${PROPERTY_FIELDS} } } }`;
  return (await server.client.get(query, { rules })).properties[0];
}

async function createAlignment(leftGraph: string, rightGraph: string, seeds: string[][] = [], manyToOne = false) {
  const mutation = `mutation ($seeds: [SeedInput!]) { createAlignment(leftGraphId: "${leftGraph}",
    rightGraphId: "${rightGraph}", seeds: $seeds, manyToOne: ${manyToOne}) ${selectResult('Alignment')} }`;
  return (await server.client.get(mutation, { seeds: seeds.map(([left, right]) => ({ left, right })) })).id;
}

/** Seeds link a to b and b to c. Nothing links a to c, though their graphs are aligned. */
async function createChain() {
  const a = await importTable('id,name,born\na,Ada Byron,1816\na2,Alan,1912\n');
  const b = await importTable('id,name,born\nb,ADA BYRON,1815\nb2,Alan,1912\n');
  const c = await importTable('id,name,born\nc,Ada Byron,1815\nc2,Alan,1912\n');
  return {
    a,
    b,
    c,
    ab: await createAlignment(a, b, [['a', 'b']]),
    bc: await createAlignment(b, c, [['b', 'c']]),
    ac: await createAlignment(a, c),
  };
}

describe('members', () => {
  test('three graphs fuse, and every member gives the same node', async () => {
    const { a, c } = await createChain();
    const id = getFusedId(a, 'a');
    expect(await fetchFusedEntity(getFusedId(c, 'c'))).toEqual({
      id,
      label: 'Ada Byron',
      members: ['a', 'b', 'c'],
      links: { totalCount: 2 },
      conflicts: [],
    });
    expect(await server.client.get(`{ node(id: "${getFusedId(c, 'c')}") { __typename id } }`)).toEqual({
      __typename: 'FusedEntity',
      id,
    });
    expect(await fetchFusedEntity(getFusedId(c, 'c2'))).toMatchObject({ id: getFusedId(c, 'c2'), members: ['c2'] });
    await expect(fetchFusedEntity(getFusedId(c, 'nobody'))).rejects.toThrow(/^NOT_FOUND/);
  });

  test.each([
    ['REJECTED', { verdict: 'DIFFERENT', left: 'a', right: 'c' }],
    ['NO_COUNTERPART', { verdict: 'NO_COUNTERPART', left: 'a' }],
  ])('a chain is split at %s, both halves report the conflict, and an undo rejoins them', async (kind, decision) => {
    const { a, c, ac } = await createChain();
    const [{ id }] = (await server.client.decideMany(ac, [decision])).decisions;
    const conflicts = [{ kind, link: { left: { sourceId: 'b' }, right: { sourceId: 'c' } }, decision: { id } }];
    expect(await fetchFusedEntity(getFusedId(a, 'a'))).toMatchObject({ members: ['a', 'b'], conflicts });
    expect(await fetchFusedEntity(getFusedId(c, 'c'))).toMatchObject({ members: ['c'], conflicts });
    await server.client.undo(id);
    expect(await fetchFusedEntity(getFusedId(c, 'c'))).toMatchObject({ members: ['a', 'b', 'c'], conflicts: [] });
  });

  test('old ids resolve after a merge and after a split', async () => {
    const { a, b, c, ab, bc } = await createChain();
    await server.client.decide('confirmPair', bc, 'b2', 'c2');
    const oldId = (await fetchFusedEntity(getFusedId(c, 'c2'))).id;
    expect(oldId).toBe(getFusedId(b, 'b2'));
    const merge = await server.client.decide('confirmPair', ab, 'a2', 'b2');
    expect(await fetchFusedEntity(oldId)).toMatchObject({ id: getFusedId(a, 'a2'), members: ['a2', 'b2', 'c2'] });
    await server.client.undo(merge.id);
    expect(await fetchFusedEntity(oldId)).toMatchObject({ id: oldId, members: ['b2', 'c2'] });
    expect(await fetchFusedEntity(getFusedId(a, 'a2'))).toMatchObject({ members: ['a2'] });
  });

  test("each mutation's result shows the fusion as that mutation left it", async () => {
    const { ab, bc } = await createChain();
    const confirm = (alignment: string, left: string, right: string) => `confirmPair(alignmentId: "${alignment}",
      left: "${left}", right: "${right}") { ... on Decision { left { fused { members { totalCount } } } } }`;
    const { data } = await server.client.send(
      `mutation { one: ${confirm(ab, 'a2', 'b2')} two: ${confirm(bc, 'b2', 'c2')} }`,
    );
    expect([data.one, data.two].map(({ left }) => left.fused.members.totalCount)).toEqual([2, 3]);
  });

  test('a component above the size limit is rejected', async () => {
    const ids = Array.from({ length: MAX_COMPONENT_SIZE }, (_, index) => `row${index}`);
    const [largeGraph, smallGraph] = [
      await importTable(`id,name\n${ids.join(',Ada\n')},Ada\n`),
      await importTable('id,name\nx,Ada\n'),
    ];
    const alignment = await createAlignment(
      largeGraph,
      smallGraph,
      ids.map((id) => [id, 'x']),
      true,
    );
    await expect(fetchFusedEntity(getFusedId(smallGraph, 'x'))).rejects.toThrow(
      /^BAD_INPUT: Links lead from "x" to over 10000 entities/,
    );
    await server.client.decide('rejectPair', alignment, 'row0', 'x');
    expect(await fetchFusedEntity(getFusedId(smallGraph, 'x'))).toMatchObject({
      id: getFusedId(largeGraph, 'row1'),
      links: { totalCount: MAX_COMPONENT_SIZE - 1 },
    });
  });
});

describe('rules', () => {
  const setRule = (rule: object) =>
    server.client.get(
      `mutation ($rule: FusionRuleInput!) { setFusionRule(rule: $rule) ${selectResult('FusionRule', 'strategy')} }`,
      { rule },
    );
  const clearRule = (name?: string) =>
    server.client.get(
      `mutation ($name: String) { clearFusionRule(property: $name) ${selectResult('ClearedFusionRule', 'rule { strategy }')} }`,
      { name },
    );
  const getValueTexts = ({ values, overruled }: any) =>
    [values, overruled].map((list) => list.map(({ text }: any) => text));

  test('a conflict follows the rule of its property, or else the default', async () => {
    const { a, c } = await createChain();
    const fetchBornValues = async (rules?: object[]) =>
      getValueTexts(await fetchProperty(getFusedId(c, 'c'), 'born', rules));
    onTestFinished(async () => void (await Promise.all([clearRule(), clearRule('born')])));
    expect(await fetchProperty(getFusedId(c, 'c'), 'born')).toMatchObject({
      conflict: true,
      rule: { strategy: 'KEEP_ALL' },
    });
    expect(await fetchBornValues()).toEqual([['1816', '1815'], []]);

    await setRule({ strategy: 'MAJORITY' });
    expect(await fetchBornValues()).toEqual([['1815'], ['1816']]);
    const prefer = { property: 'born', strategy: 'PREFER', graphIds: [a, c] };
    await Promise.all([setRule(prefer), setRule(prefer)]);
    expect(await fetchBornValues([{ property: 'born', strategy: 'KEEP_ALL' }])).toEqual([['1816', '1815'], []]);
    await restartServer(server);
    expect(await fetchBornValues()).toEqual([['1816'], ['1815']]);
    expect(await server.client.get('{ fusionRules { property strategy graphs { id } } }')).toEqual([
      { property: null, strategy: 'MAJORITY', graphs: [] },
      { property: 'born', strategy: 'PREFER', graphs: [{ id: a }, { id: c }] },
    ]);

    expect([await clearRule('born'), await clearRule('born')]).toEqual([
      { rule: { strategy: 'PREFER' } },
      { rule: null },
    ]);
    expect(await fetchBornValues()).toEqual([['1815'], ['1816']]);
  });

  test.each([
    [{ strategy: 'PREFER' }, /^BAD_INPUT: PREFER needs/],
    [{ strategy: 'MAJORITY', graphIds: ['Graph:1'] }, /^BAD_INPUT: Only PREFER/],
    [{ strategy: 'PREFER', graphIds: ['Graph:1', 'Graph:1'] }, /^BAD_INPUT: A graph is listed twice/],
    [{ strategy: 'PREFER', graphIds: ['Graph:999999'] }, /^NOT_FOUND/],
    [{ strategy: 'MAJORITY', property: '' }, /^BAD_INPUT: A property's name/],
  ])('%j is rejected', (rule, expectedError) => expect(setRule(rule)).rejects.toThrow(expectedError));

  test('reading and writing rules scans no label', async () => {
    const statements: Parameters<Query>[] = [];
    const recordStatements =
      (query: Query): Query =>
      (...args) => (statements.push(args), query(...args));
    const { database } = server;
    const [query, transaction] = [database.query, database.transaction.bind(database)];
    const spies = [
      vi.spyOn(database, 'query').mockImplementation(recordStatements(query)),
      vi.spyOn(database, 'transaction').mockImplementation((work) => transaction((run) => work(recordStatements(run)))),
    ];
    await setRule({ strategy: 'KEEP_ALL' });
    await server.client.get('{ fusionRules { strategy } }');
    await clearRule();
    const calls = statements.filter(([cypher]) => cypher.includes('KgfuseFusionRule'));
    for (const spy of spies) spy.mockRestore();
    expect(calls).toHaveLength(3);
    const { uri, username, password } = server.database.connection;
    const driver = neo4j.driver(uri, neo4j.auth.basic(username, password));
    onTestFinished(() => driver.close());
    for (const [cypher, parameters] of calls) {
      const plan = JSON.stringify((await driver.executeQuery(`EXPLAIN ${cypher}`, parameters)).summary.plan);
      expect(plan).toMatch(/IndexSeek/);
      expect(plan).not.toMatch(/LabelScan|AllNodesScan/);
    }
  });
});

test('after a run, properties follow its correspondences, and ids are stable across runs', async () => {
  const { left, right, alignment } = await uploadAlignment(server.client, buildPeopleGraphs());
  await server.client.runToCompletion(alignment);
  const ada = await fetchFusedEntity(getFusedId(right, 'r:p0'));
  expect(ada.members.toSorted()).toEqual(['l:p0', 'r:p0']);

  const formatSources = ({ values }: any) =>
    values.map(({ sources }: any) =>
      sources
        .map(
          (source: any) => `${source.entity.sourceId} ${source.property} ${source.literal?.value ?? source.direction}`,
        )
        .sort(),
    );
  const born = await fetchProperty(ada.id, 'r:date');
  expect(formatSources(born)).toEqual([['l:p0 l:born 1815-12-10', 'r:p0 r:date 10 Dec 1815']]);
  expect(formatSources(await fetchProperty(ada.id, 'l:bornIn'))).toEqual([
    ['l:p0 l:bornIn OUTGOING', 'r:p0 r:birthplaceOf INCOMING'],
  ]);

  await server.client.decide('confirmPair', alignment, 'l:p4', 'r:p4');
  expect(
    await fetchProperty(getFusedId(left, 'l:p4'), 'l:born', [
      { property: 'r:date', strategy: 'PREFER', graphIds: [right] },
    ]),
  ).toMatchObject({
    name: born.name,
    conflict: true,
    values: [{ text: '3 Jan 1960' }],
    overruled: [{ text: '1906-04-28' }],
  });

  const fetchNeighbours = async (page: string) =>
    (
      await server.client.get(
        `{ fusedEntity(id: "${ada.id}") { neighbours(${page}) { nodes { member { sourceId } entity { sourceId } } } } }`,
      )
    ).neighbours.nodes.map(({ member, entity }: any) => `${member.sourceId} ${entity.sourceId}`);
  const all = await fetchNeighbours('first: 10');
  expect(all.toSorted()).toEqual(['l:p0 l:London', 'l:p0 l:ns#Person', 'r:p0 r:London', 'r:p0 r:ns#Human']);
  expect(await fetchNeighbours('first: 2, after: "0"')).toEqual(all.slice(1, 3));
  expect(await fetchNeighbours('direction: INCOMING')).toEqual(['r:p0 r:London']);

  await server.client.runToCompletion(alignment);
  expect(await fetchFusedEntity(ada.id)).toEqual(ada);
});

test('a page of 1,000 fused entities takes at most 15 round trips, and a high-degree entity is capped', async () => {
  const indexes = [...Array(1000).keys()];
  const createGraph = (side: string) =>
    buildGraph(
      indexes.map((index): Triple => [`${side}:e0`, 'x:knows', `${side}:e${index}`]),
      indexes.map((index): Triple => [`${side}:e${index}`, 'x:name', `Name ${index}`]),
    );
  const { left } = await uploadAlignment(
    server.client,
    { left: createGraph('l'), right: createGraph('r') },
    indexes.map((index) => [`l:e${index}`, `r:e${index}`]),
  );
  const fetchPage = async (size: number, fields: string) =>
    (
      await server.client.get(
        `{ graph(id: "${left}") { entities(first: ${size}) { nodes { fused { id properties { ${fields} } } } } } }`,
      )
    ).entities.nodes;

  const spy = vi.spyOn(server.database, 'query');
  onTestFinished(() => spy.mockRestore());
  const nodes = await fetchPage(1000, 'name values { text sources { entity { id } } }');
  expect(nodes.filter(({ fused }: any) => fused.properties.at(-1).values[0].sources.length === 2)).toHaveLength(1000);
  expect(spy.mock.calls.length).toBeLessThanOrEqual(15);

  expect(await fetchPage(100, PROPERTY_FIELDS)).toHaveLength(100);
  await expect(fetchPage(1000, 'values { entity { fused { properties { name } } } }')).rejects.toThrow(/^TOO_COSTLY/);
  const knows = await fetchProperty(getFusedId(left, 'l:e0'), 'x:knows', [{ strategy: 'MAJORITY' }]);
  expect(knows).toMatchObject({ truncated: true, conflict: false, overruled: [] });
  expect(knows.values.flatMap(({ sources }: any) => sources)).toHaveLength(200);
});
