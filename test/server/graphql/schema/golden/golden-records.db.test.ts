import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildGoldenTable } from '../../../../../src/domain/golden/golden-table.js';
import { readTableRows } from '../../../../../src/formats/flat-table.js';
import { readGraph } from '../../../../../src/index.js';
import { resolveGraphs } from '../../../../../src/linkage/resolve-graphs.js';
import { CUSTOMER_TABLES, type Rows } from '../../../../domain/golden/golden-fixture.js';
import { collect, selectResult } from '../../../../support/client.js';
import { runCli } from '../../../../support/command.js';
import { downloadExport, fetchExport } from '../../../../support/exports.js';
import { createTempDirectory } from '../../../../support/files.js';
import { useServer } from '../../../../support/server.js';

const server = useServer();
const graphIds: string[] = [];
const GOLDEN_RECORD = 'goldenRecord { column value entity { sourceId } choice { author createdAt } }';

function formatCsv(rows: Rows) {
  const columns = ['id', ...new Set(Object.values(rows).flatMap((cells) => Object.keys(cells)))];
  return stringify(
    Object.entries(rows).map(([id, cells]) => ({ id, ...cells })),
    { header: true, columns },
  );
}

async function downloadRows(alignment: string, file: string): Promise<any[]> {
  const text = await downloadExport(server.client, alignment, file);
  return text
    .trim()
    .split('\n')
    .map((line): unknown => JSON.parse(line));
}

const mutate = (field: string, type = 'Cluster', fields = 'id') =>
  server.client.get(`mutation { ${field} ${selectResult(type, fields)} }`);
const getEntityId = (graphIndex: number, id: string) => `${graphIds[graphIndex].replace('Graph', 'Entity')}:${id}`;

/** Returns the id of the entity's cluster, and the fields of its golden record by column. */
async function readCluster(alignment: string, entityId: string): Promise<any> {
  const { cluster } = await server.client.get(
    `{ node(id: "${entityId}") { ... on Entity { cluster(alignmentId: "${alignment}") { id ${GOLDEN_RECORD} } } } }`,
  );
  return { id: cluster.id, ...Object.fromEntries(cluster.goldenRecord.map((field: any) => [field.column, field])) };
}

beforeAll(async () => {
  for (const [name, rows] of Object.entries(CUSTOMER_TABLES))
    graphIds.push(await server.client.importGraph(new File([formatCsv(rows)], `${name}.csv`)));
});

describe('an alignment of three tables', () => {
  let alignment: string;
  beforeAll(async () => {
    alignment = await server.client.createResolvingAlignment(graphIds);
    await server.client.runToCompletion(alignment);
  });

  test("has the library's golden table and crosswalk", async () => {
    const directory = createTempDirectory();
    const crosswalk = await downloadRows(alignment, 'crosswalk.jsonl');
    const names = [...new Set<string>(crosswalk.map(({ source }) => source))];
    const sources = await Promise.all(
      Object.values(CUSTOMER_TABLES).map(async (rows, index) => {
        const file = join(directory, `${index}.csv`);
        writeFileSync(file, formatCsv(rows));
        return { name: names[index], graph: await readGraph([file]) };
      }),
    );
    const { links, columnMatches, clusters } = await resolveGraphs(sources);
    const { clusterIndexes, clusterCount, membershipProbability } = clusters;
    // The library and the server issue their own ids.
    const clusterIds = Array.from(
      { length: clusterCount },
      (_, index) => crosswalk[clusterIndexes.indexOf(index)].cluster,
    );
    expect(new Set(clusterIds).size).toBe(clusterCount);
    expect(crosswalk).toEqual(
      sources
        .flatMap(({ name, graph }) => graph.entities.map((id) => ({ source: name, id })))
        .map((record, index) => ({
          ...record,
          cluster: clusterIds[clusterIndexes[index]],
          probability: expect.closeTo(membershipProbability[index], 5),
        })),
    );

    await mutate(
      `setSurvivorship(alignmentId: "${alignment}",
        survivorship: { columns: [{ column: "tel", strategy: PREFERRED_SOURCE, sources: ["${names[1]}"] }] })`,
      'Alignment',
    );
    const survivorship = { columns: [{ column: 'tel', strategy: 'preferred-source', sources: [names[1]] }] } as const;
    const { columns, rows } = buildGoldenTable(
      { sources, links, columnMatches, clusterIndexes, clusterIds },
      { survivorship, withSources: true },
    );
    const golden = await downloadRows(alignment, 'golden.jsonl?sources=true');
    expect(Object.keys(golden[0])).toEqual(columns.map(({ name }) => name));
    expect(golden.map((row) => Object.values(row)).sort()).toEqual([...rows].sort());
    expect(golden).toContainEqual(expect.objectContaining({ name: 'Robert Stone', phone: '3127902382' }));
  });

  test('kgfuse export writes its golden records as Parquet', async () => {
    const file = join(createTempDirectory(), 'customers.golden.parquet');
    await runCli(['export', alignment, '--server', server.client.url, '--out', file, '--golden-sources']);
    const rows = await downloadRows(alignment, 'golden.jsonl?sources=true');
    expect((await collect(readTableRows(file))).map(({ cells }) => Object.values(cells))).toEqual(
      rows.map((row) => Object.values(row).map((cell) => cell ?? '')),
    );
  });

  test('rejects unknown names and misplaced parameters', async () => {
    const setRule = (rule: string) =>
      mutate(`setSurvivorship(alignmentId: "${alignment}", survivorship: { columns: [${rule}] })`, 'Alignment');
    await expect(setRule('{ column: "fax", strategy: MOST_COMPLETE }')).rejects.toThrow('names the column "fax"');
    await expect(setRule('{ strategy: MOST_COMPLETE }')).rejects.toThrow('survivorship.columns[0].column is missing');
    const { id } = await readCluster(alignment, getEntityId(2, 'fay.1'));
    const choose = (args: string) => mutate(`chooseGoldenValue(clusterId: "${id}", ${args})`);
    await expect(choose('column: "name"')).rejects.toThrow('exactly one of entityId and value');
    await expect(choose('column: "fax", value: "1"')).rejects.toThrow('names the column "fax"');
    await expect(choose(`column: "name", entityId: "${getEntityId(0, 'bob.1')}"`)).rejects.toThrow('not a member');
    await expect(choose(`column: "dob", entityId: "${getEntityId(2, 'fay.1')}"`)).rejects.toThrow('has no value');
    expect((await fetchExport(server.client, alignment, 'crosswalk.csv?sources=true')).status).toBe(400);
  });
});

test("a curator's choices follow a cluster through a merge, a run and a split, until they are cleared", async () => {
  const { client } = server;
  const alignment = await client.createResolvingAlignment([graphIds[0]]);
  const [first, second, third] = ['ann.1', 'ann.2', 'dan.1'].map((id) => getEntityId(0, id));
  const clusterIds = await Promise.all([first, second, third].map(async (id) => (await readCluster(alignment, id)).id));
  const choose = (args: string) => mutate(`chooseGoldenValue(clusterId: "${clusterIds[0]}", ${args})`);
  await choose(`column: "address", entityId: "${first}"`);
  await mutate(`mergeClusters(clusterIds: ${JSON.stringify(clusterIds)})`, 'ClusterEdit', '__typename');
  await choose('column: "email", value: "=typed"');
  await client.runToCompletion(alignment);
  expect(await readCluster(alignment, third)).toMatchObject({
    name: { value: 'Anna Lee', choice: null },
    address: { entity: { sourceId: 'ann.1' }, choice: { author: expect.any(String), createdAt: expect.any(String) } },
    email: { value: '=typed', entity: null },
  });
  expect(await downloadExport(client, alignment, 'golden.csv?sources=true')).toContain(",'=typed,curator,,");

  await mutate(
    `removeClusterMember(clusterId: "${clusterIds[0]}", entityId: "${first}", overrule: true)`,
    'ClusterEdit',
    '__typename',
  );
  expect(await readCluster(alignment, first)).toMatchObject({
    address: { choice: { author: expect.any(String) } },
    email: { choice: null },
  });
  const { id, ...fields } = await readCluster(alignment, second);
  expect(fields).toMatchObject({ address: { choice: null }, email: { value: '=typed' } });
  await mutate(`clearGoldenValue(clusterId: "${id}", column: "email")`);
  expect((await readCluster(alignment, second)).email).toMatchObject({ value: 'alee@work.example', choice: null });
});

test('a two-graph alignment has a row for each cluster, in which an edge gives a cluster id', async () => {
  const { client } = server;
  const texts = [
    '<l:ada> <x:name> "Ada Lovelace" .\n<l:ada> <x:bornIn> <l:london> .\n<l:london> <x:name> "London" .\n',
    '<r:ada> <x:name> "ADA LOVELACE" .\n<r:ada> <x:died> "1852" .\n',
  ];
  const graphs: string[] = [];
  for (const text of texts) graphs.push(await client.importGraph(new File([text], 'people.nt')));
  const alignment = await client.createAlignment(graphs[0], graphs[1], new File(['l:ada\tr:ada\n'], 'seeds.tsv'));
  const crosswalk = await downloadRows(alignment, 'crosswalk.jsonl');
  const clusters = Object.fromEntries(crosswalk.map(({ id, cluster }) => [id, cluster]));
  expect(new Set(crosswalk.map(({ source }) => source)).size).toBe(2);
  expect(new Set(await downloadRows(alignment, 'golden.jsonl'))).toEqual(
    new Set([
      { cluster: clusters['r:ada'], 'x:name': 'Ada Lovelace', 'x:bornIn': clusters['l:london'], 'x:died': '1852' },
      { cluster: clusters['l:london'], 'x:name': 'London', 'x:bornIn': null, 'x:died': null },
    ]),
  );
});
