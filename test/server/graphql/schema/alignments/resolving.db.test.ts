import { beforeAll, describe, expect, test } from 'vitest';
import { resolve } from '../../../../../src/index.js';
import { collect, parseNumericId, selectResult } from '../../../../support/client.js';
import { type Customer, formatCsv } from '../../../../support/customers.js';
import { downloadExport, importDecisions } from '../../../../support/exports.js';
import { createTempFile } from '../../../../support/files.js';
import { countOwnedNodes, countPcg } from '../../../../support/projections.js';
import { addNoise, generatePeople } from '../../../../support/records.js';
import { simulateInterruptedRun, useServer } from '../../../../support/server.js';

const server = useServer();
const people = generatePeople(60, 1);

/** The id of each row is its index, so that all tables have the same ids. */
const createTable = (rows: readonly Customer[]) => formatCsv(rows.map((row, index) => ({ id: `r${index}`, ...row })));
const sortClusters = (clusters: string[][]) => clusters.map((members) => members.sort().join(' ')).sort();
const ENTITY = '{ sourceId graph { name } }';
const formatEntity = ({ graph, sourceId }: any) => `${graph.name}/${sourceId}`;

async function importTables(tables: Record<string, string>) {
  const graphIds: string[] = [];
  const mutation = `mutation ($file: File!, $name: String) { importGraph(files: [$file], name: $name) ${selectResult('Graph')} }`;
  for (const [name, text] of Object.entries(tables))
    graphIds.push((await server.client.get(mutation, { name, file: new File([text], `${name}.csv`) })).id);
  return graphIds;
}

const queryAlignment = (id: string, selection: string) =>
  server.client.get(`{ alignment(id: "${id}") { ${selection} } }`);

async function fetchClusters(id: string) {
  const { clusters } = await queryAlignment(
    id,
    `clusters(first: 200) { nodes { members(first: 10) { nodes { entity ${ENTITY} } } } }`,
  );
  return sortClusters(
    clusters.nodes.map(({ members }: any) => members.nodes.map(({ entity }: any) => formatEntity(entity))),
  );
}

async function resolveLocally(tables: Record<string, string>, duplicateFreeName?: string, rules = {}) {
  const sources = Object.entries(tables).map(([name, text]) => ({
    name,
    files: [createTempFile(`${name}.csv`, text)],
    isDuplicateFree: name === duplicateFreeName,
  }));
  const clusters = [...(await resolve({ sources, rules })).listClusters()];
  return sortClusters(clusters.map(({ members }) => members.map(({ source, id }) => `${source}/${id}`)));
}

describe('one graph', () => {
  const rows = [...people, ...addNoise(people.slice(0, 20), 2), ...people.slice(0, 5)];
  const tables = { people: createTable(rows) };
  let [graph, alignment, run] = ['', '', ''];
  beforeAll(async () => {
    [graph] = await importTables(tables);
    alignment = await server.client.createResolvingAlignment([graph]);
    run = await server.client.runToCompletion(alignment);
  });

  test("has the library's clusters", async () => {
    const clusters = await fetchClusters(alignment);
    expect(clusters).toContain('people/r0 people/r60 people/r80');
    expect(clusters).toEqual(await resolveLocally(tables));
  });

  test('invalid graphs and two-graph options are refused', async () => {
    const { client } = server;
    await expect(client.createAlignment(graph, graph)).rejects.toThrow(`pass graphIds: ["${graph}"]`);
    await expect(client.createResolvingAlignment([graph, graph])).rejects.toThrow(`has ${graph} twice`);
    await expect(client.createResolvingAlignment([])).rejects.toThrow('1 to 64 graphs, not 0');
    await expect(client.createResolvingAlignment([graph], { duplicateFreeGraphIds: [graph] })).rejects.toThrow(
      'nothing to resolve',
    );
    await expect(
      client.createResolvingAlignment([graph], { rules: { neverMatchIfDifferent: ['bron'] } }),
    ).rejects.toThrow('which no source has');
    await expect(client.startRun(alignment, { method: 'EPEA' })).rejects.toThrow('Only soft-pcg');
    await expect(client.startRun(alignment, { options: { cardinality: 'ONE_TO_ONE' } })).rejects.toThrow(
      'no cardinality',
    );
    await expect(client.decideMany(alignment, [{ verdict: 'NO_COUNTERPART', left: 'r0' }])).rejects.toThrow(
      'two-graph alignment',
    );
    await expect(client.decide('confirmPair', alignment, 'r0', 'r0')).rejects.toThrow('A pair needs two');
  });

  test('a pair is unordered, and a directed verdict keeps its meaning', async () => {
    const { client } = server;
    const pairs = await queryAlignment(
      alignment,
      'a: pair(left: "r0", right: "r80") { id } b: pair(left: "r80", right: "r0") { id }',
    );
    expect(pairs.a.id).toBe(pairs.b.id);
    const { id } = await client.decide('markNarrowMatch', alignment, 'r30', 'r31');
    expect(await client.decideMany(alignment, [{ verdict: 'BROAD', left: 'r31', right: 'r30' }])).toEqual({
      batch: null,
      decisions: [{ id }],
    });
    await client.undo(id);
  });

  test('a diff and an explanation follow the order of their arguments', async () => {
    for (const [left, right] of [
      [1, 81],
      [81, 1],
      [40, 41],
      [41, 40],
    ]) {
      const args = `(left: "r${left}", right: "r${right}")`;
      const { diff, explanation } = await queryAlignment(
        alignment,
        `diff${args} { name agreed { agreement } contradicted { left { literal { value } } } }
         explanation${args} { outcome { match } values { left { attribute value } } }`,
      );
      const isSame = left % 80 === right % 80;
      expect(explanation.outcome.match).toBe(isSame);
      expect(explanation.values).toContainEqual({ left: { attribute: 'last_name', value: rows[left].last_name } });
      expect(diff.find(({ name }: any) => name === 'last_name').contradicted).toEqual(
        isSame ? [] : [{ left: { literal: { value: rows[left].last_name } } }],
      );
    }
  });

  test('after a refresh the run is warm, takes over the PCG and obeys a rejection', async () => {
    const { client, database } = server;
    await client.decide('rejectPair', alignment, 'r82', 'r2');
    const refreshed = createTable([...rows, people[50]]).replace(/^r80,.*\n/m, '');
    await client.refreshGraph(graph, new File([refreshed], 'people.csv'));
    expect(await fetchClusters(alignment)).toContain('people/r0 people/r60');

    const warmRun = await client.runToCompletion(alignment);
    const { warm, pairCount, linkChanges } = await client.get(
      `{ run(id: "${warmRun}") { warm pairCount linkChanges(kind: CHANGED) { totalCount } } }`,
    );
    expect([warm, linkChanges.totalCount]).toEqual([true, 0]);
    expect([await countPcg(database, run), await countPcg(database, warmRun)]).toMatchObject([
      { pairs: 0 },
      { pairs: pairCount },
    ]);
    const clusters = await fetchClusters(alignment);
    expect(clusters).toContain('people/r50 people/r85');
    expect(clusters.find((cluster) => cluster.includes('r82'))?.split(' ')).not.toContain('people/r2');
  });
});

describe('three graphs', () => {
  const renameColumns = ({ first_name, last_name, born, street, city }: Customer) => ({
    given: first_name,
    surname: last_name,
    born,
    address: street,
    town: city,
  });
  const tables = {
    crm: createTable([...people.slice(0, 40), people[39]]),
    shop: createTable([...addNoise(people, 3), ...people.slice(0, 10)]),
    mail: createTable(people.toReversed().map(renameColumns)),
  };
  const rules = { neverMatchIfDifferent: ['born'] };
  let [graphIds, alignment, run] = [[] as string[], '', ''];
  beforeAll(async () => {
    graphIds = await importTables(tables);
    alignment = await server.client.createResolvingAlignment(graphIds, { duplicateFreeGraphIds: [graphIds[0]], rules });
    run = await server.client.runToCompletion(alignment);
  });

  test("have the library's clusters, also after the run is interrupted and repeated", async () => {
    await simulateInterruptedRun(server, run, { status: 'STORING_PAIRS' });
    expect((await collect(server.client.subscribeToProgress(run, null))).at(-1).status).toBe('SUCCEEDED');
    const clusters = await fetchClusters(alignment);
    expect(clusters).toContain('crm/r0 mail/r59 shop/r0 shop/r60');
    expect(clusters.filter((cluster) => /crm.*crm/.test(cluster))).toEqual([]);
    expect(clusters).toEqual(await resolveLocally(tables, 'crm', rules));
  });

  test('the streams of the run add up to its links, and announce its clusters', async () => {
    const { client } = server;
    const pair = `{ left ${ENTITY} right ${ENTITY} }`;
    const formatPair = ({ left, right }: any) => `${formatEntity(left)} ${formatEntity(right)}`;
    const streamed = new Set<string>();
    for await (const event of client.subscribe(
      `subscription { pairsAligned(runId: "${run}") { aligned ${pair} withdrawn ${pair} } }`,
    )) {
      for (const withdrawn of event.withdrawn) streamed.delete(formatPair(withdrawn));
      for (const aligned of event.aligned) streamed.add(formatPair(aligned));
    }
    const { pairs } = await queryAlignment(alignment, `pairs(linked: true, first: 1000) { nodes ${pair} }`);
    expect([...streamed].sort()).toEqual(pairs.nodes.map(formatPair).sort());

    const events = await collect(
      client.subscribe(`subscription { clustersMerged(runId: "${run}") { clusters { members ${ENTITY} } } }`),
    );
    const merged = events.flatMap(({ clusters }) => clusters.map(({ members }: any) => members.map(formatEntity)));
    expect(sortClusters(merged)).toContain('crm/r0 mail/r59 shop/r0 shop/r60');
  });

  test("fusion, counterparts, coverage and the PCG's nodes find each entity's graph", async () => {
    const { graphs, metrics } = await queryAlignment(
      alignment,
      `metrics { coverage(graphId: "${graphIds[2]}") }
       graphs { name entity(sourceId: "r0") { counterparts { nodes { entity ${ENTITY} } } fused { members { nodes ${ENTITY} } properties { names } } } }`,
    );
    const { counterparts, fused } = graphs[0].entity;
    expect(graphs.map(({ name }: any) => name)).toEqual(['crm', 'shop', 'mail']);
    expect(metrics.coverage).toBeGreaterThan(0.9);
    expect(fused.members.nodes.map(formatEntity)).toEqual(['crm/r0', 'shop/r0', 'shop/r60', 'mail/r59']);
    expect(fused.properties).toContainEqual({ names: ['last_name', 'surname'] });
    expect(counterparts.nodes.map(({ entity }: any) => formatEntity(entity))).toContain('mail/r59');
    const rows = await server.database.query<{ id: string }>(
      `MATCH (:KgfuseEntity {lookup: $lookup})--(:KgfusePair {match: true})--(e:KgfuseEntity {graph: toInteger($graph)}) RETURN e.id AS id`,
      { lookup: `${parseNumericId(graphIds[0])}:r0`, graph: parseNumericId(graphIds[2]) },
    );
    expect(rows).toEqual([{ id: 'r59' }]);
  });

  test('decisions name the graph of an ambiguous id, and survive an export and an import', async () => {
    const { client } = server;
    const [crm, shop, mail] = graphIds;
    await expect(client.decide('rejectPair', alignment, 'r0', 'r60')).rejects.toThrow('Select one with leftGraphId');
    await client.decideMany(alignment, [
      { verdict: 'DIFFERENT', left: 'r0', leftGraphId: crm, right: 'r60' },
      { verdict: 'SAME', left: 'r1', leftGraphId: mail, right: 'r1', rightGraphId: shop },
    ]);
    const history = await downloadExport(client, alignment, 'decisions.jsonl');
    const listDecisions = async (id: string) =>
      (await queryAlignment(id, `decisions { nodes { verdict left ${ENTITY} right ${ENTITY} } }`)).decisions.nodes
        .map(({ verdict, left, right }: any) => [verdict, ...[left, right].map(formatEntity).sort()].join(' '))
        .sort();
    const expected = ['DIFFERENT crm/r0 shop/r60', 'SAME mail/r1 shop/r1'];
    const seedFile = new File([history], 'decisions.jsonl');
    expect(await listDecisions(await client.createResolvingAlignment([mail, shop, crm], { seedFile }))).toEqual(
      expected,
    );

    const copy = await client.createResolvingAlignment(graphIds);
    await importDecisions(
      client,
      copy,
      new File([await downloadExport(client, alignment, 'links.csv?rejections=true')], 'links.csv'),
    );
    expect(await listDecisions(copy)).toEqual(expected);
    await expect(importDecisions(client, copy, new File(['left,right\nr2,r3\n'], 'a.csv'))).rejects.toThrow(
      'a.csv: line 2: crm and shop and mail each have an entity "r2"',
    );
    expect(await downloadExport(client, alignment, 'links.nt')).toContain(
      `<urn:kgfuse:graph-${parseNumericId(mail)}:r1>`,
    );
  });

  test('a graph cannot be deleted before the alignment, whose deletion removes its data', async () => {
    const { client, database } = server;
    await expect(client.delete(graphIds[2])).rejects.toThrow(`is in ${alignment}`);
    await client.delete(alignment);
    expect(await countOwnedNodes(database, alignment, run)).toBe(0);
  });
});
