import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { Parser } from 'n3';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { EXPORT_FILES } from '../../../src/services/exports/export-files.js';
import { openExport } from '../../../src/services/exports/open-export.js';
import { RequestLoaders } from '../../../src/services/requests/request-loaders.js';
import { GraphReader } from '../../../src/storage/cache/graph-reader.js';
import { collect, parseNumericId, selectResult } from '../../support/client.js';
import { runCli } from '../../support/command.js';
import { credentials, TOKENS } from '../../support/credentials.js';
import { downloadExport, fetchExport, getExportUrl, readZip } from '../../support/exports.js';
import { createTempDirectory } from '../../support/files.js';
import { toNTriples } from '../../support/graphs.js';
import { spyOnErrorLog } from '../../support/log.js';
import { buildPeopleGraphs } from '../../support/people.js';
import { openListener, useServer } from '../../support/server.js';

const server = useServer();
const NAME = `Zoë's "rows"\r\n../${Date.now()}`;
let tables: { left: string; right: string; alignment: string };
let people: typeof tables;

/** The oldest graph supplies the ids of fused entities, so the import order matters. */
async function importSequentially(files: File[]) {
  const graphs: string[] = [];
  for (const file of files) graphs.push(await server.client.importGraph(file));
  return graphs;
}

beforeAll(async () => {
  const { client } = server;
  const texts = [
    'id,name,a:b,tag\n1,Ada,"x;""y""\nz",\n=2+2,Bo,,\n3,Cy,,\n4,Di,,t\n',
    'id,name\n1,Bo\n2,"Ada; B."\n3,Ed\n',
  ];
  const [left, right] = await importSequentially(texts.map((text) => new File([text], 'table.csv')));
  const { id: alignment } = await client.get(
    `mutation ($name: String) { createAlignment(leftGraphId: "${left}", rightGraphId: "${right}", name: $name,
      seeds: [{ left: "1", right: "2" }]) ${selectResult('Alignment')} }`,
    { name: NAME },
  );
  await client.decideMany(alignment, [
    { verdict: 'SAME', left: '=2+2', right: '1' },
    { verdict: 'DIFFERENT', left: '3', right: '3' },
    { verdict: 'NO_COUNTERPART', left: '4' },
  ]);
  tables = { left, right, alignment };
  const seeded = ['p0', 'p1', 'p2', 'p3', 'p4', 'London', 'New%20York', 'Erlangen', 'Brno'];
  const graphs = await importSequentially(
    Object.values(buildPeopleGraphs()).map((graph) => new File([toNTriples(graph)], 'people.nt')),
  );
  const seedFile = new File(
    seeded.map((name) => `l:${name},r:${name}\n`),
    'seeds.csv',
  );
  people = {
    left: graphs[0],
    right: graphs[1],
    alignment: await client.createAlignment(graphs[0], graphs[1], seedFile),
  };
  await client.runToCompletion(people.alignment);
});

/** Calls `beforeRead` before each call of the graph reader's `method`, until the test finishes. */
function interceptReads(method: 'getEntity' | 'getEntities', beforeRead: () => Promise<void>) {
  const read: any = GraphReader.prototype[method];
  const spy = vi.spyOn(GraphReader.prototype, method).mockImplementation(async function (
    this: unknown,
    ...args: unknown[]
  ) {
    await beforeRead();
    return read.apply(this, args);
  });
  onTestFinished(() => spy.mockRestore());
}

describe('links', () => {
  test('include the author, escape formulas, and include rejections only on request', async () => {
    const fetchRows = async (file: string) =>
      parse<any>(await downloadExport(server.client, tables.alignment, file), { columns: true });
    const links = [
      { left: '1', right: '2', match: 'true', verdict: 'SAME', author: 'seeds' },
      { left: "'=2+2", right: '1', probability: '1', verdict: 'SAME', author: 'local' },
    ];
    expect(await fetchRows('links.csv')).toMatchObject(links);
    expect(await fetchRows('links.csv?rejections=true')).toMatchObject([
      ...links,
      { left: '3', right: '3', match: 'false', verdict: 'DIFFERENT' },
      { left: '4', right: '', match: 'false', verdict: 'NO_COUNTERPART' },
    ]);
  });

  test('as CSV have the cells of a table without ids, on every page, and still serve as seeds', async () => {
    const { client } = server;
    const people = Array.from({ length: 1200 }, (_, index) => `person ${index + 1}`);
    const texts = [
      `land,name,verdict\nUK,"Byron, Ada","=1;\n2"\n${people.map((name) => `FR,${name}x,\n`).join('')}DE,Emmy,\n`,
      `id,name\n0,Ada Byron\n${people.map((name, index) => `${index + 1},${name}\n`).join('')}`,
    ];
    const [left, right] = await importSequentially(texts.map((text) => new File([text], 'table.csv')));
    const seeds = Array.from({ length: 1201 }, (_, index) => `row-${index + 1},${index}\n`);
    const alignment = await client.createAlignment(left, right, new File(seeds, 'seeds.csv'));
    await client.decideMany(alignment, [{ verdict: 'NO_COUNTERPART', left: 'row-1202' }]);
    const text = await downloadExport(client, alignment, 'links.csv?rejections=true');
    const getCells = (csv: string) =>
      parse<any>(csv, { columns: true })
        .map((row) => [row.left, row.right, row['left.land'], row['left.name'], row['left.verdict']].join('|'))
        .sort();
    expect(text).toMatch(/^left,.*,createdAt,left.land,left.name,left.verdict\n/);
    expect(getCells(text)).toEqual(
      [
        "row-1|0|UK|Byron, Ada|'=1;\n2",
        ...people.map((name, index) => `row-${index + 2}|${index + 1}|FR|${name}x|`),
        'row-1202||DE|Emmy|',
      ].sort(),
    );
    expect(await downloadExport(client, alignment, 'links.tsv')).toMatch(/^left\t.*\tcreatedAt\n/);
    const reimported = await client.createAlignment(left, right, new File([text], 'links.csv'));
    expect(getCells(await downloadExport(client, reimported, 'links.csv?rejections=true'))).toEqual(getCells(text));
  });

  test.each(EXPORT_FILES.filter(({ hasLinks }) => hasLinks))(
    'seed a new alignment from $name, gzipped',
    async ({ name }) => {
      const response = await fetchExport(server.client, tables.alignment, `${name}.gz?rejections=true`);
      const file = new File([await response.arrayBuffer()], `${name}.gz`);
      const reimported = await server.client.createAlignment(tables.left, tables.right, file);
      const fetchVerdicts = async (alignment: string) =>
        parse<any>(await downloadExport(server.client, alignment, 'links.csv?rejections=true'), { columns: true })
          .map(({ left, right, verdict }) => `${left} ${right} ${verdict}`)
          .filter((row) => !(/nt|rdf/.test(name) && row.endsWith('NO_COUNTERPART')))
          .sort();
      expect(await fetchVerdicts(reimported)).toContain('1 2 SAME');
      expect(await fetchVerdicts(reimported)).toEqual(await fetchVerdicts(tables.alignment));
    },
  );

  test.each(['links.jsonl', 'decisions.jsonl', 'fused.nq', 'golden.csv', 'crosswalk.tsv'])(
    '%s is a snapshot of the state when the export was opened',
    async (name) => {
      const { client, database, sharedLoaders, graphs, clusterRegistries } = server;
      const readContext = new RequestLoaders(sharedLoaders, graphs);
      const exportContext = {
        alignment: await readContext.getAlignment(parseNumericId(people.alignment)),
        database,
        clusterRegistries,
        readContext,
        withRejections: false,
      };
      const before = await downloadExport(client, people.alignment, name);
      const opened = await openExport(EXPORT_FILES.find((file) => file.name === name) ?? expect.fail(), exportContext);
      const { id } = await client.decide('rejectPair', people.alignment, 'l:p1', 'r:p1');
      expect((await collect(opened)).join('')).toBe(before);
      expect(await downloadExport(client, people.alignment, name)).not.toBe(before);
      await client.undo(id);
    },
  );
});

describe('the fused graph', () => {
  const fetchQuads = async (alignment: string, query = '') =>
    new Parser({ format: 'N-Quads' })
      .parse(await downloadExport(server.client, alignment, `fused.nq${query}`))
      .map(({ subject, predicate, object, graph }) => [subject, predicate, object, graph].map(({ value }) => value));

  test("as RDF equals the API's result under the fusion rules, with each source", async () => {
    const { client } = server;
    await client.get(
      `mutation { setFusionRule(rule: { property: "l:born", strategy: PREFER, graphIds: ["${people.right}"] }) { __typename } }`,
    );
    onTestFinished(() => client.get('mutation { clearFusionRule(property: "l:born") { __typename } }'));
    const memberFields = 'members(first: 3) { nodes { sourceId } }';
    const expected = new Set<string>();
    for (const graph of [people.left, people.right]) {
      const { entities } =
        await client.get(`{ graph(id: "${graph}") { entities(first: 12) { nodes { fused { ${memberFields}
        properties { name values { entity { fused { ${memberFields} } } sources { literal { value } entity { graph { id } } } } } } } } } }`);
      for (const { fused } of entities.nodes) {
        const [subject, ...others] = fused.members.nodes.map(({ sourceId }: any) => sourceId);
        for (const other of others)
          expected.add(
            `${subject} http://www.w3.org/2002/07/owl#sameAs ${other} urn:kgfuse:fusion:${parseNumericId(people.alignment)}`,
          );
        for (const { name, values } of fused.properties)
          for (const { entity, sources } of values)
            for (const [id, text] of sources.map((source: any) => [source.entity.graph.id, source.literal?.value])) {
              const source = `urn:kgfuse:source:${id === people.left ? 'left' : 'right'}-${parseNumericId(id)}`;
              expected.add(`${subject} ${name} ${text ?? entity.fused.members.nodes[0].sourceId} ${source}`);
            }
      }
    }
    const quads = await fetchQuads(people.alignment);
    const namedGraphQuads = quads.filter((quad) => quad[3] !== '').map((quad) => quad.join(' '));
    expect(namedGraphQuads.toSorted()).toEqual([...expected].sort());
    expect(namedGraphQuads.filter((quad) => quad.startsWith('l:p4 l:born '))).toEqual([
      expect.stringContaining('3 Jan 1960'),
    ]);
    expect(quads.filter(([, predicate]) => predicate.endsWith('prov#wasDerivedFrom'))).toHaveLength(2);
  });

  test('has all neighbours of a high-degree entity, and the graphs of included alignments', async () => {
    const { client } = server;
    const spokes = Array.from({ length: 600 }, (_, index) => `<x:hub> <x:has> <x:${index}> .\n`);
    const files = [
      new File(spokes, 'a.nt'),
      new File(
        ['<y:hub> <x:has> <y:0> .\n<y:0> <http://a.test/in> <y:1> .\n<y:1> <http://b.test/in> <y:hub> .'],
        'b.nt',
      ),
      new File(['<z:0> <x:n> "a\\nb"@en .'], 'c.nt'),
    ];
    const [a, b, c] = await importSequentially(files);
    const alignment = await client.createAlignment(a, b, new File(['x:hub,y:hub\nx:0,y:0'], 's.csv'));
    const included = await client.createAlignment(b, c, new File(['y:0,z:0'], 's.csv'));
    const quads = await fetchQuads(alignment, `?include=${included}`);
    expect(quads.filter(([subject, predicate]) => subject === 'x:hub' && predicate === 'x:has')).toHaveLength(601);
    expect(quads).toContainEqual(['x:0', 'x:n', 'a\nb', `urn:kgfuse:source:graph-${parseNumericId(c)}`]);
    const zipped = await readZip(await (await fetchExport(client, alignment, 'fused.neo4j.zip')).arrayBuffer());
    expect(zipped['relationships.csv'].match(/(?<=,")in\w*/g)?.sort()).toEqual(['in', 'in_2']);
  });

  test("is neo4j-admin's CSV, with an array delimiter that no item contains", async () => {
    const fetchArchive = async (alignment: string) =>
      readZip(await (await fetchExport(server.client, alignment, 'fused.neo4j.zip')).arrayBuffer());
    const parseRows = (text: string) => parse<any>(text, { columns: true });
    const files = await fetchArchive(tables.alignment);
    const [left, right] = [tables.left, tables.right].map(parseNumericId);
    expect(files['import.args']).toContain('--array-delimiter=U+007C');
    expect(parseRows(files['nodes.csv'])).toHaveLength(5);
    expect(parseRows(files['nodes.csv'])).toContainEqual(
      expect.objectContaining({
        'id:ID': `FusedEntity:${left}:1`,
        ':LABEL': 'FusedEntity',
        'members:string[]': `Entity:${left}:1|Entity:${right}:2`,
        'name:string[]': 'Ada|Ada; B.',
        'a_b:string': 'x;"y"\nz',
      }),
    );

    const graph = await fetchArchive(people.alignment);
    const ids = parseRows(graph['nodes.csv']).map((node) => node['id:ID']);
    const relationships = parseRows(graph['relationships.csv']);
    expect(ids).toEqual(expect.arrayContaining(relationships.flatMap((row) => [row[':START_ID'], row[':END_ID']])));
    const asRdf = (await fetchQuads(people.alignment)).filter(([, predicate]) =>
      /bornIn|birthplace|^.:ns#type/.test(predicate),
    );
    expect(asRdf).not.toEqual([]);
    expect(relationships.flatMap((row) => row['graphs:string[]'].split(';'))).toHaveLength(asRdf.length);
  });
});

describe('over HTTP', () => {
  test('each path that GraphQL lists serves a download with a sanitized file name', async () => {
    const { exports } = await server.client.get(
      `{ alignment(id: "${tables.alignment}") { exports { name path mediaType } } }`,
    );
    expect(exports).toHaveLength(EXPORT_FILES.length);
    for (const { name, path, mediaType } of exports) {
      const response = await fetch(new URL(path, server.client.url));
      expect(response.headers.get('content-type')).toBe(mediaType);
      expect(response.headers.get('content-disposition')).toBe(
        `attachment; filename="Zoe-s-rows-${NAME.slice(-13)}.${name}"`,
      );
      expect((await response.arrayBuffer()).byteLength).toBeGreaterThan(0);
    }
  });

  test('an invalid request gets an error that names the cause', async () => {
    const fetchStatusAndBody = async (file: string, alignment = tables.alignment, method = 'GET') => {
      const response = await fetchExport(server.client, alignment, file, { method });
      return `${response.status} ${await response.text()}`;
    };
    expect(await fetchStatusAndBody('links.xls')).toMatch(/^404 .*links\.tsv/);
    expect(await fetchStatusAndBody('links.tsv', 'Alignment:999999')).toMatch(/^404 There is no Alignment/);
    expect(await fetchStatusAndBody('links.tsv', '%')).toMatch(/^404 .*not a valid Alignment id/);
    expect(await fetchStatusAndBody('links.tsv?rejection=true')).toMatch(/^400 The only parameter/);
    expect(await fetchStatusAndBody('links.tsv?rejections=no')).toMatch(/^400 .*true or false/);
    expect(await fetchStatusAndBody('fused.nq?rejections=true')).toMatch(/^400 Only an export of links/);
    expect(await fetchStatusAndBody('links.tsv', undefined, 'POST')).toMatch(/^405/);
    expect(await fetchStatusAndBody('links.tsv', encodeURIComponent(tables.alignment), 'HEAD')).toBe('200 ');
  });

  test('tokens, origins and the rate limit apply as for GraphQL', async () => {
    const origin = 'https://app.test';
    const createClient = await openListener(server, {
      credentials,
      allowedOrigins: [origin],
      limits: { operations: 2, operationSeconds: 600 },
    });
    const get = (token?: string, init?: RequestInit) =>
      fetchExport(createClient(token), tables.alignment, 'links.tsv', init);
    expect((await get()).headers.get('www-authenticate')).toBe('Bearer');
    expect((await get('wrong')).status).toBe(401);
    expect((await get(TOKENS.reader, { headers: { origin: 'https://elsewhere.test' } })).status).toBe(403);
    const preflight = await get(undefined, { method: 'OPTIONS', headers: { origin } });
    expect(preflight.headers.get('access-control-allow-headers')).toBe('authorization');
    const { status, headers } = await get(TOKENS.reader, { headers: { origin } });
    expect([status, headers.get('access-control-allow-origin')]).toEqual([200, origin]);
    await createClient(TOKENS.reader).get('{ viewer { name } }');
    expect((await get(TOKENS.reader)).status).toBe(429);
  });

  test('concurrent exports per client are limited, and an idle export is aborted', async () => {
    const client = (await openListener(server, { limits: { exportsPerClient: 1, exportIdleSeconds: 0.3 } }))();
    let resume = () => {};
    const paused = new Promise<void>((resolve) => (resume = resolve));
    interceptReads('getEntity', () => paused);
    const first = await fetchExport(client, tables.alignment, 'links.tsv');
    const reading = expect(first.text()).rejects.toThrow('terminated');
    expect((await fetchExport(client, tables.alignment, 'links.tsv')).status).toBe(429);
    await reading;
    resume();
    await vi.waitFor(() => downloadExport(client, tables.alignment, 'links.tsv'));
  });

  test('a pipelined export is not counted while it waits, even after its connection closes', async () => {
    const client = (await openListener(server, { limits: { exportsPerClient: 2, operations: 10_000 } }))();
    const fetchStatus = async () =>
      (await fetchExport(client, tables.alignment, 'links.tsv', { method: 'HEAD' })).status;
    const { port, hostname, host, pathname } = getExportUrl(client, tables.alignment, 'links.tsv');
    let resume = () => {};
    let paused = new Promise<void>((resolve) => (resume = resolve));
    interceptReads('getEntity', () => paused);
    const socket = connect(Number(port), hostname);
    socket.write(`GET ${pathname} HTTP/1.1\r\nHost: ${host}\r\n\r\n`.repeat(2));
    await new Promise((resolve) => socket.once('data', resolve));
    expect(await fetchStatus()).toBe(200);
    socket.destroy();
    await vi.waitFor(async () => expect(await fetchStatus()).toBe(200), 10_000);
    resume();

    paused = new Promise<void>((resolve) => (resume = resolve));
    const pendingResponse = await fetchExport(client, tables.alignment, 'links.tsv');
    await vi.waitFor(async () => expect(await fetchStatus()).toBe(200), 10_000);
    resume();
    await pendingResponse.text();
  });

  test.each(['fused.nq', 'fused.nq.gz', 'fused.neo4j.zip'])('%s is aborted if a read fails midway', async (file) => {
    const log = spyOnErrorLog();
    let readCount = 0;
    interceptReads('getEntities', async () => {
      if (++readCount === (file.endsWith('zip') ? 5 : 2)) throw new Error('Disk read failed');
    });
    await expect(downloadExport(server.client, people.alignment, file)).rejects.toThrow(/terminated|fetch failed/);
    expect(log.mock.calls[0][0]).toMatchObject({ err: { message: 'Disk read failed' } });
  });
});

describe('kgfuse export', () => {
  test('selects the format by the extension of --out, and reads the server and token from the environment', async () => {
    const { url } = (await openListener(server, { credentials }))();
    const [env, outputDirectory] = [{ KGFUSE_URL: url, KGFUSE_TOKEN: TOKENS.reader }, createTempDirectory()];
    const run = (...args: string[]) => runCli(['export', ...args], env);
    const [plain, anonymous] = await Promise.all([
      run(tables.alignment, '--rejections'),
      runCli(['export'], { ...env, KGFUSE_TOKEN: '' }),
      run(NAME, '--out', join(outputDirectory, 'old.decisions.jsonl.gz')),
    ]);
    expect(plain.stdout).toBe(await downloadExport(server.client, tables.alignment, 'links.tsv?rejections=true'));
    expect(anonymous).toMatchObject({ code: 1, stderr: expect.stringContaining('KGFUSE_TOKEN') });
    expect(String(gunzipSync(readFileSync(join(outputDirectory, 'old.decisions.jsonl.gz'))))).toBe(
      await downloadExport(server.client, tables.alignment, 'decisions.jsonl'),
    );
  });

  test('keeps the existing file if the export is aborted', async () => {
    spyOnErrorLog();
    interceptReads('getEntity', () => Promise.reject(new Error('Disk read failed')));
    const outputDirectory = createTempDirectory();
    writeFileSync(join(outputDirectory, 'links.tsv'), 'old');
    const args = [
      'export',
      tables.alignment,
      '--server',
      server.client.url,
      '--out',
      join(outputDirectory, 'links.tsv'),
    ];
    expect(await runCli(args)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^error: .*(download failed|connection reset)/),
    });
    expect(readdirSync(outputDirectory).map((name) => readFileSync(join(outputDirectory, name), 'utf8'))).toEqual([
      'old',
    ]);
  });
});
