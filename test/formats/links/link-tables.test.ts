import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import type { LinkFormat } from '../../../src/formats/link-formats.js';
import { readLinks } from '../../../src/formats/read-links.js';
import { readSeeds } from '../../../src/formats/read-seeds.js';
import { linkText } from '../../../src/formats/write-links.js';
import { createTempFile } from '../../support/files.js';

const IDS = { left: new Set(['a1', 'a2', 'http://x.test/a']), right: new Set(['b1', 'b2']) };
const readSeedText = (content: string) => readSeeds(createTempFile('seeds.tsv', content), IDS);

test.each([
  'a1\tb1\na2\tb2\n',
  'our id,their id\r\na1,b1\r\n\r\na2,b2\r\na1,b1',
  'Checked links\n\nsource;target\na1;b1\na2;b2\n',
  'right_id,left_id\nb1,a1\nb2,a2\n',
  'left,right,label\na1,b1,1\na1,b2,0\na2,b2,yes\n',
  'left,right,decision\na1,b1,accepted\na1,b2,DIFFERENT\na2,b2,same\n',
  'left,right,Score\na1,b1,0.9\na1,b2,0.01\na2,b2,1\n',
  'left,right,status,relation\na1,b1,new,owl:sameAs\na1,b2,new,owl:differentFrom\na2,b2,old,=\n',
  'Right,Left\nb1,a1\nb2,a2\n',
  'left\tright\tprobability\tmatch\na1\tb1\t1\ttrue\na1\tb2\t0.1\tfalse\na2\tb2\t0.9\ttrue\n',
])('seeds are read from %j', async (content) => {
  expect(await readSeedText(content)).toMatchObject({
    seeds: [
      ['a1', 'b1'],
      ['a2', 'b2'],
    ],
    warnings: [],
  });
});

test('an IRI may be enclosed in angle brackets', async () => {
  expect((await readSeedText('<http://x.test/a>\tb1')).seeds).toEqual([['http://x.test/a', 'b1']]);
});

test('unknown ids and entities with several matches are reported', async () => {
  const { seeds, warnings } = await readSeedText('a1\tb1\na1\tb2\na2\tb9\n');
  expect(seeds).toHaveLength(2);
  expect(warnings).toEqual([
    expect.stringMatching(/skipped 1 of 3 .* the right graph has no "b9"/),
    expect.stringMatching(/more than one partner .* "a1"/),
  ]);
});

test('several matches of an entity are reported only on a unique side', async () => {
  const file = createTempFile('seeds.tsv', 'a1\tb1\na2\tb1\n');
  expect((await readSeeds(file, IDS)).warnings).toEqual([expect.stringContaining('"b1"')]);
  expect((await readSeeds(file, IDS, { uniqueSides: ['left'] })).warnings).toEqual([]);
});

test('a column that may indicate the matches, and a first row that may be a link, are reported', async () => {
  expect((await readSeedText('left,right,note,why\na1,b1,,name\n')).warnings).toEqual([
    expect.stringContaining('ignored "why".'),
  ]);
  expect((await readSeedText('zz,yy\na1,b2\n')).warnings).toEqual([
    expect.stringContaining('line 1 as a header: zz yy'),
  ]);
});

test('a rejection applies in either column order', async () => {
  expect(await readSeedText('left,right,verdict\na1,b1,SAME\nb2,a1,DIFFERENT\n')).toMatchObject({
    rejected: [['a1', 'b2']],
    warnings: [],
  });
});

test('JSON Lines uses the column names of a table, and null is an empty cell', async () => {
  const readJson = (fields: object) =>
    readSeeds(createTempFile('s.jsonl', JSON.stringify({ left_id: 'a1', right_id: 'b1', ...fields })), IDS);
  expect(await readJson({ is_match: false })).toMatchObject({ seeds: [], rejected: [['a1', 'b1']] });
  expect((await readJson({ match: true, score: null })).seeds).toHaveLength(1);
  expect((await readJson({ why: 'name' })).warnings).toEqual([expect.stringContaining('ignored "why"')]);
  await expect(readJson({ match: null })).rejects.toThrow('line 1: match must be true or false');
});

test.each([
  ['left,right,verdict\nb1,a1,SAME\nb2,a2,DIFFERENT\n', /the columns are swapped/],
  ['left,right,predicate\na1,b1,foaf:knows\n', /line 2: the predicate must be/],
  ['b1\ta1\nb2\ta2\n', /the columns are swapped/],
  ['x\ty\nz\tw\n', /no seed names two known entities/],
  ['a1\tb1\na2\n', /line 2 should contain two ids/],
  ['left,right,match\na1,b1,\n', /line 2: match must be true or false/],
  ['\n', /the file is empty/],
])('the seeds %j are rejected', async (content, message) => {
  await expect(readSeedText(content)).rejects.toThrow(message);
});

function writeAndParseIds(ids: string[], format: LinkFormat) {
  const links = ids.map((left) => ({ left, right: 'b', probability: 0.75, match: true, origin: 'predicted' }));
  const written = [...linkText(links, format)].join('');
  return parse<any>(written, { bom: true, columns: true, delimiter: format === 'tsv' ? '\t' : ',' }).map(
    ({ left }) => left,
  );
}

test('TSV keeps every id verbatim, and CSV keeps formulas as text', () => {
  const ids = ['tab\there', 'line\nbreak', 'a "quote"', 'a,b', '=1+1'];
  expect(writeAndParseIds(ids, 'tsv')).toEqual(ids);
  expect(writeAndParseIds(ids, 'csv')).toEqual([...ids.slice(0, -1), "'=1+1"]);
});

test('CSV keeps a signed number as it is, escapes anything that could be evaluated, and reads back exactly', async () => {
  const numbers = ['-276', '+44', '-3.5', '-1,250.75', '-.5', '-1e-7'];
  const formulas = ['-2+3', '-1-1', "-1+cmd|' /C calc'!A0", '-A1', '-', '+SUM(1)', '-276\n=1', '@1', '=1', "'-276"];
  const ids = [...numbers, ...formulas];
  expect(writeAndParseIds(ids, 'csv')).toEqual([...numbers, ...formulas.map((formula) => `'${formula}`)]);
  const rows = ids.map((left) => ({ left, right: 'b', probability: 1, match: true, origin: 'known' }));
  const { links } = await readLinks(createTempFile('links.csv', [...linkText(rows, 'csv')].join('')));
  expect(links.map(({ left }) => left)).toEqual(ids);
});

test('CSV starts with a byte order mark, and TSV does not', () => {
  expect([...linkText([], 'csv')].join('')).toMatch(/^\uFEFFleft,/);
  expect([...linkText([], 'tsv')].join('')).toMatch(/^left\t/);
});
