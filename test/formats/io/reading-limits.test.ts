import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readGraph } from '../../../src/formats/read-graph.js';
import { createTempFile } from '../../support/files.js';
import { buildWorkbook } from '../../support/xlsx.js';

const HEAP_MB = 160;
const MAX_RESIDENT_MB = 350;
const READ_SCRIPT = `
  import { readGraph } from './dist/formats/read-graph.js';
  const result = await readGraph([process.argv[1]]).then(({ entities }) => entities.length, String);
  console.log(JSON.stringify({ result, megabytes: process.resourceUsage().maxRSS / 1024 }));`;

/** Reads a file in a process with a small heap, and returns the error message or the entity count. */
async function readWithSmallHeap(name: string, content: string | Buffer) {
  // Spawned through a shell, since a process inherits the peak memory statistic of its parent.
  const node = [process.execPath, `--max-old-space-size=${HEAP_MB}`, '--input-type=module', '-e', READ_SCRIPT];
  const { stdout } = await promisify(execFile)('sh', [
    '-c',
    '"$@"; exit',
    'sh',
    ...node,
    createTempFile(name, content),
  ]);
  const { result, megabytes } = JSON.parse(stdout);
  expect(megabytes).toBeLessThan(MAX_RESIDENT_MB);
  return result;
}

const repeatText = (text: string, millions: number) => text.repeat((millions * 1e6) / text.length);
/** Decompresses to ten gigabytes. */
const buildGzipBomb = (start: string, text: string) =>
  Buffer.concat([gzipSync(start), ...Array<Buffer>(1000).fill(gzipSync(repeatText(text, 10)))]);
const TRIPLE = '<http://x.test/a> <http://x.test/name> "Ada Byron, Countess of Lovelace" .\n';
const RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://x.test/">';
const formatXmlWithEntities = (entities: string, body: string) =>
  `<!DOCTYPE rdf:RDF [${entities}]>${RDF}${body}</rdf:RDF>`;
const formatThingElement = (name: string) => `<Thing><name>${name}</name></Thing>`;
const NESTED_ENTITIES = Array.from({ length: 12 }, (_, i) => `<!ENTITY e${i + 1} "${`&e${i};`.repeat(10)}">`).join('');
const LARGE_ENTITY = `<!ENTITY e "${repeatText('x', 0.1)}">`;
const EXPANDS = /expands? (it )?more than 150 times/;
const NESTED = /nested more than 256 levels/;

test.each<[string, string, () => string | Buffer, RegExp]>([
  ['gzipped line breaks', 'a.nt.gz', () => buildGzipBomb('', '\n'), EXPANDS],
  ['gzipped blank rows', 'a.csv.gz', () => buildGzipBomb('id,name\n', ',,,,,,,\n'), EXPANDS],
  ['one gzipped triple, repeated', 'a.nt.gz', () => buildGzipBomb('', TRIPLE), EXPANDS],
  ['a gzipped workbook of zeros', 'a.xlsx.gz', () => buildGzipBomb('', '\0'), EXPANDS],
  ['a sheet of empty rows', 'a.xlsx', () => buildWorkbook({ sheets: { a: repeatText('<row/>', 30) } }), EXPANDS],
  [
    'a large shared text in many cells',
    'a.xlsx',
    () =>
      buildWorkbook({
        sheets: { a: repeatText('<row><c t="s"><v>0</v></c></row>', 1) },
        strings: `<si><t>${repeatText('x', 1)}</t></si>`,
      }),
    EXPANDS,
  ],
  [
    'entities within entities',
    'a.rdf',
    () => formatXmlWithEntities(`<!ENTITY e0 "ha">${NESTED_ENTITIES}`, formatThingElement('&e12;')),
    EXPANDS,
  ],
  [
    'a large entity in one text',
    'a.rdf',
    () => formatXmlWithEntities(LARGE_ENTITY, formatThingElement(repeatText('&e;', 1))),
    EXPANDS,
  ],
  [
    'a large entity in many',
    'a.rdf',
    () => formatXmlWithEntities(LARGE_ENTITY, repeatText(formatThingElement('&e;'), 1)),
    EXPANDS,
  ],
  [
    'an entity within itself',
    'a.rdf',
    () => formatXmlWithEntities('<!ENTITY e "&e;">', formatThingElement('&e;')),
    NESTED,
  ],
  ['a long prefix', 'a.ttl', () => `@prefix : <a:${repeatText('x', 1)}> . ${repeatText(':a :b :c .', 1)}`, EXPANDS],
  [
    'an endless literal',
    'a.nt',
    () => `${TRIPLE}<a:a> <a:b> "${repeatText('x', 40)}`,
    /line 2: no statement ends within 16,/,
  ],
  ['an endless XML text', 'a.rdf', () => `${RDF}<Thing><name>${repeatText('x', 20)}`, /line 1: no statement ends/],
  ['an endless JSON-LD string', 'a.jsonld', () => `[{"a:b":"${repeatText('x', 20)}`, /line 1: no node ends/],
  [
    'an endless line',
    'a.jsonl',
    () => `{"id":1}\n{"id":"${repeatText('x', 6)}`,
    /line 2: no line ends within 4,000,000/,
  ],
  ['an endless row', 'a.csv', () => `id,name\n${repeatText(',', 6)}`, /line 2: no row ends within 4,000,000/],
  ['an endless quoted cell', 'a.csv', () => `id,name\n1,"${repeatText('x,y\n', 6)}`, /line 2: no row ends/],
  ['nested Turtle', 'a.ttl', () => `<a:a> <a:b> ${repeatText('[ <a:b> ( ', 5)}`, NESTED],
  ['nested JSON-LD', 'a.jsonld', () => repeatText('[{"a:b":', 5), NESTED],
  ['nested JSON Lines', 'a.jsonl', () => `{"id":${repeatText('[', 1.9)}${repeatText(']', 1.9)}}`, NESTED],
  ['nested XML', 'a.rdf', () => RDF + repeatText('<Thing><part>', 5), NESTED],
  ['a nested sheet', 'a.xlsx', () => buildWorkbook({ sheets: { a: repeatText('<row>', 5) } }), NESTED],
])('%s: rejected within the memory limit', async (_, name, content, message) => {
  const result = await readWithSmallHeap(name, content());
  expect(result).toMatch(/^InputError: .*a\./);
  expect(result).toMatch(message);
});

test('a graph that exceeds the heap is rejected without crashing the process', async () => {
  const rows = Array.from({ length: 150_000 }, (_, id) => `${id}${',x'.repeat(20)}\n`);
  const table = `id,${[...'abcdefghijklmnopqrst'].join()}\n${rows.join('')}`;
  expect(await readWithSmallHeap('a.csv', table)).toMatch(
    /^InputError: .*too large for the \d+ MB.*max-old-space-size/,
  );
});

test('a graph does not retain the chunks of its file', async () => {
  // Each chunk yields an id, an attribute and a value, any of which could retain the chunk as a sliced string.
  const padding = `# ${'ö'.repeat(100)}ő${' '.repeat(60_000)}\n`;
  const lines = Array.from(
    { length: 1600 },
    (_, i) => `<a:a-long-enough-id-${i}> <a:a-long-enough-name-${i}> "a long enough value" .\n`,
  );
  expect(await readWithSmallHeap('a.nt', lines.join(padding))).toBe(1600);
});

test('real data that compresses a hundred times is read', async () => {
  const iri = `http://x.test/${'a-long-path/'.repeat(9)}`;
  const text = Array.from({ length: 100_000 }, (_, i) => `<${iri}${i}> <${iri}p> <${iri}o> .\n`).join('');
  const compressed = gzipSync(text);
  expect(text.length / compressed.length).toBeGreaterThan(95);
  expect((await readGraph([createTempFile('a.nt.gz', compressed)])).entities).toHaveLength(100_001);
});
