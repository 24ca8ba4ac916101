import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { deriveIriName } from '../../../src/graph/text/iri-names.js';
import { getLocalName } from '../../../src/graph/text/names.js';
import { alignOntologies, listMatches } from '../../support/ontologies.js';

const CLASSES = ':Person a owl:Class . :Document a owl:Class . :Venue a owl:Class .';
const CLASS_MATCHES = ['Document=Document', 'Person=Person', 'Venue=Venue'];

describe('names from IRIs', () => {
  test.each([
    ['ProgramCommittee', 'Program Committee'],
    ['has_a_review', 'has a review'],
    ['hasPCMember', 'has PC Member'],
    ['DiabetesType2', 'Diabetes Type 2'],
    ['Type2Diabetes', 'Type 2 Diabetes'],
    ['mRNA', 'mRNA'],
    ['Apollo_11', 'Apollo 11'],
    ['S%C3%A3o_Paulo', 'São Paulo'],
  ])('%s is named "%s"', (localName, expectedName) => {
    expect(deriveIriName(`http://example.org/ns#${localName}`)).toBe(expectedName);
  });

  test.each(['Q42', 'genid7', 'NCI_C12406', 'MA_0000214', '1234', 'b50e6844-95d4-3d0e-a8e4-04a2028438f6'])(
    '%s is a serial number',
    (localName) => expect(deriveIriName(`http://example.org/${localName}`)).toBeUndefined(),
  );

  test('camel case and underscores give the same words', () => {
    const wordLists = fc.array(fc.stringMatching(/^[G-Z][g-r]{2,8}$/), { minLength: 1, maxLength: 5 });
    fc.assert(
      fc.property(wordLists, fc.constantFrom('', '_'), (words, separator) => {
        expect(deriveIriName(`http://example.org/${words.join(separator)}`)).toBe(words.join(' '));
      }),
      { seed: 1 },
    );
  });

  test('terms without labels match by their IRIs, and explanations show those names', async () => {
    const alignment = await alignOntologies(
      `${CLASSES} :ProgramCommittee a owl:Class .`,
      `${CLASSES} :Programme_committees a owl:Class .`,
    );
    expect(listMatches(alignment)).toEqual([...CLASS_MATCHES, 'ProgramCommittee=Programme_committees'].sort());
    expect(alignment.explain('http://left.example/Person', 'http://right.example/Person').values).toMatchObject([
      { left: { attribute: '(name)', value: 'Person' }, agreement: 'equal' },
    ]);
  });

  test.each(['C', 'term_'])('the serial numbers %s1, %s2… are no evidence', async (prefix) => {
    const turtle = [1, 2, 3, 4, 5].map((number) => `:${prefix}${number} a owl:Class .`).join('\n');
    expect(listMatches(await alignOntologies(turtle, turtle))).toEqual([]);
  });

  test('a label takes precedence over the IRI', async () => {
    const alignment = await alignOntologies(
      ':Bank a owl:Class ; rdfs:label "river shore" .',
      ':Bank a owl:Class ; rdfs:label "financial institution" . :RiverShore a owl:Class .',
    );
    expect(listMatches(alignment)).toEqual(['Bank=RiverShore']);
  });
});

test.each([
  'skos:altLabel "whooping cough"',
  'oio:hasExactSynonym "whooping cough"',
  'obo:IAO_0000118 "whooping cough"',
  'schema:alternateName "whooping cough"',
  'oio:hasRelatedSynonym [ rdfs:label "whooping cough" ]',
  'oio:hasRelatedSynonym :genid1 . :genid1 a oio:Synonym ; rdfs:label "whooping cough"',
  'skosxl:altLabel :label1 . :label1 skosxl:literalForm "whooping cough"',
])('a synonym is a name: %s', async (statement) => {
  const alignment = await alignOntologies(
    `${CLASSES} :L1 a owl:Class ; rdfs:label "pertussis" ; ${statement} .`,
    `${CLASSES} :R1 a owl:Class ; rdfs:label "Whooping cough" .`,
  );
  expect(listMatches(alignment)).toEqual([...CLASS_MATCHES, 'L1=R1'].sort());
  for (const { left } of alignment.explain('http://left.example/L1', 'http://right.example/R1').values)
    expect(left.value).toBeTypeOf('string');
});

test('entities with the same name match only within their kind', async () => {
  const declare = (types: string[]): string =>
    types.map((type, index) => `:e${index} a ${type} ; rdfs:label "review" .`).join('\n');
  const types = ['owl:Class', 'owl:ObjectProperty', 'owl:DatatypeProperty', ':Document'];
  const alignment = await alignOntologies(CLASSES + declare(types), CLASSES + declare(types.toReversed()));
  expect(listMatches(alignment)).toEqual([...CLASS_MATCHES, 'e0=e3', 'e1=e2', 'e2=e1', 'e3=e0']);
  expect(alignment.explain('http://left.example/e0', 'http://right.example/e2').outcome.reason).toBe('different-kinds');
});

describe('auxiliary entities', () => {
  const turtle = `${CLASSES}
    :ontology a owl:Ontology ; rdfs:label "Publications" .
    :Manuscript a owl:Class ; owl:deprecated true .
    :Draft rdfs:subClassOf oio:ObsoleteClass .
    :Document rdfs:subClassOf [ a owl:Restriction ; owl:someValuesFrom [ owl:unionOf (:Person :Venue) ] ] .`;

  test('built-ins, headers, deprecated terms and the blank nodes of axioms get no matches', async () => {
    expect(listMatches(await alignOntologies(turtle, turtle))).toEqual(CLASS_MATCHES);
  });

  test('a seed between deprecated terms is kept', async () => {
    const seeds = [['http://left.example/Draft', 'http://right.example/Draft']] as const;
    expect(listMatches(await alignOntologies(turtle, turtle, { seeds }))).toContain('Draft=Draft');
  });

  const names = ['Nora Quill', 'Abel Stone', 'Ivy Marsh'];
  test.each([
    ['have no parent', names.map((name) => `[] a schema:Person ; schema:name "${name}" .`).join('\n')],
    ['are listed by one IRI', names.map((name) => `:staff schema:member [ schema:name "${name}" ] .`).join('\n')],
  ])('blank nodes that are the records match if they %s', async (_, records) => {
    const matches = listMatches(await alignOntologies(records, records));
    expect(matches.filter((match) => match.startsWith('_:'))).toEqual(['_:#1=_:#1', '_:#2=_:#2', '_:#3=_:#3']);
  });

  test('the blank nodes that describe an entity get no matches, but tell namesakes apart', async () => {
    const describePeople = (towns: string[]): string =>
      [...names, names[0]]
        .map((name, index) => `:p${index} schema:name "${name}" ; schema:address [ schema:town "${towns[index]}" ] .`)
        .join('\n');
    const alignment = await alignOntologies(
      describePeople(['Hull', 'York', 'Bath', 'Leeds']),
      describePeople(['Leeds', 'York', 'Bath', 'Hull']),
    );
    expect(listMatches(alignment)).toEqual(['p0=p3', 'p1=p1', 'p2=p2', 'p3=p0']);
  });
});

test('if few entities have a label, an attribute that holds the names of the other graph is a name too', async () => {
  const titles = Array.from({ length: 30 }, (_, index) => `Symphony ${index}`);
  const { ranking } = await alignOntologies(
    titles.map((title, index) => `:e${index} rdfs:label "${title}" ; :after :e0 .`).join('\n'),
    `:e0 rdfs:label "Overture" .
     ${titles.map((title, index) => `:e${index} :P1 "${title}" ; :P2 "${titles[0]}" ; :P3 :e0 .`).join('\n')}`,
  );
  expect([...ranking.sources.right.nameAttributes].map(getLocalName)).toEqual(['label', 'P1']);
});
