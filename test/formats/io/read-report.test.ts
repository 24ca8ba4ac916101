import { expect, test } from 'vitest';
import { listFileWarnings, listWarnings } from '../../../src/formats/io/read-report.js';
import { align, readGraph } from '../../../src/index.js';
import { createTempFile } from '../../support/files.js';
import { readFiles } from '../../support/reading.js';
import { buildSheet, buildWorkbook } from '../../support/xlsx.js';

test('readGraph and align emit a warning for each kind of dropped row', async () => {
  const file = createTempFile('a.csv', 'Staff\n\nid,name,pay\na,Mia,5\nid,name,pay\nb,Ned,7\nTotal,,12\n');
  const expected = [
    `${file}: skipped titles above the header (1): line 1: Staff`,
    `${file}: skipped repeated headers (1): line 5`,
    `${file}: skipped rows of totals (1): line 7: Total, 12`,
  ];
  const warnings: string[] = [];
  const onWarning = (warning: string) => void warnings.push(warning);
  const graph = await readGraph([file], { onWarning });
  await align({ left: file, right: graph, threads: 1, onWarning });
  expect(warnings).toEqual([...expected, ...expected]);
});

test.each([
  [':START_ID,:END_ID,:TYPE,since:int,role\na,b,KNOWS,2001,x\n', /relationships \(2\): line 1: since; line 1: role$/],
  [':START_ID,:END_ID,:TYPE,\na,b,KNOWS,2001\n', /relationships \(1\): line 1: column 4$/],
  ['head,relation,tail,since,role\na,knows,b,2001,x\n', /triples \(2\): line 1: since; line 1: role$/],
  ['head,relation,tail,\na,knows,b,\nb,knows,c,2001\n', /triples \(1\): line 3: column 4$/],
  ['Source,Target,Label,Kind\na,b,knows,work\n', /relationships \(1\): line 2: work$/],
])('the relationship properties of %j are reported', async (text, expected) => {
  expect(listWarnings((await readFiles({ 'a.csv': text })).report)).toEqual([expect.stringMatching(expected)]);
});

test('a JSON-LD key without an IRI is reported with its line', async () => {
  const text = '{"@context":{"name":"http://x.test/name"},\n"@id":"http://x.test/a","name":"Mia",\n"age":7}';
  expect(listWarnings((await readFiles({ 'a.jsonld': text })).report)).toEqual([expect.stringMatching(/line 3: age$/)]);
});

test.each(['#DIV/0!', '#N/A', '#NAME?', '#WERT!', 'Err:502', '########'])('%s is not a value', async (error) => {
  const rows = [
    ['id', 'tag', 'due'],
    ['a', '#YES!', error],
  ];
  const csv = rows.join('\n');
  const files = {
    'a.csv': csv,
    'nodes.csv': csv.replace('id', ':ID'),
    'a.xlsx': buildWorkbook({ sheets: { one: buildSheet(rows) } }),
    'a.jsonl': `\n${JSON.stringify({ id: 'a', tag: '#YES!', due: error })}`,
  };
  for (const [name, content] of Object.entries(files)) {
    const { statements, report } = await readFiles({ [name]: content });
    expect(statements).toEqual(['a tag "#YES!"']);
    expect(listWarnings(report)).toEqual([`${name}: skipped cells that hold an error (1): line 2: ${error} in due`]);
  }
});

test('an error value is not an entity of a triple list', async () => {
  const { statements, report } = await readFiles({ 'a.csv': 'head,relation,tail\na,knows,b\nb,knows,#N/A\n' });
  expect([statements, listWarnings(report)]).toEqual([
    ['a knows b'],
    [expect.stringContaining('line 3: b, knows, #N/A')],
  ]);
});

test('a warning lists 100 lines and counts the rest', async () => {
  const { report } = await readFiles({ 'a.csv': `id,name\na,Mia\n${'id,name\n'.repeat(130)}` });
  expect(listWarnings(report)).toEqual([expect.stringMatching(/\(130\): line 3; line 4; .*line 102; and 30 more$/)]);
});

test('a report that was stored without warnings derives them from its skipped data', () => {
  const skipped = [
    { reason: 'blank rows', count: 1, example: 'line 2' },
    { reason: 'repeated rows', count: 3, example: 'line 4' },
  ];
  expect(listFileWarnings({ name: 'a.csv', format: 'table', idColumn: null, skipped })).toEqual([
    'a.csv: skipped repeated rows (3): line 4; and 2 more',
  ]);
});

test('date serials in a date column are kept as written, with a warning', async () => {
  const { statements, report } = await readFiles({ 'a.csv': 'id,birth_date,zip\na,31048,10115\nb,27395,20095\n' });
  expect(statements).toContain('a birth_date "31048"');
  expect(listWarnings(report)).toEqual([expect.stringMatching(/day numbers.*line 2: 31048 in birth_date$/)]);
});

test.each([
  ['a.csv.zst', 'Decompress the file'],
  ['a.zip', 'Extract it'],
  ['a.xls', 'Save it as .xlsx or CSV'],
  ['a.parquet', 'Export it as CSV'],
])('the error for %s names the conversion', async (name, message) => {
  await expect(readFiles({ [name]: 'x' })).rejects.toThrow(message);
});

test('a row of totals in a neo4j-admin file is a node, with a warning', async () => {
  const { graph, report } = await readFiles({ 'a.csv': ':ID,name,due:int\na,Mia,5\nb,Ned,7\nTotal,,12\n' });
  expect(graph.entities).toContain('Total');
  expect(listWarnings(report)).toEqual([expect.stringMatching(/was kept as data, on line 4: Total, 12$/)]);
});
