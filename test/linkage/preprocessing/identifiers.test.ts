import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align, type IdPair } from '../../../src/index.js';
import { tabulateIdentifiers } from '../../../src/linkage/preprocessing/identifiers/tabulate-identifiers.js';
import { findSharedIdentifierPairs, hasIdentifierConflict } from '../../../src/linkage/task/identifiers.js';
import { createCustomers } from '../../support/customers.js';
import { buildTable } from '../../support/graphs.js';

/** How the first values of two columns compare. The other values show each column's format. */
function compareFirstValues(header: string, leftValues: string[], rightValues: string[]) {
  const graphs = [leftValues, rightValues].map((values) =>
    buildTable(Object.fromEntries(values.map((value, index) => [`e${index}`, { [header]: value }]))),
  );
  const identifiers = tabulateIdentifiers(graphs, [new Set([header]), new Set([header])]);
  const [left, right] = graphs.map(({ entities }) => entities.indexOf('e0'));
  if (hasIdentifierConflict(identifiers, left, right)) return 'different';
  return findSharedIdentifierPairs(identifiers).some((pair) => pair[0] === left && pair[1] === right)
    ? 'same'
    : 'compatible';
}

test.each([
  ...[
    '03/27/1964',
    '27.3.1964',
    '3/27/64',
    '27-MAR-64',
    'Friday, March 27th, 1964',
    '27. März 1964',
    '27 de marzo de 1964',
  ]
    .concat('1964-03-27T00:00:00Z', '1964-03-27 09:30', '1964年3月27日', '19640327', '03271964', '23463')
    .map((spelling) => ['born', ['1964-03-27'], [spelling], 'same']),
  ['born', ['1964-03-27'], ['03/28/1964'], 'different'],
  ['born', ['1964-03-27'], ['1864-03-27'], 'different'],
  ['born', ['1964-03-27'], ['1964'], 'compatible'],
  ['born', ['1964-03-04'], ['03/04/1964'], 'same'],
  ['born', ['1964-03-04'], ['03/04/1964', '25/12/1970'], 'different'],
  ['born', ['04/03/1964', '25/12/1970'], ['03/04/1964', '12/25/1970'], 'same'],
  ['seen', ['2020-05-17T15:00:00'], ['5/17/2020 3:00 PM'], 'same'],
  ['seen', ['2020-05-17 15:00:00+01'], ['2020-05-17T15:00:00+01:00'], 'same'],
  ['seen', ['2020-05-17T15:00:00'], ['2020-05-17T16:00:00'], 'different'],
  ['order', ['2024-01-15-0007'], ['2024-01-15-0008'], 'different'],
  ['phone', ['(415) 555-0134'], ['4155550134'], 'same'],
  ['phone', ['14155550134'], ['415.555.0134'], 'same'],
  ['contact', ['+44 (0)20 7946 0958'], ['020 7946 0958'], 'same'],
  ['contact', ['+39 06 6988 4857'], ['06 69884857'], 'same'],
  ['contact', ['0044 20 7946 0958'], ['020 7946 0958'], 'same'],
  ['mobile', ['0049 30 901820'], ['+49 30 901820'], 'same'],
  ['phone', ['415-555-0134 x12'], ['4155550134'], 'compatible'],
  ['phone', ['+1 415 555 0134'], ['+44 415 555 0134'], 'different'],
  ['phone', ['+1 415 555 0134'], ['415 555 0135'], 'different'],
  ['account', ['14155550134'], ['4155550134'], 'different'],
  ['code', ['000731'], ['731.0'], 'same'],
  ['code', ['K-007'], ['k7'], 'same'],
  ['code', ['0731', '731'], ['731'], 'different'],
  ['code', ['123-45-6789'], ['123456789'], 'same'],
  ['code', ['1.11'], ['11.1'], 'compatible'],
  ['code', ['1.05'], ['1.5'], 'different'],
  ['email', ['Jo.Ann@Example.org'], ['mailto:jo.ann@example.org'], 'same'],
  ['email', ['jo.ann@example.org'], ['joa.nn@example.org'], 'different'],
] as [string, string[], string[], string][])('%s %j and %j are %s', (header, leftValues, rightValues, expected) => {
  expect(compareFirstValues(header, leftValues, rightValues)).toBe(expected);
  expect(compareFirstValues(header, rightValues, leftValues)).toBe(expected);
});

test('a date equals itself in the format of any locale', () => {
  const dates = fc.date({ min: new Date('1930-01-01'), max: new Date('2020-01-01'), noInvalidDate: true });
  const locales = fc.constantFrom('en-US', 'en-GB', 'de', 'fr', 'es', 'it', 'nl', 'ja');
  fc.assert(
    fc.property(dates, locales, fc.constantFrom('short', 'medium', 'long'), (date, locale, dateStyle) => {
      const spelling = date.toLocaleDateString(locale, { dateStyle, timeZone: 'UTC' });
      expect(compareFirstValues('born', [date.toISOString().slice(0, 10)], [spelling]), spelling).toBe('same');
    }),
    { numRuns: 200, seed: 1 },
  );
});

function createTable(prefix: string, formatCode: (index: number) => string) {
  return buildTable(
    Object.fromEntries(
      createCustomers(30).map((row, index) => [`${prefix}${index}`, { ...row, code: formatCode(index) }]),
    ),
  );
}

test.each(['soft-pcg', 'epea'] as const)('%s matches dates that are not unique across formats', async (method) => {
  const left = createTable('a', (index) => `1971-08-${13 + (index % 10)}`);
  const right = createTable('b', (index) => `08/${13 + (index % 10)}/1971`);
  const seeds = Array.from({ length: 20 }, (_, index): IdPair => [`a${index}`, `b${index}`]);
  const warnings: string[] = [];
  const alignment = await align({
    left,
    right,
    seeds,
    method,
    identifierProperties: ['code'],
    onWarning: (warning) => warnings.push(warning),
  });
  expect([...alignment.links()].filter((link) => link.left.slice(1) === link.right.slice(1))).toHaveLength(30);
  expect(warnings).toEqual([]);
});

test('an identifier that excludes most supported matches gives a warning with an example', async () => {
  const [left, right] = [
    createTable('a', (index) => `X${index}`),
    createTable('b', (index) => `${index < 5 ? 'X' : 'Y'}${index}`),
  ];
  const warnings: string[] = [];
  await align({ left, right, identifierProperties: ['code'], onWarning: (warning) => warnings.push(warning) });
  expect(warnings).toEqual([
    expect.stringMatching(/exclude 25 of 30 .* "a(\d+)" \(code "X\1"\) and "b\1" \(code "Y\1"\)/),
  ]);
});
