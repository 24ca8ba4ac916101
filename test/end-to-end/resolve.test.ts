import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { align, readClusters, resolve } from '../../src/index.js';
import { runCli } from '../support/command.js';
import { formatCsv } from '../support/customers.js';
import { createTempDirectory, createTempFile } from '../support/files.js';
import { buildRecordTable, generatePeople } from '../support/records.js';

const PEOPLE = generatePeople(40, 1);
/** The last row is a duplicate of the first. */
const ROWS = [...PEOPLE, PEOPLE[0]];
const formatTable = (rows = ROWS) => formatCsv(rows.map((row, index) => ({ id: String(index), ...row })));

test('each option applies to its source, and equal base names and ids stay distinct', async () => {
  const [first, second] = [0, 1].map(() => createTempFile('people.csv', formatTable()));
  const out = join(createTempDirectory(), 'crosswalk.parquet');
  const { code, stderr } = await runCli([
    'resolve',
    '--source',
    first,
    '--duplicate-free',
    '--source',
    second,
    '--out',
    out,
    '--quiet',
  ]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  const rows = await readClusters(out);
  expect(rows).toHaveLength(2 * ROWS.length);
  const [firstRows, secondRows] = [first, second].map((file) =>
    rows.filter(({ source }) => file.endsWith(`/${source}`)),
  );
  expect(new Set(firstRows.map(({ cluster }) => cluster)).size).toBe(ROWS.length);
  expect(secondRows[5].cluster).toBe(firstRows[5].cluster);
});

test('a reviewed question file splits a cluster, and the previous crosswalk is replaced in place', async () => {
  const directory = createTempDirectory();
  const [out, events, questions] = ['crosswalk.csv', 'events.tsv', 'questions.csv'].map((name) =>
    join(directory, name),
  );
  const args = ['resolve', '--source', createTempFile('people.csv', formatTable()), '--previous', out, '--out', out];
  expect((await runCli([...args, '--questions', questions])).stderr).toContain('does not exist yet');
  const before = await readClusters(out);
  expect(before[40].cluster).toBe(before[0].cluster);

  const [header] = readFileSync(questions, 'utf8').split('\n');
  const rows = [
    'people.csv,40,people.csv,0,DIFFERENT,a | b,a | b,conflict,0.9',
    'people.csv,1,people.csv,2,,c,d,conflict,0.9',
  ];
  writeFileSync(questions, [header, ...rows].join('\n'));
  expect(await runCli([...args, '--seeds', questions, '--events', events])).toMatchObject({ code: 0 });
  const after = await readClusters(out);
  expect(after.slice(0, 40)).toEqual(before.slice(0, 40));
  expect(readFileSync(events, 'utf8')).toBe(
    `event\tfrom\tto\tsource\tid\nsplit\t${before[0].cluster}\t${after[40].cluster}\tpeople.csv\t40\n`,
  );
});

test('a table without ids keeps its identical rows, and has one golden record for them', async () => {
  const resolution = await resolve({ sources: [createTempFile('people.csv', formatCsv(ROWS))] });
  expect([...resolution.listMemberships()].map(({ id }) => id)).toEqual(ROWS.map((_, row) => `row-${row + 1}`));
  const { id, members } = resolution.getCluster('row-1');
  expect(members.map((member) => member.id)).toEqual(['row-1', 'row-41']);
  expect([...resolution.listGoldenRecords()][0]).toEqual({ cluster: id, ...PEOPLE[0] });
  expect([...resolution.listPairs()][0]).toMatchObject({ role: 'inside' });
});

test('a renamed source keeps its ids, and a crosswalk of other records is an error', async () => {
  const graph = buildRecordTable('p', ROWS);
  const previous = [...(await resolve({ sources: [{ graph, name: 'old' }] })).listMemberships()];
  const warnings: string[] = [];
  const onWarning = (warning: string) => warnings.push(warning);
  expect((await resolve({ sources: [{ graph, name: 'new' }], previous, onWarning })).events).toEqual([]);
  expect(warnings).toEqual(['previous: its source old is taken to be new, which has most of its ids']);
  await expect(resolve({ sources: [buildRecordTable('q', ROWS)], previous, onWarning })).rejects.toThrow(
    'previous: no source has any of its records',
  );
});

test('invalid sources and labels are errors that name the cause', async () => {
  const [file, other] = ['a.csv', 'b.csv'].map((name) => createTempFile(name, formatTable()));
  await expect(resolve({ sources: [] })).rejects.toThrow('needs 1 to 64 sources');
  await expect(resolve({ sources: [file, file] })).rejects.toThrow('Two sources are named a.csv');
  await expect(resolve({ sources: [file], confirmed: [['1', 'x']] })).rejects.toThrow(
    'confirmed: There is no record "x"',
  );
  await expect(
    resolve({ sources: [file, other], seeds: createTempFile('seeds.csv', 'left,right\n1,2\n') }),
  ).rejects.toThrow('line 2: the id "1" needs a source');
  await expect(resolve({ sources: [createTempFile('c.csv', 'id,name\n1,Ada\n1,Alan\n')] })).rejects.toThrow(
    'lines 2 and 3 are different rows with the same id',
  );
});

test('the same file on both sides of an alignment points to resolve', async () => {
  const file = createTempFile('people.csv', formatTable());
  const warnings: string[] = [];
  await align({ left: file, right: [file], onWarning: (warning) => warnings.push(warning) });
  expect(warnings.join()).toContain('kgfuse resolve');
});

test('two files of one source that only serial numbers would join are rejected', async () => {
  const files = [
    createTempFile('a.csv', 'id,name,city\n1,Ada Byron,London\n2,Alan Turing,Leeds\n3,Kurt Gödel,Wien\n'),
    createTempFile('b.csv', 'id,customer,town\n1,Grace Hopper,Paris\n2,Emmy Noether,Bonn\n3,Ada Byron,London\n'),
  ];
  await expect(resolve({ sources: [files] })).rejects.toThrow('Give each file as a source of its own');
});
