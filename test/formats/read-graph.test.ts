import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readGraph } from '../../src/formats/read-graph.js';
import { createTempFile } from '../support/files.js';
import { buildGraph, listTriples, toNTriples } from '../support/graphs.js';

const N_TRIPLES = `<http://x.test/vienna> <http://x.test/in> <http://x.test/austria> .
<http://x.test/vienna> <http://x.test/name> "Wien"@de .
<http://x.test/vienna> <http://x.test/since> "0881"^^<http://www.w3.org/2001/XMLSchema#gYear> .
`;
const TURTLE = `@prefix : <http://x.test/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:vienna :in :austria ; :name "Wien"@de ; :since "0881"^^xsd:gYear .`;
const RDF_XML = `<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://x.test/">
  <rdf:Description rdf:about="http://x.test/vienna">
    <in rdf:resource="http://x.test/austria"/>
    <name xml:lang="de">Wien</name>
    <since rdf:datatype="http://www.w3.org/2001/XMLSchema#gYear">0881</since>
  </rdf:Description>
</rdf:RDF>`;

const readContent = (name: string, content: string | Uint8Array) => readGraph([createTempFile(name, content)]);

test.each([
  ['a.nt', N_TRIPLES],
  ['a.ttl', TURTLE],
  ['a.rdf', RDF_XML],
  ['pieces.rdf', RDF_XML.replace('Wien', 'W<![CDATA[i]]>e<!-- a comment -->n')],
  ['A.NT.GZ', gzipSync(N_TRIPLES)],
  ['a.owl.gz', gzipSync(RDF_XML)],
  ['utf-16.ttl', Buffer.from(`\ufeff${TURTLE}`, 'utf16le')],
])('%s is read with its tags and datatypes', async (name, content) => {
  const graph = await readContent(name, content);
  expect(listTriples(graph)).toEqual([['http://x.test/vienna', 'http://x.test/in', 'http://x.test/austria']]);
  expect(graph.literals.flat()).toEqual([
    { attribute: 'http://x.test/name', value: 'Wien', language: 'de', datatype: '' },
    {
      attribute: 'http://x.test/since',
      value: '0881',
      language: '',
      datatype: 'http://www.w3.org/2001/XMLSchema#gYear',
    },
  ]);
});

test('any graph round-trips through N-Triples', async () => {
  const iri = fc.constantFrom('a', 'b%', 'caf%C3%A9', '東京', '../up').map((name) => `http://x.test/${name}`);
  const literals = fc.array(fc.tuple(iri, iri, fc.string({ unit: 'grapheme' })));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(iri, iri, iri), { minLength: 1 }), literals, async (links, values) => {
      const graph = buildGraph(links, values);
      expect(await readContent('a.nt', toNTriples(graph))).toEqual(graph);
    }),
  );
});

test('a blank node is local to its file, and has a deterministic id', async () => {
  const text = '_:b0 <http://x.test/p> [ <http://x.test/q> "v" ] .';
  const files = [createTempFile('a.ttl', text), createTempFile('b.ttl', text)];
  expect((await readGraph(files)).entities).toHaveLength(4);
  expect(await readGraph(files.toReversed())).toEqual(await readGraph(files));
  expect((await readContent('a.ttl', text)).entities).toContain('_:b0');
});

test.each([
  ['a.nt', `${N_TRIPLES.repeat(10_000)}<http://x.test/a> oops .`, /a\.nt: .*"oops" on line 30001/],
  ['a.ttl', TURTLE.slice(0, -3), /a\.ttl: .*line 2/],
  ['a.rdf', RDF_XML.slice(0, RDF_XML.indexOf('<since')), /a\.rdf: .*6.*unclosed tag/],
  ['a.rdf', RDF_XML.replace('</name>', '</nom>'), /a\.rdf: .*5/],
  ['a.nt.gz', gzipSync(N_TRIPLES).subarray(0, 60), /a\.nt\.gz: invalid or truncated gzip file/],
  ['a.nt', Buffer.from(N_TRIPLES.replace('Wien', 'Wién'), 'latin1'), /a\.nt: not valid utf-8.*encoding option/],
  ['a.nt', '# nothing\n', /a\.nt: the graph is empty/],
  ['a.xml', '<people xmlns="http://x.test/"><person/></people>', /a\.xml: .*not RDF\/XML/],
  ['a.docx', '', /a\.docx: unknown format/],
])('an invalid %s is rejected with the cause and location (%#)', async (name, content, message) => {
  await expect(readContent(name, content)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

test('the error for a missing file contains its path', async () => {
  await expect(readGraph(['no/such.nt.gz'])).rejects.toThrow('no/such.nt.gz: no such file or directory');
});
