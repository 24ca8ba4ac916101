import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGREEMENTS } from '../../../src/linkage/features/comparators/agreement.js';
import { compareFields } from '../../../src/linkage/features/comparators/compare-values.js';
import { buildValueTables } from '../../../src/linkage/features/comparators/value-table.js';
import { buildTable } from '../../support/graphs.js';

function compareTexts(a: string, b: string) {
  const valueTables = buildValueTables(buildTable({ x: { value: a } }), buildTable({ y: { value: b } }));
  return AGREEMENTS[compareFields(valueTables, 0, 0)];
}

test.each([
  ['1815-12-10', '10 Dec 1815', 'equal'],
  ['1815-12-10T00:00:00Z', 'December 10th, 1815', 'equal'],
  ['1815-12-10', '12/10/1815', 'equal'],
  ['1815-12-10', '10.12.1815', 'equal'],
  ['1815-12-10', '1815-10-12', 'close'],
  ['1815-12-10', '1815', 'close'],
  ['1815-12-10', 'Dec 1815', 'close'],
  ['1815-12-10', '1815-03-04', 'similar'],
  ['1815-12-10', '1915-12-10', 'different'],
  ['19530903', '03/09/1953', 'equal'],
  ['Marathon 2019', '2019-03', 'distant'],
  ['1.234.567', '1234567', 'equal'],
  ['$1,995.00', '1995', 'equal'],
  ['1.234,50 €', '1234.5', 'equal'],
  ['100', '102', 'similar'],
  ['1.5', '15', 'different'],
  ['-7', '7', 'different'],
  ['K-4471', 'k 4471', 'equal'],
  ['12345678901234567890', '12345678901234567891', 'close'],
  ['Москва', 'Moskva', 'equal'],
  ['毛泽东', 'Mao Zedong', 'equal'],
  ['Émile Borel', 'EMILE BOREL', 'equal'],
  ['Alan Turing', 'Turing, Alan', 'close'],
  ['Alan Turing', 'Grace Hopper', 'different'],
])('%s and %s are %s', (a, b, expected) => {
  expect(compareTexts(a, b)).toBe(expected);
});

test('agreement is symmetric, and a value equals itself', () => {
  const date = fc.date({ min: new Date(0), max: new Date(2e12), noInvalidDate: true });
  const value = fc.oneof(
    fc.stringMatching(/^x[a-c 1]{0,9}$/),
    fc.integer().map(String),
    date.map((day) => day.toISOString()),
    date.map((day) => day.toLocaleDateString('en-US')),
  );
  fc.assert(
    fc.property(value, value, (a, b) => {
      expect(compareTexts(a, b)).toBe(compareTexts(b, a));
      expect(compareTexts(a, a)).toBe('equal');
    }),
    { numRuns: 300 },
  );
});

test.each([
  ['1.234', ['12,50', '7,5 €'], '1234', 'equal'],
  ['1.234', ['12,50'], '1.234', 'different'],
  ['1,234', ['2.000.000'], '1.234', 'equal'],
  ['1 234,567', ['0,125'], '1234.567', 'equal'],
  ['1.5', ['12,50', '3,25'], '1.5', 'equal'],
  ['1.234', ['12.50', '3.25', '7,5'], '1.234', 'equal'],
  ['1.234', ['25.01.1980', '10.0.0.1', '5.678'], '1.234', 'equal'],
  ['1,234', ['12.50'], '1234', 'equal'],
])(
  '%s in a column with %j, and %s in a column of decimal points, are %s',
  (value, otherValues, rightValue, expected) => {
    const otherRows = Object.fromEntries(otherValues.map((amount, index) => [`other${index}`, { amount }]));
    const left = buildTable({ x: { amount: value }, ...otherRows });
    const values = buildValueTables(left, buildTable({ y: { amount: rightValue } }));
    expect(AGREEMENTS[compareFields(values, left.entities.indexOf('x'), 0)]).toBe(expected);
  },
);
