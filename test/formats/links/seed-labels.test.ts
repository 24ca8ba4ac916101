import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { align } from '../../../src/align.js';
import { LINK_FORMATS, type LinkFormat } from '../../../src/formats/link-formats.js';
import { readLinks } from '../../../src/formats/read-links.js';
import { readSeeds } from '../../../src/formats/read-seeds.js';
import { linkText } from '../../../src/formats/write-links.js';
import { createTempFile } from '../../support/files.js';

const [A, B] = ['http://a.test/', 'http://b.test/'];
const NUMBERS = [1, 2, 3, 4];
const IDS = { left: new Set(NUMBERS.map((n) => A + n)), right: new Set(NUMBERS.map((n) => B + n)) };
const FORMATS = Object.keys(LINK_FORMATS) as LinkFormat[];
const PREFIXES = `@prefix a: <${A}> . @prefix b: <${B}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
  @prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .`;

/** The numbers of the seeds and of the rejected pairs. Each pair has the same number on both sides. */
async function readNumbers(name: string, content: string) {
  const { seeds, rejected, warnings } = await readSeeds(createTempFile(name, content), IDS);
  const [seedNumbers, rejectedNumbers] = [seeds, rejected].map((pairs) =>
    pairs.map(([id]) => Number(id.at(-1))).sort(),
  );
  return { seeds: seedNumbers, rejected: rejectedNumbers, warnings };
}

/** Each of `rows` contains the cells that follow the ids of pair 1, pair 2 and so on. */
function formatTable(headers: string, ...rows: string[]) {
  return [`left,right,${headers}`, ...rows.map((row, index) => `${A}${index + 1},${B}${index + 1},${row}`)].join('\n');
}

function formatSssom(...rows: string[]) {
  const header = 'subject_id,object_id,predicate_id,mapping_justification,confidence';
  return formatTable('', ...rows)
    .replace(/.*/, header)
    .replaceAll(',', '\t');
}

function formatAlignment(...cells: [relation: string, measure: number][]) {
  const maps = cells.map(
    ([relation, measure], index) => `<map><Cell><entity1 rdf:resource="${A}${index + 1}"/>
      <entity2 rdf:resource="${B}${index + 1}"/><measure>${measure}</measure>
      ${relation.startsWith('http') ? `<relation rdf:resource="${relation}"/>` : `<relation>${relation}</relation>`}</Cell></map>`,
  );
  return `<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
    xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Alignment>${maps.join('')}</Alignment></rdf:RDF>`;
}

describe('label columns', () => {
  const FIRST_MATCHES = { seeds: [1], rejected: [2], warnings: [] };

  test('a negative label is a rejection, under any usual name and spelling', async () => {
    const name = fc.constantFrom(
      ...'is_duplicate,Is Duplicate?,isMatch,match,label,same_person,DUP,gold,y,correct,ground-truth,Verdict'.split(
        ',',
      ),
    );
    const values = fc.constantFrom(
      ...'1/0,1.0/0.0,1/-1,y/n,Y/N,T/F,TRUE/FALSE,WAHR/FALSCH,match/non-match,duplicate/distinct,Same/Not same'
        .split(',')
        .map((pair) => pair.split('/')),
    );
    await fc.assert(
      fc.asyncProperty(name, values, async (header, cells) => {
        expect(await readNumbers('s.csv', formatTable(header, ...cells))).toEqual(FIRST_MATCHES);
        const lines = cells.map((cell, index) =>
          JSON.stringify({ left: `${A}${index + 1}`, right: `${B}${index + 1}`, [header]: cell }),
        );
        expect(await readNumbers('s.jsonl', lines.join('\n'))).toEqual(FIRST_MATCHES);
      }),
      { numRuns: 60 },
    );
  });

  test.each([
    ['is_different', '0', '1'],
    ['score,is_duplicate', '0.2,1', '0.9,0'],
    ['status,is_duplicate', 'confirmed,1', 'confirmed,0'],
    ['is_match,verified', '1,yes', '0,yes'],
    ['verdict,confidence', 'SAME,n/a', 'DIFFERENT,90%'],
    ['probability,match,origin,correct', '0.9,true,predicted,y', '0.9,true,predicted,n'],
    ['label,left.active', '1,0', '0,1'],
  ])('the columns %s match the first pair and reject the second', async (headers, ...rows) => {
    expect(await readNumbers('s.csv', formatTable(headers, ...rows))).toEqual(FIRST_MATCHES);
  });

  test("another tool's id columns and a data frame's index are recognized", async () => {
    const table = `,id1,id2,is_duplicate\n0,${A}1,${B}1,1\n1,${A}2,${B}2,0\n`;
    expect(await readNumbers('s.csv', table)).toEqual(FIRST_MATCHES);
  });

  test.each([
    ['is_duplicate', '1', ''],
    ['verified', 'yes', 'no'],
  ])('a row that %s leaves unlabelled is skipped and reported', async (header, ...rows) => {
    expect(await readNumbers('s.csv', formatTable(header, ...rows))).toEqual({
      seeds: [1],
      rejected: [],
      warnings: [expect.stringMatching(/skipped 1 rows .* line 3/)],
    });
  });

  test.each([
    [['treffer', 'ja', 'nein'], /column 3, "treffer", contains labels such as "nein"/],
    [['score,flag', '0.9,1', '0.9,0'], /column 4, "flag", contains labels such as "0"/],
    [['is_duplicate', '1', 'nope'], /line 3: is_duplicate must be true or false, not "nope"/],
    [['is_duplicate', '0', '-1'], /line 3: is_duplicate must be true or false, not "-1"/],
    [['confidence', '1', 'high'], /line 3: the confidence must be a number/],
  ])('%j is an error', async ([headers, ...rows], message) => {
    await expect(readNumbers('s.csv', formatTable(headers, ...rows))).rejects.toThrow(message);
  });

  test('beside a verdict, an unknown column of labels is reported', async () => {
    const { warnings } = await readNumbers('s.csv', formatTable('verdict,flag,town', 'SAME,0,Ely'));
    expect(warnings).toEqual([expect.stringContaining('ignored "flag",')]);
  });
});

describe('non-exact relations', () => {
  test.each([
    ['s.csv', formatTable('predicate', 'skos:exactMatch', 'skos:broadMatch', 'narrow match', '<')],
    [
      's.ttl',
      `${PREFIXES} a:1 owl:sameAs b:1 . b:2 skos:narrowMatch a:2 . a:3 skos:relatedMatch b:3 . a:4 rdfs:subClassOf b:4 .`,
    ],
    [
      's.rdf',
      formatAlignment(['=', 1], ['&lt;', 1], ['&gt;', 0.9], ['http://www.w3.org/2004/02/skos/core#broadMatch', 1]),
    ],
    [
      's.sssom.tsv',
      formatSssom(
        ...['exact', 'broad', 'related', 'close'].map((kind) => `skos:${kind}Match,semapv:ManualMappingCuration`),
      ),
    ],
  ])('%s rejects their pairs', async (name, content) => {
    expect(await readNumbers(name, content)).toEqual({ seeds: [1], rejected: [2, 3, 4], warnings: [] });
  });

  test.each([
    ['s.ttl', `${PREFIXES} a:1 owl:equivalentClass b:1 . b:1 rdfs:subClassOf a:1 . a:2 skos:closeMatch b:2 .`],
    ['s.rdf', formatAlignment(['=', 1], ['&lt;', 0.2])],
    ['s.csv', formatTable('relation,score', '=,1', '<,0.2')],
    ['s.sssom.tsv', formatSssom('skos:exactMatch', 'skos:broadMatch,semapv:LexicalMatching')],
  ])('%s has none that excludes a match', async (name, content) => {
    expect(await readNumbers(name, content)).toMatchObject({ seeds: [1], rejected: [] });
  });

  test('a run does not predict a pair that a curator has called a broad match', async () => {
    const [left, right] = [A, B].map((base) =>
      createTempFile('terms.csv', `id,name\n${base}1,Measles\n${base}2,Otitis media\n${base}3,Scurvy\n`),
    );
    const listMatches = async (seeds?: string) =>
      [...(await align({ left, right, seeds })).links()].map((link) => link.left).sort();
    expect(await listMatches()).toContain(A + 2);
    expect(await listMatches(createTempFile('s.sssom.tsv', formatSssom('skos:exactMatch', 'skos:broadMatch')))).toEqual(
      [A + 1, A + 3],
    );
  });
});

test.each([
  ['s.sssom.tsv', formatSssom('skos:exactMatch,,0.9', 'skos:exactMatch,,0.1')],
  ['s.rdf', formatAlignment(['=', 0.9], ['=', 0.5])],
  ['s.csv', formatTable('relation,score', '=,0.9', '=,0.1')],
  ['s.csv', formatTable('verdict,confidence', 'SAME,0.9', 'SAME,0.1')],
  ['s.csv', formatTable('match,probability', 'true,0.9', 'true,0.1')],
])('a listed match of low confidence in %s is not a seed (%#)', async (name, content) => {
  expect(await readNumbers(name, content)).toEqual({
    seeds: [1],
    rejected: [],
    warnings: [expect.stringContaining('skipped 1 matches with a confidence of 0.5 or less')],
  });
});

describe.each(FORMATS)('predictions in %s', (format) => {
  const rows = ['known', 'predicted', 'same-identifier', 'same-iri'].map((origin, index) => ({
    left: `${A}${index + 1}`,
    right: `${B}${index + 1}`,
    probability: 1,
    match: true,
    origin,
  }));
  const name = `links.${format}`;

  test.each([false, true])('are links but not seeds, with isCurated %s', async (isCurated) => {
    const [known, ...predictions] = rows;
    const allRows = [isCurated ? { ...known, verdict: 'SAME' as const } : known, ...predictions];
    const text = [...linkText(allRows, format, { isCurated })].join('');
    expect(await readNumbers(name, text)).toEqual({
      seeds: [1],
      rejected: [],
      warnings: [expect.stringContaining('skipped 3 predicted matches')],
    });
    expect((await readLinks(createTempFile(name, text))).links).toHaveLength(4);
  });

  test('alone are not a usable seed file, nor is an export without links', async () => {
    await expect(readNumbers(name, [...linkText(rows.slice(1), format)].join(''))).rejects.toThrow(
      'no usable seed: skipped 3 predicted',
    );
    await expect(readNumbers(name, [...linkText([], format)].join(''))).rejects.toThrow('no usable seed');
  });
});

test.each([
  ['s.csv', 'left,right\n', /no usable seed: it has a header and no links/],
  ['s.csv', 'source,target\n', /no seed names two known entities/],
  ['s.csv', formatTable('score', '0.1'), /no usable seed: no row is a match or a rejection/],
  ['s.csv', formatTable('verdict', 'UNSURE'), /no usable seed: no row is a match or a rejection/],
  ['s.csv', formatTable('verdict', ''), /no usable seed: skipped 1 rows/],
  ['s.sssom.tsv', formatSssom('skos:closeMatch'), /no usable seed: .* 1 with skos:closeMatch/],
  [
    'fused.nq',
    `<${A}1> <http://www.w3.org/2002/07/owl#sameAs> <${B}1> <urn:kgfuse:fusion:3> .\n`,
    /no usable seed: skipped 1 predicted/,
  ],
])('a seed file with no usable link is an error: %s (%#)', async (name, content, message) => {
  await expect(readNumbers(name, content)).rejects.toThrow(message);
});

test.each(['similarity', 'match_score', 'Confidence Score'])('a match with a low %s is not a seed', async (header) => {
  expect((await readNumbers('s.csv', formatTable(header, '0.9', '0.1'))).seeds).toEqual([1]);
  expect((await readNumbers('s.csv', formatTable(header, '12', '0.1'))).seeds).toEqual([1, 2]);
});

test('a code fence is skipped around a table, and named as the error in JSON Lines', async () => {
  const addFence = (text: string) => ['```', text, '```'].join('\n');
  expect((await readNumbers('s.csv', addFence(formatTable('label', '1', '0')))).seeds).toEqual([1]);
  const sssom = `#curie_map:\n#  a: ${A}\n${formatSssom('skos:exactMatch,semapv:ManualMappingCuration,1')}`;
  expect((await readNumbers('s.sssom.tsv', addFence(sssom))).seeds).toEqual([1]);
  await expect(readNumbers('s.jsonl', addFence('{"left":"a","right":"b"}'))).rejects.toThrow(/line 1: .*code fence/);
});
