import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { Parser } from 'n3';
import { expect, onTestFinished, test } from 'vitest';
import { parseNumericId } from '../../../../support/client.js';
import { downloadExport, fetchExport, readZip } from '../../../../support/exports.js';
import { useServer } from '../../../../support/server.js';

const server = useServer();

/** Imports two tables, the left one first, and links each `l<n>` with `r<n>` by a seed. */
async function alignTables(leftCsv: string, rightCsv: string, linkCount: number) {
  const { client } = server;
  const left = await client.importGraph(new File([leftCsv], 'left.csv'));
  const right = await client.importGraph(new File([rightCsv], 'right.csv'));
  const seeds = Array.from({ length: linkCount }, (_, index) => `l${index},r${index}\n`);
  return { left, right, alignment: await client.createAlignment(left, right, new File(seeds, 'seeds.csv')) };
}

async function fetchFused(graph: string, fields: string) {
  const query = `{ graph(id: "${graph}") { entities(first: 200) { nodes { sourceId fused { ${fields} } } } } }`;
  const { nodes } = (await server.client.get(query)).entities;
  return Object.fromEntries(nodes.map(({ sourceId, fused }: any) => [sourceId, fused]));
}

async function fetchQuads(alignment: string) {
  const quads = new Parser({ format: 'N-Quads' }).parse(await downloadExport(server.client, alignment, 'fused.nq'));
  return quads.filter(({ graph, object }) => graph.value !== '' && object.termType === 'Literal');
}

/** Each inner list has spellings of one value, which differs only slightly from the other values of its group. */
const SIMILAR_VALUES = [
  [['05/06/2022 paid', '05/06/2022 PAID'], ['05/06/2022 void'], ['2022-06-25', '25 Jun 2022', 'June 25, 2022']],
  [['2019-03-01 to 2019-09-30'], ['2019-03-01 to 2023-09-30'], ['2019-03-01-17'], ['2019-03-01', '1 March 2019']],
  [['jo.el@mail.example', 'Jo.El@Mail.example'], ['joe.l@mail.example'], ['jo-el@mail.example']],
  [['12', '12.0'], ['12%', '12.00 %'], ['-12'], ['(12)'], ['012']],
  [['Zoë Hart', 'ZOE HART', 'zoe-hart'], ['Zoeh Art']],
];

test('the API, the diff and the export fuse only equal values, and attribute each cell to its source', async () => {
  const cellPair = fc.constantFrom(...SIMILAR_VALUES).chain((group) => {
    const cell = fc.constantFrom(...group.flatMap((texts, valueId) => texts.map((text) => ({ text, valueId }))));
    return fc.tuple(cell, cell);
  });
  const rows = fc.sample(cellPair, { numRuns: 150, seed: 8 });
  const [leftCsv, rightCsv] = ['l', 'r'].map((prefix, side) =>
    stringify([['id', 'term'], ...rows.map((cells, index) => [prefix + index, cells[side].text])]),
  );
  const { left, alignment } = await alignTables(leftCsv, rightCsv, rows.length);
  const fused = await fetchFused(left, 'properties { conflict values { sources { literal { value } } } }');
  const { pairs } = await server.client.get(`{ alignment(id: "${alignment}") { pairs(first: 150) { nodes {
    left { sourceId } diff { agreed { ...texts } contradicted { ...texts } } } } } }
    fragment texts on Comparison { left { literal { value } } right { literal { value } } }`);
  const diffs = Object.fromEntries(pairs.nodes.map(({ left, diff }: any) => [left.sourceId, diff[0]]));
  const quads = await fetchQuads(alignment);

  rows.forEach(([a, b], index) => {
    const [id, isEqual] = [`l${index}`, a.valueId === b.valueId];
    const [first, second] = [a, b].map(({ text }) => ({ literal: { value: text } }));
    const values = isEqual ? [{ sources: [first, second] }] : [{ sources: [first] }, { sources: [second] }];
    expect(fused[id].properties).toEqual([{ conflict: !isEqual, values }]);
    const comparisons = [{ left: first, right: second }];
    expect(diffs[id]).toEqual({ agreed: isEqual ? comparisons : [], contradicted: isEqual ? [] : comparisons });
    const attributions = quads
      .filter(({ subject }) => subject.value.endsWith(`:${id}`))
      .map(({ graph, object }) => `${/left|right/.exec(graph.value)?.[0]} ${object.value}`);
    expect(attributions).toEqual([`left ${a.text}`, `right ${b.text}`]);
  });
});

test("a source's language tag and datatype are its own in the export", async () => {
  const { client } = server;
  const integer = '<http://www.w3.org/2001/XMLSchema#integer>';
  const left = await client.importGraph(new File([`<l:a> <x:n> "Bern" .\n<l:a> <x:k> "7"^^${integer} .`], 'l.nt'));
  const right = await client.importGraph(new File(['<r:a> <x:n> "Bern"@de .\n<r:a> <x:k> "7" .'], 'r.nt'));
  const quads = await fetchQuads(await client.createAlignment(left, right, new File(['l:a,r:a'], 'seeds.csv')));
  const rightQuads = quads.filter(({ graph }) => graph.value.includes('right'));
  expect(rightQuads.map(({ object }) => object.id)).toEqual(['"7"', '"Bern"@de']);
  expect(quads.map(({ object }) => object.id)).toContain('"Bern"');
});

test("an ambiguous number or date is read in its column's format", async () => {
  const { left } = await alignTables(
    'id,day,price\nl0,03/04/2020,"1,250"\nl1,05/06/2020,1.250\nl2,25/12/2020,"9,5"\n',
    'id,day,price\nr0,2020-03-04,1250\nr1,2020-06-05,1250\nr2,2020-12-25,9.5\n',
    3,
  );
  const { l0, l1 } = await fetchFused(left, 'properties { conflict }');
  expect([l0, l1].map(({ properties }) => properties.map(({ conflict }: any) => conflict))).toEqual([
    [true, true],
    [false, false],
  ]);
});

test('an xsd:decimal has a decimal point, even in a column of decimal commas', async () => {
  const { client } = server;
  const decimal = '<http://www.w3.org/2001/XMLSchema#decimal>';
  const leftTriples = `<l:a> <x:k> "1.250"^^${decimal} .\n<l:b> <x:k> "9,5" .\n<l:c> <x:k> "7,25" .`;
  const left = await client.importGraph(new File([leftTriples], 'l.nt'));
  const right = await client.importGraph(new File(['<r:a> <x:k> "1250" .'], 'r.nt'));
  await client.createAlignment(left, right, new File(['l:a,r:a'], 'seeds.csv'));
  expect((await fetchFused(left, 'properties { conflict }'))['l:a'].properties).toEqual([{ conflict: true }]);
});

test("a pair's explanation and its diff report the same agreement", async () => {
  const { alignment } = await alignTables(
    'id,rate\nl0,12\nl1,1.250\nl2,"9,5"\nl3,2.400\n',
    'id,rate\nr0,12%\nr1,1250\nr2,9.5\nr3,2450\n',
    4,
  );
  await server.client.runToCompletion(alignment);
  const { pairs } = await server.client.get(`{ alignment(id: "${alignment}") { pairs(first: 20) { nodes {
    status left { sourceId } explanation { values { agreement } }
    diff { agreed { agreement } contradicted { agreement } } } } } }`);
  const agreements = pairs.nodes
    .filter(({ status }: any) => status === 'CONFIRMED')
    .map(({ left, explanation, diff: [{ agreed, contradicted }] }: any) => [
      left.sourceId,
      [...explanation.values, ...agreed, ...contradicted].map(({ agreement }) => agreement).join(),
    ]);
  expect(Object.fromEntries(agreements)).toEqual({
    l0: 'CLOSE,CLOSE',
    l1: 'EQUAL,EQUAL',
    l2: 'EQUAL,EQUAL',
    l3: 'SIMILAR,SIMILAR',
  });
});

test('a name that an email address contains is still the label, and not the last name', async () => {
  const people = ['Ida Frostwick', 'Joe Pennington', 'Kim Valentine', 'Lou Harrowgate'].map((name) => name.split(' '));
  const { left, alignment } = await alignTables(
    stringify([
      ['id', 'last_name', 'email'],
      ...people.map(([given, family], index) => [`l${index}`, family, `${given}.${family}@x.example`]),
    ]),
    stringify([['id', 'name'], ...people.map((parts, index) => [`r${index}`, parts.join(' ')])]),
    people.length,
  );
  await server.client.runToCompletion(alignment);
  expect((await fetchFused(left, 'label')).l0.label).toBe('Ida Frostwick');
});

test.each([
  ['first_name,last_name,street', ['last_name', 'street']],
  ['given,name,address', ['name_part', 'address_part']],
])('with the columns %s, no part replaces the full name or address', async (header, [namePart, addressPart]) => {
  const { client } = server;
  const people = [
    ['Ida', 'Frostwick', '4 Elmhurst Road', 'Ely'],
    ['Joe', 'Pennington', '19 Oakfield Lane', 'Rye'],
    ['Kim', 'Valentine', '7 Birchwood Close', 'Ayr'],
    ['Lou', 'Harrowgate', '52 Cedarbank Way', 'Wem'],
  ];
  const { left, alignment } = await alignTables(
    `id,${header},town\n${people.map((cells, index) => `l${index},${cells.join(',')}\n`).join('')}`,
    stringify([
      ['id', 'name', 'address'],
      ...people.map(([given, family, street, town], index) => [
        `r${index}`,
        `${given} ${family}`,
        `${street}, ${town}`,
      ]),
    ]),
    people.length,
  );
  await client.runToCompletion(alignment);
  await client.get(`mutation { setFusionRule(rule: { strategy: PREFER, graphIds: ["${left}"] }) { __typename } }`);
  onTestFinished(() => client.get('mutation { clearFusionRule { __typename } }'));

  const { label, properties } = (await fetchFused(left, 'label properties { name values { text } }')).l0;
  const expected = {
    name: 'Ida Frostwick',
    address: '4 Elmhurst Road, Ely',
    [namePart]: 'Frostwick',
    [addressPart]: '4 Elmhurst Road',
  };
  expect(label).toBe(expected.name);
  const texts = properties.map(({ name, values }: any) => [name, values.map(({ text }: any) => text).join('|')]);
  expect(Object.fromEntries(texts)).toMatchObject(expected);

  const { diff } = await client.get(`{ alignment(id: "${alignment}") {
    diff(left: "l0", right: "r0") { contradicted { agreement } } } }`);
  expect(diff).not.toEqual([]);
  expect(diff.flatMap(({ contradicted }: any) => contradicted)).toEqual([]);

  const archive = await readZip(await (await fetchExport(client, alignment, 'fused.neo4j.zip')).arrayBuffer());
  const nodes = parse<any>(archive['nodes.csv'], { columns: (names) => names.map((name) => name.split(':')[0]) });
  expect(nodes.find(({ id }) => id === `FusedEntity:${parseNumericId(left)}:l0`)).toMatchObject(expected);
});
