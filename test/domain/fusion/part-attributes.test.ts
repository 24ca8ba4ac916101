import { expect, test } from 'vitest';
import { findPartWholePairs } from '../../../src/domain/fusion/part-attributes.js';
import { PropertyMapping } from '../../../src/domain/fusion/property-mapping.js';
import { getLabels } from '../../../src/graph/text/names.js';
import type { Correspondence } from '../../../src/linkage/explanation/correspondences.js';

const toLiterals = (row: Record<string, string>) =>
  Object.entries(row).map(([attribute, value]) => ({ attribute, value, language: '', datatype: '' }));

function createCorrespondence(left: string, right: string): Correspondence {
  return { kind: 'attribute', left, right, inverse: false, strength: 0.8, support: 10 };
}

/** Each row is `left value|right value`, for two corresponding attributes with uninformative names. */
function findPartSide(rows: string[]) {
  const links = rows
    .map((row) => row.split('|'))
    .map(([a, b]) => ({ left: toLiterals({ a }), right: toLiterals({ b }) }));
  return findPartWholePairs(links, [createCorrespondence('a', 'b')]).at(0)?.partSide;
}

test.each([
  ['right', ['Ida Frost|Frost', 'Joe Penn|Penn', 'Kim Vale|Vael']],
  ['left', ['4 Elm Rd|4 Elm Road, Leeds', '9 Oak St.|9 Oak Street, York']],
  ['left', ['1815|10 Dec 1815', '1912|1912-06-23']],
  ['left', ['张|张伟', '王|王芳']],
  ['right', ['ida@one.example|one.example', 'joe@two.example|two.example']],
  [undefined, ['Ida Frost|I. Frost', 'Joe Penn|Penn, Joe']],
  [undefined, ['Acme Trading Ltd|Acme Trading', 'Nordwind GmbH|Nordwind']],
  [undefined, ['5|5 kg', '7|7 kg']],
  [undefined, ['Alien (film)|Alien', 'Heat (film)|Heat', 'Casablanca|Casablanca', 'Vertigo|Vertigo']],
])('the part side is %s for %j', (expectedSide, rows) => {
  expect(findPartSide(rows)).toBe(expectedSide);
});

test('an attribute is a part of one with the same name only if its sibling attributes hold the remainder', () => {
  const findPairs = (right: Record<string, string>) =>
    findPartWholePairs([{ left: toLiterals({ address: '4 Elm Road, Leeds' }), right: toLiterals(right) }], []);
  expect(findPairs({ address: '4 Elm Road', town: 'Leeds' })).toEqual([
    { left: 'address', right: 'address', partSide: 'right' },
  ]);
  expect(findPairs({ address: '4 Elm Road', phone: '555' })).toEqual([]);
});

test('a whole whose parts are in the other graph is fused only with an attribute that has the same words', () => {
  const links = [
    ['Ida', 'Frost'],
    ['Joe', 'Penn'],
  ].map(([given, family]) => ({
    left: toLiterals({ person: `${given} ${family}` }),
    right: toLiterals({ given, family, login: given[0] + family, sort_key: `${family}, ${given}` }),
  }));
  const getFusedNames = (...attributes: string[]) => {
    const correspondences = attributes.map((attribute) => createCorrespondence('person', attribute));
    const alignment = { id: 1, left: 1, right: 2 };
    const partWholePairs = findPartWholePairs(links, correspondences);
    const propertyMapping = new PropertyMapping([{ alignment, correspondences, partWholePairs }]);
    return propertyMapping.getProperty({ name: 'person', isOutgoing: true }, 1).names;
  };
  expect(getFusedNames('family', 'login')).toEqual(['person']);
  expect(getFusedNames('family', 'login', 'sort_key')).toEqual(['person', 'sort_key']);
});

test('a part is not joined with its whole through a third graph', () => {
  const createMapping = (left: number, right: number, correspondence: Correspondence) => ({
    alignment: { id: left, left, right },
    correspondences: [correspondence],
  });
  const propertyMapping = new PropertyMapping([
    {
      ...createMapping(1, 2, createCorrespondence('name', 'surname')),
      partWholePairs: [{ left: 'name', right: 'surname', partSide: 'right' }],
    },
    createMapping(2, 3, createCorrespondence('surname', 'name')),
  ]);
  expect(propertyMapping.getProperty({ name: 'name', isOutgoing: true }, 1).names).toEqual(['name']);
});

test.each([
  ['Ida Frost', { first_name: 'Ida', last_name: 'Frost' }],
  ['Ida May Frost', { LastName: 'Frost', MiddleName: 'May', FirstName: 'Ida' }],
  ['Ida Frost', { 'http://schema.org/familyName': 'Frost', 'http://schema.org/givenName': 'Ida' }],
  ['Ida Frost', { title: 'Dr', fname: 'Ida', lname: 'Frost' }],
  ['Ida Frost', { name: 'Ida', surname: 'Frost' }],
  ['Ida Frost', { Name: 'Frost', Vorname: 'Ida' }],
  ['Ida Frost', { name: 'Frost', first_name: 'Ida', last_name: 'Frost' }],
  ['Ida M. Frost', { first_name: 'Ida', last_name: 'Frost', name: 'Ida M. Frost' }],
  ['张伟', { given_name: '伟', family_name: '张' }],
  ['Emma', { title: 'Emma', author_first_name: 'Jane', author_last_name: 'Austen' }],
  ['Rose', { name: 'Rose', family_name: 'Rosaceae' }],
  ['Frost', { last_name: 'Frost' }],
])('the label is %s for %j', (expectedLabel, row) => {
  expect(getLabels(toLiterals(row)).labels).toEqual([expectedLabel]);
});
