import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { align } from '../../../src/align.js';
import { evaluateFiles } from '../../../src/cli/commands/evaluate.js';
import { LINK_FORMATS, type LinkFormat } from '../../../src/formats/link-formats.js';
import { readLinkRecords } from '../../../src/formats/read-link-records.js';
import { readLinks } from '../../../src/formats/read-links.js';
import { readSeeds } from '../../../src/formats/read-seeds.js';
import { detectLinkOutputFormat, linkText, writeLinks } from '../../../src/formats/write-links.js';
import { createTempDirectory, createTempFile } from '../../support/files.js';

const [A, B] = ['http://a.test/', 'http://b.test/'];
const IDS = { left: new Set([1, 2, 3].map((n) => A + n)), right: new Set([1, 2, 3].map((n) => B + n)) };
const getPair = (a: number, b: number) => [A + a, B + b];
const readSeedText = (name: string, content: string) => readSeeds(createTempFile(name, content), IDS);

const PREFIXES = `@prefix a: <${A}> . @prefix b: <${B}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
  @prefix skos: <http://www.w3.org/2004/02/skos/core#> .`;
const YAML = `curie_map:\n  a: ${A}\n  b: ${B}\nlicense: https://example.test/licence\n`;
const HEADER = YAML.replace(/^(?=.)/gm, '#');
const formatMappings = (...rows: string[]) =>
  ['subject_id predicate_id object_id predicate_modifier', ...rows, ''].join('\n').replaceAll(' ', '\t');
const formatAlignment = (namespace: string, ...items: string[][]) => `<?xml version="1.0"?>
  <rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/${namespace}"
    xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Alignment><xml>yes</xml>${items
      .map(
        ([entity1, entity2, relation], index) => `<map><Cell cid="${index}"><entity1 rdf:resource="${entity1}"/>
          <entity2 rdf:resource="${entity2}"/><measure rdf:datatype="xsd:float">1.0</measure>
          <relation>${relation}</relation></Cell></map>`,
      )
      .join('')}</Alignment></rdf:RDF>`;
const MAPPINGS = formatMappings(
  'a:1 skos:exactMatch b:1',
  'b:2 owl:sameAs a:2',
  'a:3 skos:exactMatch b:3 Not',
  'a:1 skos:closeMatch b:2',
);
const CELLS = [
  [...getPair(1, 1), '='],
  [B + 2, A + 2, '='],
  [...getPair(3, 3), '%'],
  [...getPair(1, 2), '?'],
];

describe.each([
  [
    's.ttl',
    `${PREFIXES} a:1 owl:sameAs b:1 ; skos:closeMatch b:2 . b:1 owl:sameAs a:1 . b:2 skos:exactMatch a:2 . b:3 owl:differentFrom a:3 .`,
  ],
  ['s.sssom.tsv', HEADER + MAPPINGS],
  ['crlf.tsv', `\uFEFF${HEADER}\n${MAPPINGS}`.replaceAll('\n', '\r\n')],
  ['resaved.csv', `"#comment: one, ""two""",,,\n${HEADER.replaceAll('\n', ',,,\n')}${MAPPINGS.replaceAll('\t', ',')}`],
  ['hash.rdf', formatAlignment('alignment#', ...CELLS)],
  ['bare.xml', formatAlignment('alignment', ...CELLS)],
])('%s', (name, content) => {
  test('yields its matches in either direction, its rejection, and a count of skipped statements', async () => {
    const { seeds, rejected, warnings } = await readSeedText(name, content);
    expect(seeds.toSorted()).toEqual([getPair(1, 1), getPair(2, 2)]);
    expect(rejected).toEqual([getPair(3, 3)]);
    expect(warnings).toEqual([expect.stringMatching(/skipped 1 .*: 1 with ((skos:)?closeMatch|the relation \?)$/)]);
  });

  test('serves as gold, as links, and as both', async () => {
    const [file, table] = [createTempFile(name, content), createTempFile('t.tsv', `${A}1\t${B}1\n${A}2\t${B}2\n`)];
    for (const [links, gold] of [
      [table, file],
      [file, table],
      [file, file],
    ])
      expect((await evaluateFiles({ links, gold: [gold] })).matches.f1).toBe(1);
  });
});

test('SSSOM may have its metadata in a .yml beside it, and its CURIEs may be the ids themselves', async () => {
  const file = createTempFile('set.sssom.tsv', MAPPINGS);
  await expect(readSeeds(file, IDS)).rejects.toThrow(/line 2: no curie_map declares the prefix of "a:1".*\.yml/);
  const tables = { left: new Set(['a:1', 'a:2', 'a:3']), right: new Set(['b:1', 'b:2', 'b:3']) };
  expect((await readSeeds(file, tables)).seeds).toContainEqual(['a:2', 'b:2']);
  writeFileSync(file.replace('.tsv', '.yml'), YAML);
  expect((await readSeeds(file, IDS)).seeds).toEqual([getPair(1, 1), getPair(2, 2)]);
  expect((await readSeeds(file, tables)).seeds).toContainEqual(['a:2', 'b:2']);
});

test('NoTermFound is "no counterpart", and Not overrides a match of the same pair', async () => {
  const rows = formatMappings(
    ...['a:1 skos:exactMatch b:1', 'b:1 skos:exactMatch a:1 Not', 'a:2 skos:exactMatch sssom:NoTermFound'],
    ...[
      'b:3 skos:exactMatch sssom:NoTermFound',
      'a:3 skos:closeMatch sssom:NoTermFound',
      'a:3 owl:differentFrom b:2 Not',
    ],
  );
  expect(await readSeedText('s.sssom.tsv', HEADER + rows)).toEqual({
    seeds: [],
    confirmed: [],
    rejected: [getPair(1, 1)],
    curatedMappings: [],
    noCounterpart: { left: [A + 2], right: [B + 3] },
    warnings: [
      expect.stringContaining('skipped 2'),
      expect.stringMatching(/also rejects, such as line 6/),
      expect.stringContaining('the alignment has no seeds'),
    ],
  });
  expect((await readLinks(createTempFile('s.sssom.tsv', HEADER + rows))).links).toEqual([]);
});

const formatDecision = (number: number, verdict: string, [left, right]: string[], overrides: object = {}) =>
  `${JSON.stringify({ number, verdict, left, right, author: 'ada', createdAt: '2027-01-02T03:04:05Z', ...overrides })}\n`;

test('only the effective decisions of a history constrain the run', async () => {
  const history = [
    formatDecision(0, 'SAME', getPair(1, 1)),
    formatDecision(1, 'DIFFERENT', getPair(1, 1), { batch: 1 }),
    formatDecision(2, 'UNDO', getPair(1, 1), { batch: 2, undoes: 1 }),
    formatDecision(3, 'SAME', getPair(3, 3), { batch: 3 }),
    formatDecision(4, 'DIFFERENT', getPair(3, 3), { batch: 4 }),
    formatDecision(7, 'SAME', getPair(2, 2), { batch: 4 }),
  ];
  const expected = { seeds: [getPair(1, 1)], confirmed: [getPair(2, 2)], rejected: [getPair(3, 3)], warnings: [] };
  expect(await readSeedText('decisions.jsonl', history.join(''))).toMatchObject(expected);
});

test.each([
  ['s.sssom.tsv', HEADER + formatMappings('a:1 skos:exactMatch b:1 Maybe'), /line 6: predicate_modifier must be Not/],
  ['s.sssom.tsv', HEADER + formatMappings('a:1 skos:exactMatch'), /line 6 has no object_id/],
  ['s.sssom.tsv', `#curie_map: [\n${MAPPINGS}`, /not valid YAML/],
  ['s.ttl', `${PREFIXES} a:1 a:knows b:1 .`, /has no owl:sameAs/],
  ['s.rdf', formatAlignment('alignment#', [...getPair(1, 1), '=']).replace(/<entity2.*?>/, ''), /each Cell needs/],
  [
    's.rdf',
    formatAlignment('alignment#', [...getPair(1, 1), '=']).replace('>1.0<', '>high<'),
    /measure of .* not "high"/,
  ],
  ['s.jsonl', '{"left":"a","right":"b"}\n{"left":', /line 2: expected one complete JSON object/],
  ['s.jsonl', '{"left":12345678901234567890,"right":"b"}', /line 1: write the left id in quotes/],
  ['s.jsonl', formatDecision(0, 'UNDO', getPair(1, 1), { batch: 0, undoes: 5 }), /line 1: an UNDO.* names/],
  [
    's.jsonl',
    formatDecision(1, 'SAME', getPair(1, 1)) + formatDecision(0, 'SAME', getPair(2, 2)),
    /line 2: the numbers .* must increase/,
  ],
  ['s.jsonl', formatDecision(0, 'DIFFERENT', getPair(1, 1)), /only seeds have no batch/],
  ['s.jsonl', formatDecision(0, 'SAME', getPair(1, 1), { createdAt: '1/2/2027' }), /createdAt must be a time/],
  ['s.parquet', 'PAR1', /cannot be read from a \.parquet file/],
  ['s.jsonl', '[{"left":"a","right":"b"}]', /line 1: .* no array around them/],
  ['s.sssom.tsv', `Mappings\n${HEADER}${MAPPINGS}`, /line 1 precedes the curie_map/],
  ['s.sssom.tsv', 'subject_id\tobject_id\tmapping_justification\n', /no column predicate_id/],
  ['s.csv', 'left,right,verdict\na,b,perhaps\n', /line 2: the verdict must be/],
  ['s.csv', 'left,right,verdict\na,b,UNDO\n', /line 2: only a history may contain an UNDO/],
])('an invalid %s is rejected (%#)', async (name, content, message) => {
  await expect(readSeedText(name, content)).rejects.toThrow(message);
});

test("a seed file's rejections constrain the run", async () => {
  const [left, right] = ['a', 'b'].map((side) =>
    createTempFile(
      't.csv',
      `id,name\n${side}1,Ada Byron\n${side}2,Alan Turing\n${side}3,Grace Hopper\n${side}4,Kurt Gödel\n`,
    ),
  );
  const seeds = createTempFile('s.csv', 'left,right,verdict\na1,b1,same\na2,b2,different\na3,,no counterpart\n');
  const listMatchedIds = async (options: object) =>
    [...(await align({ left, right, ...options })).links()].map((link) => link.left).sort();
  expect(await listMatchedIds({})).toEqual(['a1', 'a2', 'a3', 'a4']);
  expect(await listMatchedIds({ seeds })).toEqual(['a1', 'a4']);
  await expect(listMatchedIds({ seeds, confirmed: [['a2', 'b2']] })).rejects.toThrow('contradict');
});

const ID_FRAGMENTS = [
  ...'ab1é中😀=-@,;|"\' \t\n\r<>&%#/.:_\\?\0\uFEFF\uFFFF\u2028\u0085',
  ...['http://x.test/', 'urn:kgfuse:left:', 'sssom:NoTermFound', '_:b', '..', '%41', 'left', 'skos:', 'predicate_id'],
];
const hostileId = fc.string({ unit: fc.constantFrom(...ID_FRAGMENTS), minLength: 1, maxLength: 5 });

test.each(Object.keys(LINK_FORMATS) as LinkFormat[])('links and rejections round-trip through %s', async (format) => {
  const file = join(createTempDirectory(), `links.${format}`);
  const anyRows = fc.uniqueArray(fc.tuple(hostileId, hostileId, fc.boolean()), {
    minLength: 1,
    selector: ([left, right]) => JSON.stringify([left, right]),
  });
  await fc.assert(
    fc.asyncProperty(anyRows, async (generatedRows) => {
      const rows = generatedRows.map(([left, right, match]) => {
        const verdict = match ? ('SAME' as const) : ('DIFFERENT' as const);
        return { left, right, match, verdict, probability: 0.75, origin: 'predicted', author: left };
      });
      writeFileSync(file, [...linkText(rows, format, { isCurated: true })].join(''));
      const ids = {
        left: new Set(generatedRows.map(([left]) => left)),
        right: new Set(generatedRows.map(([, right]) => right)),
      };
      const { seeds, rejected } = await readSeeds(file, ids);
      const readRows = [...seeds.map((idPair) => [...idPair, true]), ...rejected.map((idPair) => [...idPair, false])];
      const serializeAndSort = (items: unknown[]) => items.map((item) => JSON.stringify(item)).sort();
      expect(serializeAndSort(readRows)).toEqual(serializeAndSort(generatedRows));
    }),
    { numRuns: 100 },
  );
});

test("SSSOM has only URIs, as its tools drop any other mapping, and they round-trip without the graphs' ids", async () => {
  const ids = [`${A}中国`, `${A}%E4%B8%AD`, `${A}100%`, `${A}é%22`, `${A}a[1]`, 'é'];
  const file = join(createTempDirectory(), 'links.sssom.tsv');
  await writeLinks(
    file,
    ids.map((left) => ({ left, right: B + 1, probability: 0.25, match: true, origin: 'predicted' })),
  );
  expect(readFileSync(file, 'utf8')).not.toMatch(/[^\s!-~]|\[|%(?![\dA-F]{2})/);
  expect((await readLinks(file)).links).toEqual(
    ids.map((left) => ({ left, right: B + 1, probability: 0.25, match: true })),
  );
});

test('ids match across Unicode normalization forms, and an empty export causes a warning', async () => {
  const ids = { left: new Set(['Zoë']), right: new Set(['1']) };
  expect((await readSeeds(createTempFile('s.csv', 'Zoë,1'.normalize('NFD')), ids)).seeds).toEqual([['Zoë', '1']]);
  for (const name of ['s.jsonl', 's.nt'])
    expect((await readLinks(createTempFile(name, ''))).warnings).toEqual([
      expect.stringContaining('the file is empty'),
    ]);
});

test('a minted IRI determines its side if both tables have the same ids', async () => {
  const file = createTempFile(
    's.nt',
    '<urn:kgfuse:right:2> <http://www.w3.org/2002/07/owl#sameAs> <urn:kgfuse:left-7:1> .',
  );
  expect((await readSeeds(file, { left: new Set('12'), right: new Set('12') })).seeds).toEqual([['1', '2']]);
});

test('a .gz output file is gzipped, and a failed write leaves the old file intact', async () => {
  const directory = createTempDirectory();
  const [file, link] = [
    join(directory, 'links.NT.gz'),
    { left: A, right: 'row 1', probability: 1, match: true, origin: 'known' },
  ];
  await writeLinks(file, [link, { ...link, right: 'row 2', match: false }]);
  function* yieldThenThrow() {
    yield link;
    throw new Error('midway');
  }
  await expect(writeLinks(file, yieldThenThrow())).rejects.toThrow('midway');
  expect(readdirSync(directory)).toEqual(['links.NT.gz']);
  expect(String(gunzipSync(readFileSync(file)))).toBe(
    `<${A}> <http://www.w3.org/2002/07/owl#sameAs> <urn:kgfuse:right:row%201> .\n`,
  );
  expect(() => detectLinkOutputFormat('links.sssom.tsv', 5)).toThrow('no candidates');
});

describe.skipIf(!existsSync('../shared/formats/sssom'))('the public files (skipped without ../shared)', () => {
  test('every SSSOM example loads', async () => {
    const names = readdirSync('../shared/formats/sssom', { recursive: true, encoding: 'utf8' });
    const files = names.filter((name) => name.endsWith('.tsv')).map((name) => join('../shared/formats/sssom', name));
    expect(files.length).toBeGreaterThan(30);
    for (const file of files) {
      const { records, warnings } = await readLinkRecords(file);
      const rows = readFileSync(file, 'utf8').match(/\tsemapv:/g) ?? [];
      expect(records.length + Number(/skipped (\d+)/.exec(warnings[0])?.[1] ?? 0), file).toBe(rows.length);
    }
  });

  test.each(['doremus-9', 'doremus-dht'])("%s's reference loads", async (name) => {
    const file = `../shared/data/${name}/reference.rdf`;
    expect((await readLinks(file)).links).toHaveLength(readFileSync(file, 'utf8').split('<Cell').length - 1);
  });
});
