import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listWarnings } from '../../../src/formats/io/read-report.js';
import { readFiles } from '../../support/reading.js';

const RECORDS = [
  { id: 'k7', name: 'Mia Holt', orders: [{ item: 'lamp' }] },
  { id: 'k2', name: 'Ned Frost' },
];
const EXPECTED_STATEMENTS = ['k2 name "Ned Frost"', 'k7 name "Mia Holt"', 'k7 orders.item "lamp"'];

test.each([
  { customers: RECORDS },
  { ok: true, body: { customers: RECORDS, errors: [], tags: ['a'] }, page: { next: null } },
  { jsonrpc: '2.0', id: 1, result: RECORDS },
  { id: 'batch-7', customers: RECORDS },
])('the one array of records in %j is read, compact or indented', async (document) => {
  for (const indent of [0, 2])
    expect((await readFiles({ 'a.json': JSON.stringify(document, null, indent) })).statements).toEqual(
      EXPECTED_STATEMENTS,
    );
});

test('the pages of a paginated response are unwrapped, in an array or on lines', async () => {
  const pages = [...RECORDS.map((record) => [record]), []].map((results, page) => ({ page, next: null, results }));
  const lines = pages.map((page) => JSON.stringify(page)).join('\n');
  expect((await readFiles({ 'a.json': JSON.stringify(pages) })).statements).toEqual(EXPECTED_STATEMENTS);
  const { statements, report } = await readFiles({ 'a.jsonl': lines });
  expect(statements).toEqual(EXPECTED_STATEMENTS);
  expect(listWarnings(report)).toEqual([expect.stringMatching(/outside the array of records \(3\): line 1: page/)]);
});

test.each([{ order: 'A7' }, { total: 30, status: 'paid' }])('a row with %j and items is a record', async (fields) => {
  const rows = [{ ...fields, items: [{ item: 'lamp' }, { item: 'desk' }] }];
  expect((await readFiles({ 'a.json': JSON.stringify(rows) })).graph.entities).toHaveLength(1);
});

test('any nesting of objects around an array gives the graph of that array', async () => {
  const keys = fc.array(fc.stringMatching(/^[a-z]{4,8}$/), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(keys, fc.nat(4), async (path, indent) => {
      const document = path.reduce<unknown>((inner, key) => ({ n: 2, [key]: inner }), RECORDS);
      expect((await readFiles({ 'a.json': JSON.stringify(document, null, indent) })).statements).toEqual(
        EXPECTED_STATEMENTS,
      );
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a compact document may be longer than the limit for one line', async () => {
  const data = Array.from({ length: 50 }, (_, id) => ({ id, text: 'x'.repeat(100_000) }));
  expect((await readFiles({ 'a.json': JSON.stringify({ data }) })).graph.entities).toHaveLength(50);
});

test('the properties around the array are reported with their lines', async () => {
  const { report } = await readFiles({
    'a.json': JSON.stringify({ ok: true, page: { n: 1 }, data: RECORDS }, null, 1),
  });
  expect(listWarnings(report)).toEqual([
    'a.json: skipped properties outside the array of records (2): line 2: ok; line 4: page.n',
  ]);
});

test('several arrays are listed in the error, and the sheet option selects one', async () => {
  const files = { 'a.json': JSON.stringify({ data: { customers: RECORDS, shops: [{ id: 's1' }] } }) };
  await expect(readFiles(files)).rejects.toThrow(/sheet option.*"data\.customers" \(2\), "data\.shops" \(1\)/);
  expect((await readFiles(files, { sheet: 'data.customers' })).statements).toEqual(EXPECTED_STATEMENTS);
});

test.each(['a.json', 'a.jsonl'])('a single record with a nested array stays one entity in %s', async (name) => {
  expect((await readFiles({ [name]: JSON.stringify(RECORDS[0]) })).statements).toEqual(EXPECTED_STATEMENTS.slice(1));
});

test.each([
  ['{"ok":true,"data":{"k7":{"name":"Mia"},"k2":{"name":"Ned"}}}', /contains an entire table, but no array of objects/],
  ['{"total":2,"rows":[["k7","Mia"],["k2","Ned"]]}', /contains an entire table, but no array of objects/],
  ['{"data":[\n{"id":1},\n7]}', /line 3: a row must be an object/],
  ['{"id":1,"due":NaN}', /line 1: .*no NaN or Infinity. Replace it with null/],
  ['{"id":1}\n{"id":2,"due":-Infinity}', /line 2: .*no NaN or Infinity/],
  ['{"data":[{"id":1},]}', /line 1: .*no comma before a closing bracket/],
  ['```json\n[]\n```', /line 1: .*no Markdown code fence/],
  ['// customers\n{"id":1}', /line 1: JSON allows no comments/],
])('%j is rejected with its cause', async (text, message) => {
  await expect(readFiles({ 'a.json': text })).rejects.toThrow(message);
});

test('a line of JSON Lines with a name and no id is one entity', async () => {
  const { statements } = await readFiles({ 'a.jsonl': '{"name":"Mia","items":[{"sku":"k7"}]}\n' });
  expect(statements).toEqual(['Mia items.sku "k7"', 'Mia name "Mia"']);
});

test('an envelope around an empty array is not an entity', async () => {
  await expect(readFiles({ 'a.json': '{"status":"ok","data":{"people":[]}}' })).rejects.toThrow('the graph is empty');
});
