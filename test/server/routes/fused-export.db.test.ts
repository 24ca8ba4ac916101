import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_COMPONENT_SIZE } from '../../../src/domain/fusion/graph-component.js';
import { EXPORT_FILES } from '../../../src/services/exports/export-files.js';
import { GraphReader } from '../../../src/storage/cache/graph-reader.js';
import { selectResult } from '../../support/client.js';
import { runCli } from '../../support/command.js';
import { downloadExport, fetchExport, getExportUrl, readZip } from '../../support/exports.js';
import { createTempDirectory } from '../../support/files.js';
import { startMockServer } from '../../support/http.js';
import { spyOnErrorLog } from '../../support/log.js';
import { useServer } from '../../support/server.js';

const server = useServer();

const importTable = (text: string, name = 'table.csv') => server.client.importGraph(new File([text], name));

async function createAlignment(left: string, right: string, seeds: string[][], manyToOne = false) {
  const name = `${left} with ${right} at ${Date.now()}`;
  const mutation = `mutation ($seeds: [SeedInput!]) { createAlignment(leftGraphId: "${left}", rightGraphId: "${right}",
    name: "${name}", seeds: $seeds, manyToOne: ${manyToOne}) ${selectResult('Alignment')} }`;
  const { id } = await server.client.get(mutation, { seeds: seeds.map(([left, right]) => ({ left, right })) });
  return { id: id as string, name };
}

async function fetchArchive(alignmentId: string, query = '') {
  return readZip(await (await fetchExport(server.client, alignmentId, `fused.neo4j.zip${query}`)).arrayBuffer());
}

const countLinks = (quads: string) => quads.split('owl#sameAs').length - 1;

let graphs: Record<'payroll' | 'shop' | 'crm', string>;
let alignment: { id: string; name: string };

beforeAll(async () => {
  // The third graph is the oldest, so it would supply the ids and property names.
  graphs = {
    payroll: await importTable('id,name,city,salary\np1,Ada,Leeds,confidential\np2,Bo,Hull,secret\n', 'payroll.csv'),
    shop: await importTable('id,name,city,phone\ns1,Ada,York,555-0101\ns2,Bo,,\ns3,Cy,,\n'),
    crm: await importTable('id,name,city\nc1,Ada,Leeds\nc2,Bo,\nc3,Di,\n'),
  };
  alignment = await createAlignment(graphs.shop, graphs.crm, [['s1', 'c1']]);
});

test('a fused export is unchanged by other alignments, and includes them only by id or name', async () => {
  const { client } = server;
  await client.get('mutation { setFusionRule(rule: { strategy: MAJORITY }) { __typename } }');
  onTestFinished(() => client.get('mutation { clearFusionRule { __typename } }'));
  const [quads, archive] = [await downloadExport(client, alignment.id, 'fused.nq'), await fetchArchive(alignment.id)];
  const third = await createAlignment(graphs.payroll, graphs.crm, [['p1', 'c1']]);
  const parallel = await createAlignment(graphs.shop, graphs.crm, [['s2', 'c2']]);
  await client.decide('rejectPair', parallel.id, 's1', 'c1');

  expect(await downloadExport(client, alignment.id, 'fused.nq')).toBe(quads);
  expect(await fetchArchive(alignment.id)).toEqual(archive);
  expect(countLinks(quads)).toBe(1);
  expect(quads).toContain('"York"');

  const { exports, connectedAlignments } = await client.get(`{ alignment(id: "${alignment.id}") {
    exports(include: ["${third.id}"]) { name path } connectedAlignments { nodes { id } } } }`);
  expect(connectedAlignments.nodes).toEqual([{ id: third.id }, { id: parallel.id }]);
  const paths = Object.fromEntries(exports.map(({ name, path }: any) => [name, path]));
  expect(paths['links.tsv']).not.toContain('include');
  const extended = await (await fetch(new URL(paths['fused.nq'], client.url))).text();
  expect(countLinks(extended)).toBe(2);
  expect(extended).toContain('"secret"');
  expect(extended).not.toContain('"York"');
  expect((await fetchArchive(alignment.id, `?include=${third.id}`))['nodes.csv']).toContain('secret');

  const outputPath = join(createTempDirectory(), 'fused.nq');
  await runCli(['export', alignment.id, '--server', client.url, '--out', outputPath, '--include', third.name]);
  expect(readFileSync(outputPath, 'utf8')).toBe(extended);
});

test.each([
  ['fused.nq?include=Alignment:999999', /There is no Alignment/],
  ['fused.nq?include=all', /"all" is not a valid Alignment id/],
  ['links.tsv?include=Alignment:1', /Only an export of the fused graph/],
])('%s is rejected', (file, expectedError) =>
  expect(downloadExport(server.client, alignment.id, file)).rejects.toThrow(expectedError),
);

test('the CSV files of the archive are rectangular, and import.args names them with a directory', async () => {
  const archive = await fetchArchive(alignment.id);
  const rows = parse(archive['nodes.csv'], { relax_column_count: true });
  expect(rows.map((row) => row.length)).toEqual([6, 6, 6, 6, 6, 6]);
  expect(archive['import.args']).toMatch(/^--nodes=\.\/nodes\.csv\n--relationships=\.\/relationships\.csv\n/);
});

test("a component above the API's size limit is exported completely", async () => {
  const ids = Array.from({ length: MAX_COMPONENT_SIZE + 1 }, (_, index) => `row${index}`);
  const left = await importTable(`id,name\n${ids.map((id) => `${id},Ada ${id} ${'x'.repeat(500)}\n`).join('')}`);
  const right = await importTable('id,name\nx,Ada\ny,Bo\n');
  const seeds = ids.map((id) => [id, 'x']);
  const { id } = await createAlignment(left, right, seeds, true);
  expect(countLinks(await downloadExport(server.client, id, 'fused.nq'))).toBe(ids.length);
  const archive = await fetchArchive(id);
  const readBufferBytes = Number(/--read-buffer-size=(\d+)/.exec(archive['import.args'])?.[1]);
  expect(readBufferBytes).toBeGreaterThan(archive['nodes.csv'].length);
  const rows = parse(archive['nodes.csv'], { from: 2 });
  expect(rows.map(([, , members]) => members.split(';').length)).toEqual([ids.length + 1, 1]);
});

describe('over HTTP/1.0', () => {
  async function requestExport(file: string) {
    const { port, hostname, host, pathname } = getExportUrl(server.client, alignment.id, file);
    const socket = connect(Number(port), hostname);
    socket.write(`GET ${pathname} HTTP/1.0\r\nHost: ${host}\r\n\r\n`);
    const bytes = await buffer(socket);
    const bodyOffset = bytes.indexOf('\r\n\r\n') + 4;
    return { head: String(bytes.subarray(0, bodyOffset)), body: bytes.subarray(bodyOffset) };
  }

  test.each(EXPORT_FILES)('$name has a Content-Length, by which truncation is detected', async ({ name }) => {
    const [plain, gzipped] = [await requestExport(name), await requestExport(`${name}.gz`)];
    for (const { head, body } of [plain, gzipped]) expect(head).toContain(`content-length: ${body.length}\r\n`);
    const decode = async (bytes: Uint8Array) =>
      name.endsWith('.zip') ? readZip(Uint8Array.from(bytes).buffer) : Buffer.from(bytes).toString();
    const streamed = await (await fetchExport(server.client, alignment.id, name)).arrayBuffer();
    const expected = await decode(new Uint8Array(streamed));
    expect([await decode(plain.body), await decode(gunzipSync(gzipped.body))]).toEqual([expected, expected]);
  });

  test.each(['links.csv', 'links.nt.gz', 'fused.nq', 'fused.neo4j.zip'])(
    'a failure while %s is generated gives status 500',
    async (file) => {
      spyOnErrorLog();
      const spy = vi.spyOn(GraphReader.prototype, 'getEntity').mockRejectedValue(new Error('Read failed'));
      onTestFinished(() => spy.mockRestore());
      expect((await requestExport(file)).head).toMatch(/^HTTP\/1\.1 500/);
    },
  );
});

test('kgfuse export writes no file if the body is shorter than its Content-Length', async () => {
  const page = { nodes: [{ id: 'Alignment:1', name: 'only' }], pageInfo: { hasNextPage: false } };
  const { url, asked } = await startMockServer(() =>
    asked.at(-1) === '/graphql'
      ? [200, JSON.stringify({ data: { alignments: page } })]
      : [200, 'left\tright\n', { 'content-length': 1000, connection: 'close' }],
  );
  const outputDirectory = createTempDirectory();
  const { code, stderr } = await runCli(['export', '--server', url, '--out', join(outputDirectory, 'links.tsv')]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('was not written')]);
  expect(readdirSync(outputDirectory)).toEqual([]);
});
