import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFiles } from '../../support/reading.js';

const OBO = 'http://purl.obolibrary.org/obo/';

/** The statements of `text`, with each IRI reduced to its last path segment and each blank node to `_`. */
async function readStatements(text: string) {
  const { statements } = await readFiles({ 'a.obo': text });
  return statements.map((line) => line.replace(/http:\/\/\S*\//g, '').replace(/_:\w+/g, '_')).sort();
}

test('a document becomes the statements of its OWL translation', async () => {
  const statements = await readStatements(String.raw`format-version: 1.4
ontology: xx
default-namespace: anatomy
! A comment line
[Term]
id: XX:1 ! heart
name: heart {source="a!b"} ! comment
def: "A \"pump\"! It\nbeats." [PMID:1, url:a\,b "a ] b"]
synonym: "cor" EXACT latin [FMA:1] {source="x"}
synonym: "organ" BROAD []
xref: FMA:7088 "Heart"
is_a: XX:2 {source="y"} ! organ
relationship: part_of XX:2
property_value: weight "0.3" xsd:decimal

[Term]
id: XX:2
namespace: old
is_obsolete: true
replaced_by: XX:1

[Typedef]
id: part_of
xref: YY:5
xref: BFO:0000050
is_transitive: true

[Instance]
id: XX:my_heart
instance_of: XX:1
relationship: part_of XX:3
`);
  const expected = `xx.owl 22-rdf-syntax-ns#type owl#Ontology
    xx.owl oboInOwl#hasOBOFormatVersion "1.4"
    xx.owl oboInOwl#default-namespace "anatomy"
    XX_1 22-rdf-syntax-ns#type owl#Class
    XX_1 oboInOwl#id "XX:1"
    XX_1 oboInOwl#hasOBONamespace "anatomy"
    XX_1 rdf-schema#label "heart"
    XX_1 IAO_0000115 "A "pump"! It\nbeats."
    XX_1 oboInOwl#hasExactSynonym "cor"
    XX_1 oboInOwl#hasBroadSynonym "organ"
    XX_1 oboInOwl#hasDbXref "FMA:7088"
    XX_1 rdf-schema#subClassOf XX_2
    XX_1 rdf-schema#subClassOf _
    _ 22-rdf-syntax-ns#type owl#Restriction
    _ owl#onProperty BFO_0000050
    _ owl#someValuesFrom XX_2
    XX_1 xx#weight "0.3"^^decimal
    XX_2 22-rdf-syntax-ns#type owl#Class
    XX_2 oboInOwl#id "XX:2"
    XX_2 oboInOwl#hasOBONamespace "old"
    XX_2 owl#deprecated "true"^^boolean
    XX_2 IAO_0100001 XX_1
    BFO_0000050 22-rdf-syntax-ns#type owl#ObjectProperty
    BFO_0000050 22-rdf-syntax-ns#type owl#TransitiveProperty
    BFO_0000050 oboInOwl#id "part_of"
    BFO_0000050 oboInOwl#shorthand "part_of"
    BFO_0000050 oboInOwl#hasOBONamespace "anatomy"
    BFO_0000050 oboInOwl#hasDbXref "YY:5"
    BFO_0000050 oboInOwl#hasDbXref "BFO:0000050"
    XX_#my_heart 22-rdf-syntax-ns#type owl#NamedIndividual
    XX_#my_heart 22-rdf-syntax-ns#type XX_1
    XX_#my_heart oboInOwl#id "XX:my_heart"
    XX_#my_heart oboInOwl#hasOBONamespace "anatomy"
    XX_#my_heart BFO_0000050 XX_3`;
  expect(statements).toEqual(expected.split('\n    ').sort());
});

test.each([
  ['exact_synonym: "a" []', 'X_1 oboInOwl#hasExactSynonym "a"'],
  ['synonym: "a" []', 'X_1 oboInOwl#hasRelatedSynonym "a"'],
  ['synonym: "a" UK_SPELLING []', 'X_1 oboInOwl#hasNarrowSynonym "a"'],
  ['xref_analog: Wikipedia:Left lung', 'X_1 oboInOwl#hasDbXref "Wikipedia:Left lung"'],
  ['name: N-{2-[amino]ethyl}amide', 'X_1 rdf-schema#label "N-{2-[amino]ethyl}amide"'],
  ['name: left \\\n lung {source=a}', 'X_1 rdf-schema#label "left  lung"'],
  ['intersection_of: X:2\nintersection_of: R:1 X:3', '_ owl#intersectionOf _'],
  ['union_of: X:2\nunion_of: X:3', '_ 22-rdf-syntax-ns#first X_3'],
  ['relationship: R:1 X:2 {cardinality="2"}', '_ owl#qualifiedCardinality "2"^^nonNegativeInteger'],
  ['relationship: R:1 X:2 {cardinality="0"}', '_ owl#complementOf X_2'],
  ['relationship: R:1 X:2 {all_only="true"}', '_ owl#allValuesFrom X_2'],
  ['relationship: R:1 X:2\n[Typedef]\nid: R:1\nis_metadata_tag: true', 'X_1 R_1 X_2'],
  ['[Typedef]\nid: R:1\ntransitive_over: R:2', 'R_1 owl#propertyChainAxiom _'],
  ['[Typedef]\nid: R:1\nis_a: R:2', 'R_1 rdf-schema#subPropertyOf R_2'],
  ['[Term]\nid: 7', 'file:///#7 22-rdf-syntax-ns#type owl#Class'],
])('%j is translated', async (clauses, expected) => {
  const header = 'synonymtypedef: UK_SPELLING "British" NARROW';
  expect(await readStatements(`${header}\n[Term]\nid: X:1\n${clauses}\n`)).toContain(expected);
});

test('imports, OWL axioms, conditional axioms and unknown frames are reported', async () => {
  const { skipped, statements } = await readFiles({
    'a.obo':
      'import: b.obo\nowl-axioms: Ontology()\n[Term]\nid: X:1\nis_a: X:2 {gci_relation="R:1", gci_filler="X:3"}\n[Annotation]\nid: 1\nname: a',
  });
  expect(skipped.map(([, , example]) => example)).toEqual([
    'line 1: b.obo',
    'line 2',
    'line 5',
    'line 7: [Annotation] 1',
  ]);
  expect(statements).toHaveLength(2);
});

test.each([
  ['[Term]\nname: a', /line 2: the \[Term\] on line 1 must be followed by its id/],
  ['[Term]\nid: X:1\n\n[Term]\n', /the \[Term\] on line 4 must be followed by its id/],
  ['[Term]\nid: X:1\nid: X:2', /line 3: an id must directly follow/],
  ['[Term]\nid: X:1 X:2', /line 2: id: expected the end of the line, at 'X:2'/],
  ['[Term]\nid: X:1\ndef: "a', /line 3: def: expected a closing quote/],
  ['[Term]\nid: X:1\ndef: "a "b" c" []', /line 3: def: expected the end of the line/],
  ['[Term]\nid: X:1\n\nsynonym: a', /line 4: synonym: expected text in double quotes/],
  ['[Term]\nid: X:1\nsynonym: "a" SAME []', /line 3: the scope of a synonym must be/],
  ['[Term]\nid: X:1\nrelationship: part_of ! X:2', /line 3: relationship: expected an id/],
  ['[Term]\nid: X:1\nis_a: X:2 {a="b"', /line 3: is_a: expected name="value" or a closing brace/],
  ['[Term]\nid: X:1\nis_obsolete: yes', /line 3: is_obsolete: expected true or false/],
  ['<!DOCTYPE html>', /line 1: expected "tag: value"/],
  ['format-version: 1.2', /a.obo: it has no \[Term\]/],
])('%j is rejected', async (text, message) => {
  await expect(readFiles({ 'a.obo': text })).rejects.toThrow(message);
});

const text = fc.string({ unit: fc.constantFrom(...'aW é😀"\\!{}[]=,:\n\t'), minLength: 1 });
const terms = fc.uniqueArray(fc.record({ id: fc.nat(9), name: text, synonym: text, targetId: fc.nat(9) }), {
  minLength: 1,
  selector: ({ id }) => id,
});
const ESCAPES: Record<string, string> = { '\n': 'n', '\t': 't', ' ': 'W' };
const escapeText = (value: string, pattern: RegExp) =>
  value.replace(pattern, (character) => `\\${ESCAPES[character] ?? character}`);

test('any text is preserved, and the graph is independent of frame order, comments, line breaks and gzip', () =>
  fc.assert(
    fc.asyncProperty(terms, async (generatedTerms) => {
      const frames = generatedTerms.map(({ id, name, synonym, targetId }) => [
        '[Term]',
        `id: X:${id}`,
        `name: ${escapeText(name, /[\\!{\s]/g)}`,
        `synonym: "${escapeText(synonym, /[\\"\n]/g)}" EXACT []`,
        `relationship: part_of X:${targetId}`,
      ]);
      frames.push(['[Typedef]', 'id: part_of', 'xref: BFO:0000050']);
      const { graph, statements } = await readFiles({ 'a.obo': frames.flat().join('\n') });
      for (const { id, name, synonym } of generatedTerms) {
        expect(statements).toContain(`${OBO}X_${id} http://www.w3.org/2000/01/rdf-schema#label "${name}"`);
        expect(statements).toContain(
          `${OBO}X_${id} http://www.geneontology.org/formats/oboInOwl#hasExactSynonym "${synonym}"`,
        );
      }
      const variant = `\uFEFF${frames.toReversed().flat().join(' ! "a\r\n\r\n')}`;
      expect((await readFiles({ 'a.obo.gz': gzipSync(variant) })).graph).toEqual(graph);
    }),
    { numRuns: 50 },
  ));
