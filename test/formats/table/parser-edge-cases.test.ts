import { describe, expect, test } from 'vitest';
import { listWarnings } from '../../../src/formats/io/read-report.js';
import { foldText } from '../../../src/graph/text/fold.js';
import { preprocessGraphs } from '../../../src/linkage/preprocessing/preprocess-graphs.js';
import { resolveOptions } from '../../../src/linkage/task/options/linkage-options.js';
import { buildTable } from '../../support/graphs.js';
import { readFiles } from '../../support/reading.js';

const readStatements = async (text: string, name = 'a.csv') => (await readFiles({ [name]: text })).statements;
/** The attributes of a table that are evidence against a graph which shares none of its values. */
async function listEvidenceAttributes(text: string) {
  const { graph } = await readFiles({ 'a.csv': text });
  return [
    ...preprocessGraphs(graph, buildTable({ other: { name: 'Zoe' } }), resolveOptions({})).left.attributes,
  ].sort();
}

describe('serial row numbers', () => {
  test.each([
    ',person_id,name\n0,1001,Ada\n2,1003,N/A\n3,1004,\n',
    'name,row_id\nWei,1001\nWei,1002\n',
    'name,x\nWei,P7\nWei,P9\nAda,P8\n',
    'pk,name\n10000001,Wei\n10000950,Wei\n',
    'order,name\n2024-001,Wei\n2024-017,Wei\n',
    'n,name\n1.0,Wei\n2.0,Wei\n',
    'id,name,x\na,Wei,501\nb,Wei,502\nb,Wei,502\nc,Ada,503\n',
    'pk:ID,name,row_id\n10000001,Wei,71\n10000002,Wei,72\n',
  ])('are not evidence in %j', async (text) => {
    expect(await listEvidenceAttributes(text)).toEqual(['name']);
  });

  test('are kept as values', async () => {
    const { statements, skipped } = await readFiles({ 'a.csv': ',id,name,x\n0,a,Ada,51\n1,b,Alan,52\n2,c,Bob,53\n' });
    expect(statements.slice(0, 3)).toEqual(['a column 1 "0"', 'a name "Ada"', 'a x "51"']);
    expect(skipped).toEqual([]);
  });

  test.each([
    ['orcid_id', '0000-0002-1825-0097', '0000-0001-5109-3700', '0000-0002-1694-233X'],
    ['substance number', '64-17-5', '67-56-1', '50-00-0'],
    ['book number', '9780262033848', '9780131103627', '9781593279509'],
    ['wikidata', 'Q42', 'Q7251', 'Q7259'],
    ['season', '1990', '1991', '1992'],
    ['title', 'Apollo 11', 'Apollo 12', 'Apollo 13'],
    ['rating', '4.1', '4.2', '4.3'],
  ])('are not detected in %s', async (header, ...values) => {
    const rows = values.map((value) => `${value},Wei\n`).join('');
    expect(await listEvidenceAttributes(`${header},name\n${rows}`)).toContain(header);
    expect(await listEvidenceAttributes(`${header}:ID,name\n${rows}`)).toContain(header);
  });

  test('that alone join two files give a warning', async () => {
    const { report } = await readFiles({ 'a.csv': 'id,name\n1,Ada\n', 'b.csv': 'id,company\n1,IBM\n' });
    expect(listWarnings(report)).toEqual([expect.stringMatching(/b\.csv: .*only a serial number joins.*the id "1"/)]);
  });
});

test.each([
  ['a.csv', 'name,city\nByron, Ada,London\nTuring, Alan,Wilmslow\n', /a\.csv: line 2 has 3 cells/],
  ['a.csv', 'name\nByron, Ada\nTuring, Alan\n', /line 2 has 2 cells/],
  ['a.tsv', '"name"\t"city"\n"1"\t"Ada"\t"London"\n"2"\t"Alan"\t"Wilmslow"\n', /line 2 has 3 cells/],
  ['a.csv', 'id,name\n1,"Ada\n2,Alan\n3,"Grace"\n4,Bob\n', /a quote on line 2 joins 3 rows/],
  ['a.tsv', 'id\tname\tsize\n1\t"Ada\t5\n2\tAlan\t6"\n', /a quote on line 2 joins 2 rows/],
  ['a.csv', '1,Ada Byron\n2,Alan Turing\n3,Grace Hopper\n', /no header: "1" on line 1/],
  ['a.csv', 'Ada,1815\nAlan,1912\n', /no header: "1815"/],
  ['a.json', '{"id":{"0":1,"1":2},"name":{"0":"Ada","1":"Alan"}}', /one object that contains an entire table/],
  ['a.csv', 'a:ID,b:ID,name\n1,23,Ada\n12,3,\n', /line 3: .* both concatenate to "123"/],
  ['a.rdf', '<html xmlns="http://www.w3.org/1999/xhtml"><body><p>Gone</p></body></html>', /a web page/],
])('%s with %j is rejected', async (name, text, message) => {
  await expect(readStatements(text, name)).rejects.toThrow(message);
});

test('years may head columns, and a title may have two cells', async () => {
  expect(await listEvidenceAttributes('land,2019,2020\nPeru,3100,3300\n')).toEqual(['2019', '2020', 'land']);
  expect(await listEvidenceAttributes('People, May 2024\nname,city,job\nAda,London,poet\n')).toEqual([
    'city',
    'job',
    'name',
  ]);
});

test('quotes before trailing spaces are removed, and those within the text are kept', async () => {
  expect(await readStatements('id,name,x\n1,"Turing, A" ,\n2,"Al" Y,\n3,"""a\nb""",\n')).toEqual([
    '1 name "Turing, A"',
    '2 name ""Al" Y"',
    '3 name ""a\nb""',
  ]);
});

test("Gephi's edges are triples", async () => {
  const text = 'Source,Target,Type,Id,Label,Weight\na,b,Directed,0,knew,1\nb,c,Undirected,1,,1\n';
  expect(await readStatements(text)).toEqual(['a knew b', 'b linked to c', 'c linked to b']);
});

test('a list of triples may contain literals, and reports the columns that it skips', async () => {
  const text = 'subject\trelation\tobject\ttitle\na\tname\t"Alan"@en\tx\n';
  const { graph, report } = await readFiles({ 'a.tsv': text });
  expect(graph.literals).toEqual([[{ attribute: 'name', value: 'Alan', language: 'en', datatype: '' }]]);
  expect(listWarnings(report)).toEqual([expect.stringContaining('columns beside the triples (1): line 1: title')]);
});

test('IRIs are the ids of a table, without their brackets', async () => {
  expect(await readStatements('id,uri,name\n7,<http://x.test/a>,Wien\n')).toEqual([
    'http://x.test/a id "7"',
    'http://x.test/a name "Wien"',
  ]);
});

test("SQL's null is a placeholder, and the letter N is not", () => {
  expect([foldText('\\N'), foldText('N')]).toEqual(['', 'n']);
});
