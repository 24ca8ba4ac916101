import { expect, test } from 'vitest';
import { getLabels } from '../../../src/graph/text/names.js';
import { getEntityTerms, getExactMatchTerm } from '../../../src/graph/text/search-terms.js';
import { buildTable } from '../../support/graphs.js';

test.each([
  ['first_name', 'last_name'],
  ['given_name', 'surname'],
  ['Forename', 'Surname'],
  ['fname', 'lname'],
  ['fname_c1', 'lname_c1'],
  ['name.first', 'name.last'],
  ['Vorname', 'Nachname'],
  ['Vorname', 'Name'],
  ['Prénom', 'Nom'],
  ['nombre', 'apellidos'],
  ['nome', 'cognome'],
  ['voornaam', 'achternaam'],
])('labels and search use the whole name in %s and %s', (givenHeader, familyHeader) => {
  const [literals] = buildTable({ a: { [givenHeader]: 'Nora', [familyHeader]: 'Quill', city: 'Leeds' } }).literals;
  expect(getLabels(literals).labels).toEqual(['Nora Quill']);
  expect(getEntityTerms('a', literals).names).toEqual(
    expect.arrayContaining([getExactMatchTerm('Nora Quill'), 'nora', 'quill']),
  );
});
