import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createTempFile } from '../../support/files.js';
import { readFiles } from '../../support/reading.js';

const XSD = 'http://www.w3.org/2001/XMLSchema#';
const NAMESPACES = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="x:"';
const EXPECTED_STATEMENTS = [
  'x:vienna x:code "007"',
  'x:vienna x:grains "12345678901234567890"^^integer',
  'x:vienna x:in x:100%',
  'x:vienna x:in x:caf%C3%A9',
  'x:vienna x:name "Vienna"@en',
  'x:vienna x:name "Vindobona"@mul',
  'x:vienna x:name "Wien"@de',
  'x:vienna x:since "1900"^^gYear',
];
const PREDICATE_OBJECTS = [
  '<x:code> "007"',
  `<x:grains> "12345678901234567890"^^<${XSD}integer>`,
  ...['<x:in> <x:100%>', '<x:in> <x:caf%C3%A9>'],
  ...['<x:name> "Vienna"@en', '<x:name> "Vindobona"@mul', '<x:name> "Wien"@de'],
  `<x:since> "1900"^^<${XSD}gYear>`,
];
const formatLines = (graph: string) => PREDICATE_OBJECTS.map((rest) => `<x:vienna> ${rest} ${graph}.\n`).join('');
const TURTLE = `<x:vienna> ${PREDICATE_OBJECTS.join(' ;\n')} .`;
const PROPERTIES = `<code>007</code><grains rdf:datatype="${XSD}integer">12345678901234567890</grains>
  <in rdf:resource="x:100%"/><in rdf:resource="x:caf%C3%A9"/><since rdf:datatype="${XSD}gYear">1900</since>
  <name xml:lang="en">Vienna</name><name xml:lang="mul">Vindobona</name><name xml:lang="de">Wien</name>`;
const RDF_XML = `<rdf:RDF ${NAMESPACES}><rdf:Description rdf:about="x:vienna">${PROPERTIES}</rdf:Description></rdf:RDF>`;
const ENTITIES = `<!DOCTYPE rdf:RDF [<!-- <!ENTITY xsd "no"> --><!ENTITY w3 'http://www.w3.org'><!ENTITY xsd "&w3;/2001/XMLSchema&#35;">]>`;
const CONTEXT = `"@context": {"@vocab": "x:", "in": {"@type": "@id"}, "name": {"@container": "@language"}}`;
const NODE = `"code": "007", "grains": 12345678901234567890, "in": ["x:100%", "x:caf%C3%A9"], "@id": "x:vienna",
  "name": {"en": "Vienna", "mul": "Vindobona", "de": "Wien"}, "since": {"@value": "1900", "@type": "${XSD}gYear"}`;

test.each([
  ['a.nt', formatLines(''), 'n-triples'],
  ['a.nq.gz', gzipSync(formatLines('<x:graph> ')), 'n-quads'],
  ['a.ttl', TURTLE, 'turtle'],
  ['a.trig', `<x:graph> { ${TURTLE} }`, 'trig'],
  ['a.owl', RDF_XML, 'rdf-xml'],
  ['turtle.owl', TURTLE, 'turtle'],
  ['entities.rdf', ENTITIES + RDF_XML.replaceAll(XSD, '&xsd;'), 'rdf-xml'],
  ['lone.rdf', `<rdf:Description ${NAMESPACES} rdf:about="x:vienna">${PROPERTIES}</rdf:Description>`, 'rdf-xml'],
  ['a.jsonld', `{${CONTEXT}, ${NODE}}`, 'json-ld'],
  ['graph.json', `{${CONTEXT}, "@graph": [{${NODE}}]}`, 'json-ld'],
  ['context-last.jsonld.gz', gzipSync(`{"@graph": [{${NODE}}], "@id": "x:graph", ${CONTEXT}}`), 'json-ld'],
  ['array.jsonld', `[{${NODE}, ${CONTEXT}}]`, 'json-ld'],
])('%s keeps IRIs, numbers, tags and datatypes as written', async (name, content, format) => {
  const { statements, report } = await readFiles({ [name]: content });
  expect(statements).toEqual(EXPECTED_STATEMENTS);
  expect(report).toMatchObject({ entityCount: 3, tripleCount: 2, literalCount: 6, files: [{ name, format }] });
});

test('a 100 kB literal and a 10 kB IRI are not truncated', async () => {
  const [id, value] = [`x:${'i'.repeat(10_000)}`, 'é東😀'.repeat(12_000)];
  const { statements } = await readFiles({
    'a.nt': `<${id}> <x:a> "${value}" .`,
    'b.jsonld': JSON.stringify({ '@id': id, 'x:b': value }),
    'c.csv': `id,x:c\n${id},${value}`,
    'd.rdf': `<rdf:Description ${NAMESPACES} rdf:about="${id}"><d>${value}</d></rdf:Description>`,
  });
  expect(statements).toEqual([...'abcd'].map((name) => `${id} x:${name} "${value}"`));
});

test('N-Triples and N-Quads produce the same graph as Turtle, with and without the fast path', async () => {
  const node = fc.constantFrom('<x:a>', '<x:é#%>', '<x:\\u00e9>', '_:b0');
  const value = fc.constantFrom(
    '""',
    '"a b."',
    '"a\\n\\""',
    '"<x:a>"@en-GB',
    '"a"@EN',
    '"1"^^<x:t>',
    `"1"^^<${XSD}string>`,
  );
  const end = fc.constantFrom(' .\n', '.\r\n', ' .\r', ' . # note.\n', ' .\n\n# <x:no> <x:no> <x:no> .\n');
  const statements = fc.array(fc.tuple(node, fc.oneof(node, value), end), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(statements, async (parts) => {
      const text = parts.map(([subject, object, lineEnd]) => `${subject} <x:p> ${object}${lineEnd}`).join('');
      const { graph } = await readFiles({ 'a.ttl': text });
      for (const name of ['a.nt', 'a.nq']) expect((await readFiles({ [name]: text })).graph).toEqual(graph);
    }),
    { numRuns: 50 },
  );
});

test('a long JSON-LD document keeps its blank nodes and scoped contexts from start to end', async () => {
  const context = { '@vocab': 'x:', kind: '@type', Town: { '@context': { name: 'x:townName' } } };
  const nodes = Array.from({ length: 500 }, (_, i) => ({
    name: 'n'.repeat(500),
    in: { '@id': '_:land' },
    kind: 'Town',
    '@id': `x:${i}`,
  }));
  const { report } = await readFiles({ 'a.jsonld': JSON.stringify({ '@context': context, '@graph': nodes }) });
  expect(report).toMatchObject({ entityCount: 502, tripleCount: 1000, nameProperties: ['x:townName'] });
});

test('a remote context is not fetched, and neither is an external entity', async () => {
  let requestCount = 0;
  const server = createServer((_, response) => response.end(String(++requestCount))).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/context`;
  for (const context of [url, [{}, url], { '@version': 1.1, '@import': url }]) {
    const document = JSON.stringify({ '@context': context, name: 'Ada' });
    await expect(readFiles({ 'a.jsonld': document })).rejects.toThrow(
      /remote contexts are not fetched. Inline that context/,
    );
  }
  for (const systemId of [url, pathToFileURL(createTempFile('secret', 'secret')).href]) {
    const document = `<!DOCTYPE rdf:RDF [<!ENTITY e SYSTEM "${systemId}">]>${RDF_XML.replace('007', '&e;')}`;
    await expect(readFiles({ 'a.rdf': document })).rejects.toThrow('undefined entity');
  }
  expect(requestCount).toBe(0);
});

test('the report counts graph names, duplicates and unmapped keys, each under its file', async () => {
  const { report } = await readFiles({
    'a.nq': formatLines('<x:graph> '),
    'b.nt': formatLines(''),
    'c.jsonld': '{"@id": "x:graz", "x:label": "Graz", "mayor": "Kahr"}',
  });
  expect(report.nameProperties).toEqual(['x:name', 'x:label']);
  expect(report.files.map(({ skipped }) => skipped)).toEqual([
    [{ reason: 'graph names of statements', count: 8, example: 'x:graph' }],
    [{ reason: 'repeated triples and values', count: 8, example: expect.stringMatching(/^x:vienna x:in /) }],
    [{ reason: 'keys that the context gives no IRI', count: 1, example: 'line 1: mayor' }],
  ]);
});

test('progress increases to the size of the files on disk', async () => {
  const files = {
    'a.nt': formatLines('').repeat(1000),
    'b.ttl.gz': gzipSync(TURTLE),
    'c.jsonld': `{${NODE}, ${CONTEXT}}`,
  };
  const calls: number[][] = [];
  await readFiles(files, { onProgress: (...call) => calls.push(call) });
  const total = Object.values(files).reduce((sum, { length }) => sum + length, 0);
  expect(calls.length).toBeGreaterThan(5);
  expect(calls).toEqual(calls.toSorted((a, b) => a[0] - b[0]).map(([read]) => [read, total]));
  expect(calls.at(-1)).toEqual([total, total]);
});

test('the format option applies to a file without an extension, and baseIri resolves relative IRIs', async () => {
  const { statements } = await readFiles({ export: '<a> <b> <c> .' }, { format: 'turtle', baseIri: 'http://x.test/' });
  expect(statements).toEqual(['http://x.test/a http://x.test/b http://x.test/c']);
  await expect(readFiles({ export: '' }, { format: 'yaml' as never })).rejects.toThrow('There is no format "yaml"');
});

test.each([
  ['a.nt', `${'<x:a> <x:b> <x:c> .\n'.repeat(899_999)}<x:a> oops .\n`, /"oops" on line 900000/],
  ['a.nt', `${formatLines('')}<x:a> <x:b> <x:c>\n${formatLines('')}`, /on line 10\b/],
  ['a.nt', '<a> <b> <c> .', /line 1.*name the format turtle/],
  [
    'a.owl',
    `<Ontology xmlns="http://www.w3.org/2002/07/owl#" ${NAMESPACES.split(' ')[0]} ontologyIRI="x:o"/>`,
    /OWL\/XML/,
  ],
  ['a.owl', 'Prefix(:=<x:>)\nOntology(<x:o>)', /functional or Manchester syntax/],
  ['a.jsonld', `{${CONTEXT},\n"@graph": [{${NODE}}`, /line 3: the document is truncated/],
  ['a.jsonld', `{${CONTEXT},\n"name" "Wien"}`, /line 2: Unexpected/],
  ['a.jsonld', '{"@id": "x:a", "x:b": 1}\n{"@id": "x:b"}', /line 2: unexpected text after the end/],
  ['a.jsonld', '{"@id": "x:a b", "x:b": 1}', /lines 1 to 1: .*x:a b/],
])('an invalid %s is rejected with the cause and location (%#)', async (name, content, message) => {
  await expect(readFiles({ [name]: content })).rejects.toThrow(message);
});
