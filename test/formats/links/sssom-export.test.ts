import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CurieMap } from '../../../src/formats/links/sssom/curies.js';
import { readLinkRecords } from '../../../src/formats/read-link-records.js';
import { linkText } from '../../../src/formats/write-links.js';
import { GraphBuilder } from '../../../src/graph/graph-builder.js';
import { createTempFile } from '../../support/files.js';
import { readFiles } from '../../support/reading.js';

const [OBO, RDFS] = ['http://purl.obolibrary.org/obo/', 'http://www.w3.org/2000/01/rdf-schema#'];
const LINK = { left: 'http://a.test/terms/1', right: `${OBO}HP_0000118`, probability: 1, match: true, origin: 'known' };

test.each([
  ['a.ttl', `@prefix my: <http://a.test/terms/> . my:1 <${RDFS}label> "Anomalie"@fr, "Anomaly"@en .`],
  [
    'a.rdf',
    `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="${RDFS}" xmlns:my="http://a.test/terms/">
      <rdf:Description rdf:about="${LINK.left}" rdfs:label="Anomaly"/></rdf:RDF>`,
  ],
  [
    'a.jsonld',
    JSON.stringify({ '@context': { my: 'http://a.test/terms/' }, '@id': 'my:1', [`${RDFS}label`]: 'Anomaly' }),
  ],
  ['a.obo', 'idspace: my http://a.test/terms/\n[Term]\nid: my:1\nname: Anomaly'],
])('SSSOM has the labels and the used prefixes of %s', async (name, content) => {
  const { graph: left } = await readFiles({ [name]: content });
  const { graph: right } = await readFiles({
    'b.ttl': `@prefix obo: <${OBO}> . obo:HP_0000118 <${RDFS}label> "Phenotypic abnormality" .`,
  });
  const text = [...linkText([LINK], 'sssom.tsv', {}, { left, right })].join('');
  expect(text).toContain(`#  "my": "http://a.test/terms/"\n#  "HP": "${OBO}HP_"\n#mapping_set_id`);
  expect(text).toContain('\nsubject_id\tsubject_label\tpredicate_id\tobject_id\tobject_label\t');
  expect(text).toContain('\nmy:1\tAnomaly\tskos:exactMatch\tHP:0000118\tPhenotypic abnormality\t');
});

test('labels stay text on one line, and comments and several authors round-trip', async () => {
  const graph = new GraphBuilder().addLiteral(LINK.left, 'name', '=1+1\t"a"\nb').build();
  const decision = { author: 'https://orcid.org/1, https://orcid.org/2', note: '@see\t"a"\n#b' };
  const rows = [{ ...LINK, ...decision, verdict: 'SAME' as const }];
  const text = [...linkText(rows, 'sssom.tsv', {}, { left: graph, right: graph })].join('');
  expect(text).toContain(`\t"'=1+1 ""a"" b"\t`);
  expect(text).toContain('\torcid:1|orcid:2\t');
  expect((await readLinkRecords(createTempFile('s.sssom.tsv', text))).records).toMatchObject([decision]);
});

test('each CURIE expands to its IRI, whichever prefixes the inputs declare', () => {
  const namespace = fc.constantFrom(
    'http://a.test/',
    'http://a.test/b/',
    'http://a.test',
    OBO,
    `${OBO}HP_`,
    'HP:',
    RDFS,
  );
  const prefix = fc.constantFrom('a', 'a_2', 'HP', 'skos', 'ns1', 'é', '1');
  const iri = fc.tuple(namespace, fc.constantFrom('1', 'b/1', 'HP_1', '/x')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(fc.tuple(prefix, namespace)), fc.array(iri), (declarations, iris) => {
      const curieMap = new CurieMap(declarations);
      const curies = iris.map((id) => curieMap.compress(id));
      const namespaces = new Map(curieMap.entries);
      expect(namespaces.get('skos')).toBe('http://www.w3.org/2004/02/skos/core#');
      expect(curies.map((curie) => curie.replace(/^([A-Za-z]\w*):/, (_, name) => namespaces.get(name) ?? ''))).toEqual(
        iris,
      );
    }),
  );
});
