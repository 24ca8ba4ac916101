import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { runCli } from '../support/command.js';
import { createTempDirectory, createTempFile } from '../support/files.js';
import { useServer } from '../support/server.js';

vi.stubEnv('KGFUSE_SOURCE_NEO4J_LABELS', 'TestStaff');
const server = useServer();
const NAMES = 'Ada Byron,Alan Turing,Grace Hopper,Kurt Gödel,Emmy Noether,John Backus'.split(',');
const formatTable = (prefix: string, names = NAMES) =>
  `id,name\n${names.map((name, row) => `${prefix}${row},${name}\n`).join('')}`;
const runClientCommand = (...args: string[]) => runCli(args, { KGFUSE_URL: server.client.url });
const countGraphs = async () => (await server.client.get('{ graphs { totalCount } }')).totalCount;

test('a dry run prints the import report, and needs no server', async () => {
  const file = createTempFile('people.csv', `Our staff\n\n${formatTable('l').replaceAll(',', ';')}`);
  const { stdout, code } = await runCli(['import', file, '--dry-run']);
  expect(code).toBe(0);
  expect(stdout).toContain('6 entities, 0 triples, 6 values');
  expect(stdout).toContain('Names are in name');
  expect(stdout).toMatch(/people\.csv: read as table, with ids from "id"\n +skipped/);
});

test('dropped rows are warnings with their lines in kgfuse import, in GraphQL and in kgfuse align', async () => {
  const file = createTempFile('pay.csv', 'id,name,pay\na,Mia,5\nb,Ned,7\nSubtotal,,12\nc,Una,1\n');
  const warning = 'pay.csv: skipped rows of totals (1): line 4: Subtotal, 12';
  const { stdout, stderr } = await runClientCommand('import', file, '--quiet');
  expect(stderr).toContain(`warning: ${warning}`);
  const [id] = stdout.split(' ');
  const { version } = await server.client.get(
    `{ graph(id: "${id}") { version { report { warnings files { warnings } } } } }`,
  );
  expect(version.report).toEqual({ warnings: [warning], files: [{ warnings: [warning] }] });
  await server.client.get(`mutation { deleteGraph(id: "${id}") { __typename } }`);
  expect((await runCli(['align', '--left', file, '--right', file, '--quiet'])).stderr).toContain(warning);
});

test('a full workflow: import and run, import decisions, preview a refresh, refresh and run, and delete', async () => {
  const left = createTempFile(`Zoë's "list" (1).csv`, Buffer.from(formatTable('l'), 'latin1'));
  const right = createTempFile('right.csv.gz', gzipSync(formatTable('r')));
  const first = await runClientCommand(
    'import',
    '--left',
    left,
    '--right',
    right,
    '--seeds',
    createTempFile('seeds.tsv', 'l0\tr0\n'),
    '--run',
    '--left-encoding',
    'windows-1252',
  );
  expect(first.stdout).toMatch(
    /Alignment:\d+ {2}Zoë's "list" \(1\)\.csv and right\.csv\.gz\n {2}1 seed\nRun:.*\n {2}6 links\n$/,
  );
  expect(first.stderr).toMatch(/█+ 100% done: right\.csv\.gz/);
  const [leftId, rightId, alignment] = first.stdout.match(/^(Graph|Alignment):\d+/gm) ?? [];

  const rejection = createTempFile('no.csv', 'left,right,verdict\nl2,r2,DIFFERENT\n');
  expect((await runClientCommand('import', '--decisions', rejection, '--alignment', alignment)).stdout).toContain(
    '1 decision added',
  );

  const shrunk = createTempFile('left.csv', formatTable('l', NAMES.slice(0, 4)));
  const refresh = ['import', shrunk, '--refresh', String(leftId), '--quiet'];
  expect((await runClientCommand(...refresh, '--dry-run')).stdout).toMatch(
    /2 entities removed: l[45], l[45]\n.*would need --force/s,
  );
  expect(await runClientCommand(...refresh)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('would lose 2 of its 6'),
  });
  const second = await runClientCommand(...refresh, '--force', '--run');
  expect(second.stdout).toMatch(/now at version 2.*\n {2}3 links: 0 new, 0 changed, 3 gone\n$/s);

  const before = await countGraphs();
  expect(await runClientCommand('delete', alignment, String(leftId), rightId)).toMatchObject({ code: 0 });
  expect(await countGraphs()).toBe(before - 2);
});

test('each side has its own parser options, and the first run takes property options and may be a draft', async () => {
  const sides = [
    ...['--left', createTempFile('a.csv', 'who,key\nAda Byron,l1\nAlan Turing,l2\n'), '--left-id-column', 'key'],
    ...['--right', createTempFile('b.dat', 'name,no\nAda Byron,r1\nAlan Turing,r2\n'), '--right-format', 'table'],
    ...['--id-column', 'no', '--name-properties', 'who', '--quiet'],
  ];
  expect((await runClientCommand('import', ...sides)).stderr).toContain('need --run and a new alignment');
  expect((await runClientCommand('import', ...sides.slice(1, 4))).stderr).toContain(
    '--left-id-column needs --left and --right',
  );
  const { stdout } = await runClientCommand('import', ...sides, '--draft');
  expect(stdout).toMatch(/ids from "key".*ids from "no".*a draft, which would add 2 links, remove 0 and keep 0\n/s);
  const [run] = /Run:\d+/.exec(stdout) ?? [];
  expect(await server.client.get(`{ run(id: "${run}") { hints { nameProperties types } } }`)).toEqual({
    hints: { nameProperties: ['who'], types: [] },
  });
});

test('if the second graph is truncated, the first is deleted', async () => {
  const before = await countGraphs();
  const right = createTempFile('right.csv.gz', gzipSync(formatTable('r')).subarray(0, 60));
  const { code, stderr } = await runClientCommand(
    'import',
    '--left',
    createTempFile('left.csv', formatTable('l')),
    '--right',
    right,
    '--quiet',
  );
  expect([code, await countGraphs()]).toEqual([1, before]);
  expect(stderr).toContain('right.csv.gz: invalid or truncated gzip file');
  expect((await runClientCommand('import', 'missing.csv', '--quiet')).stderr).toBe(
    'error: missing.csv: no such file or directory\n',
  );
});

test("a benchmark directory's training links become seeds, and its test links do not", async () => {
  const directory = createTempDirectory();
  const files = {
    ent_ids_1: '0\thttp://l.test/a\n1\thttp://l.test/b\n',
    ent_ids_2: '2\thttp://r.test/a\n3\thttp://r.test/b\n',
    triples_1: '0\t0\t1\n',
    triples_2: '2\t1\t3\n',
    sup_ent_ids: '0\t2\n',
    ref_ent_ids: '1\t3\n',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  expect((await runClientCommand('import', '--folder', directory, '--quiet')).stdout).toMatch(
    /2 entities, 1 triple.*\n {2}1 seed\n$/s,
  );
});

test('nodes in Neo4j are imported by their label, and a refresh reads them again', async () => {
  const { database } = server;
  await database.query(`CREATE (:TestStaff {id: 1, name: 'Ada'})-[:KNOWS]->(:TestStaff {id: 2, name: 'Alan'})`);
  try {
    const [id] = /Graph:\d+/.exec((await runClientCommand('import', '--labels', 'TestStaff', '--quiet')).stdout) ?? [
      '',
    ];
    await database.query(`CREATE (:TestStaff {id: 3, name: 'Grace'})`);
    expect((await runClientCommand('import', '--refresh', id, '--quiet')).stdout).toContain('1 entity added: 3');
    await database.query('MATCH (n:TestStaff) SET n.uri = 4 - n.id REMOVE n.id');
    expect((await runClientCommand('import', '--refresh', id, '--quiet')).stderr).toContain(
      'would now come from "uri"',
    );
  } finally {
    await database.query('MATCH (n:TestStaff) DETACH DELETE n');
  }
});

test('--source creates a resolving alignment, whose clusters equal those of kgfuse resolve', async () => {
  const [crm, billing] = [formatTable('l', [...NAMES, NAMES[0]]), formatTable('r')].map((table) =>
    createTempFile('people.csv', table),
  );
  const sourceArgs = ['--source', crm, '--source-name', 'crm', '--source', billing, '--duplicate-free'];
  const { stdout, code } = await runClientCommand('import', ...sourceArgs, '--run');
  expect(code).toBe(0);
  const [exported, resolved] = [0, 1].map(() => join(createTempDirectory(), 'crosswalk.csv'));
  await runClientCommand('export', String(/Alignment:\d+/.exec(stdout)), '--out', exported);
  const { stderr } = await runCli(['resolve', ...sourceArgs, '--previous', exported, '--out', resolved]);
  expect(stderr).toContain('Events since the previous crosswalk: none.');
});
