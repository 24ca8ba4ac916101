import { describe, expect, test } from 'vitest';
import type { AlignOptions } from '../../../src/index.js';
import { alignOntologies, listMatches } from '../../support/ontologies.js';

const COMMON_LABELS = ['Caldby', 'Goldford', 'Pemmore', 'Westham', 'Dunwick', 'Radlow'].flatMap((eponym) =>
  ['syndrome', 'ataxia', 'neuropathy', 'dystrophy', 'anomaly'].map((noun) => `${eponym} ${noun}`),
);

/** Declares the siblings `:t0`, `:t1`…, and further ones that both sides have. In `terms`, `|` precedes a synonym. */
function declareTerms(terms: readonly string[]): string {
  const declare = (prefix: string, term: string, index: number): string => {
    const [label, ...synonyms] = term.split('|');
    const synonymStatements = synonyms.map((synonym) => `; skos:altLabel "${synonym}"`).join(' ');
    return `:${prefix}${index} a owl:Class ; rdfs:subClassOf :root ; rdfs:label "${label}" ${synonymStatements} .`;
  };
  return [
    ':root a owl:Class ; rdfs:label "finding" .',
    ...COMMON_LABELS.map((label, index) => declare('common', label, index)),
    ...terms.map((term, index) => declare('t', term, index)),
  ].join('\n');
}

async function matchTerms(left: string[], right: string[], options?: Partial<AlignOptions>): Promise<string[]> {
  const matches = listMatches(await alignOntologies(declareTerms(left), declareTerms(right), options));
  expect(matches.filter((match) => match.startsWith('common'))).toHaveLength(COMMON_LABELS.length);
  return matches.filter((match) => match.startsWith('t'));
}

test.each([
  ['type 1 diabetes mellitus', 'type 2 diabetes mellitus'],
  ['Harbour Growth Fund II', 'Harbour Growth Fund III'],
  ['upper lobe of left lung', 'upper lobe of right lung'],
  ['hepatitis A virus infection', 'hepatitis B virus infection'],
  ['CD4+ helper lymphocyte', 'CD4- helper lymphocyte'],
  ['deep circumflex iliac vein', 'deep circumflex iliac artery'],
  ['abductor pollicis muscle', 'adductor pollicis muscle'],
  ['sodium sulfate', 'sodium sulfite'],
  ['pulmonary hypertension', 'pulmonary hypotension'],
  ['juvenile rheumatoid arthritis', 'rheumatoid arthritis'],
  ['non-Hodgkin lymphoma', 'Hodgkin lymphoma'],
  ['multiple sclerosis|MS', 'mitral stenosis|MS'],
])('the sibling lookalikes "%s" and "%s" do not match', async (left, right) => {
  expect(await matchTerms([left], [right])).toEqual([]);
});

test.each([
  ['type II diabetes', 'Diabetes, Type 2'],
  ['first cervical vertebra', 'cervical vertebra 1'],
  ['oesophageal tumours', 'Esophageal_Tumor'],
  ['larynx cartilage', 'laryngeal cartilage'],
  ['forelimb bone', 'bone of the fore limb'],
  ["Crohn's disease", 'Crohn disease'],
  ['pulmonary embolism', 'pulmonray embolism'],
  ['pertussis|whooping cough|tussis convulsiva|hundred day cough', 'Bordetella infection|whooping cough'],
])('"%s" and "%s" match', async (left, right) => {
  expect(await matchTerms([left], [right])).toEqual(['t0=t0']);
});

test('a term matches by its label rather than by a synonym', async () => {
  expect(await matchTerms(['sacrum'], ['sacral vertebra|sacrum', 'sacrum'])).toEqual(['t0=t1']);
});

describe('the thesaurus', () => {
  const parts = ['artery', 'vein', 'pelvis', 'capsule'];
  const nameParts = (organ: string): string[] => parts.map((part) => `${organ} ${part}`);

  test('is learned from synonyms', async () => {
    const examples = nameParts('kidney').map((label, index) => `${label}|renal ${parts[index]}`);
    expect(await matchTerms(['kidney cortex'], ['renal cortex'])).toEqual([]);
    expect(await matchTerms(['kidney cortex', ...examples], ['renal cortex'])).toEqual(['t0=t0']);
  });

  test('is learned from seeds', async () => {
    const [left, right] = ['kidney', 'renal'].map((organ) => [`${organ} cortex`, `${organ} artery`, `${organ} vein`]);
    const seeds = [1, 2].map((index) => [`http://left.example/t${index}`, `http://right.example/t${index}`] as const);
    expect(await matchTerms(left, right, { seeds })).toContain('t0=t0');
  });

  test('does not equate words that tell the terms of one graph apart', async () => {
    const contrasts = ['hilum', 'lobe', 'duct', 'nerve'].flatMap((part) => [`liver ${part}`, `spleen ${part}`]);
    expect(await matchTerms([...nameParts('liver'), ...contrasts], nameParts('spleen'))).toEqual([]);
  });
});

test('homonyms are told apart by their parents, also through restrictions', async () => {
  const declare = (parents: string[]): string =>
    parents
      .map((parent, index) => `:${parent} a owl:Class . :c${index} rdfs:label "cortex" ; rdfs:subClassOf`)
      .map((statement, index) => `${statement} [ a owl:Restriction ; owl:someValuesFrom :${parents[index]} ] .`)
      .join('\n');
  const matches = listMatches(await alignOntologies(declare(['Brain', 'Kidney']), declare(['Kidney', 'Brain'])));
  expect(matches).toEqual(['Brain=Brain', 'Kidney=Kidney', 'c0=c1', 'c1=c0']);
});

test('a property matches its counterpart rather than the inverse', async () => {
  const declare = (name: string, domain: string, range: string): string =>
    `:${domain} a owl:Class . :${name} a owl:ObjectProperty ; rdfs:domain :${domain} ; rdfs:range :${range} .`;
  const alignment = await alignOntologies(
    declare('has_an_author', 'Paper', 'Person') + declare('isAuthorOf', 'Person', 'Paper'),
    declare('author', 'Paper', 'Person') + declare('author_of', 'Person', 'Paper'),
  );
  expect(listMatches(alignment)).toEqual(expect.arrayContaining(['has_an_author=author', 'isAuthorOf=author_of']));
});

test('a shared cross-reference matches terms with unrelated names', async () => {
  const declare = (label: string): string => `${declareTerms([label])} :t0 oio:hasDbXref "UMLS:C0043167" .`;
  expect(listMatches(await alignOntologies(declare('pertussis'), declare('whooping cough')))).toContain('t0=t0');
});

test('data that includes a larger, shared schema is scored as data', async () => {
  const schema = COMMON_LABELS.map((label, index) => `schema:C${index} a owl:Class ; rdfs:label "${label}" .`);
  const turtle = `${schema.join('\n')} :p1 a schema:C0 ; schema:name "Nora Quill" .`;
  const { state } = await alignOntologies(turtle, turtle);
  expect(state?.features).toContain('sharedNeighbours');
});
