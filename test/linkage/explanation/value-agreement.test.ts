import { expect, test } from 'vitest';
import { align } from '../../../src/index.js';
import { buildTable } from '../../support/graphs.js';

/** A left value, a right value, and whether they are reported as equal. */
const CASES: [string, string, boolean][] = [
  ['8', '8%', false],
  ['$8', '€8', false],
  ['jo.el@x.example', 'joe.l@x.example', false],
  ['07/08/2022 open', '07/08/2022 closed', false],
  ['2022-08-07T10:00', '2022-08-07T15:00', false],
  ['1.250', '1250', true],
  ['9,5', '9.50', true],
  ['25 Jun 2022', '2022-06-25', true],
  ['.75', '0.750', true],
];

test('an explanation reports as equal exactly the values that fusion merges', async () => {
  const [left, right] = ([0, 1] as const).map((side) =>
    buildTable(Object.fromEntries(CASES.map((values, index) => [`${side}-${index}`, { term: values[side] }]))),
  );
  const seeds = CASES.map((_, index) => [`0-${index}`, `1-${index}`] as const);
  const alignment = await align({ left, right, seeds });
  const reported = seeds
    .flatMap((pair) => alignment.explain(...pair).values)
    .map((compared) => [compared.left.value, compared.right.value, compared.agreement === 'equal']);
  expect(reported).toEqual(CASES);
});

test('a date that is split over several columns is compared and shown as one value', async () => {
  const names = ['Nora Quill', 'Otto Marsh', 'Ida Brandt', 'Paul Okafor', 'Lena Varga', 'Hugo Sand'];
  const buildSide = (getCells: (row: number) => Record<string, string>) =>
    buildTable(Object.fromEntries(names.map((name, row) => [name[0], { name, ...getCells(row) }])));
  const alignment = await align({
    left: buildSide((row) => ({ year: `19${row + 3}7`, month: `${((5 * row) % 12) + 1}`, day: `${28 - 3 * row}` })),
    right: buildSide((row) => ({ born: `${28 - 3 * row}.${((5 * row) % 12) + 1}.19${row + 3}7` })),
  });
  expect(alignment.explain('N', 'N').conflicts).toEqual([]);
  expect(alignment.explain('N', 'H').conflicts).toContainEqual(
    expect.objectContaining({
      left: expect.objectContaining({ attribute: 'year + month + day', value: '1937 / 1 / 28' }),
    }),
  );
});

test.each([1, 3])('columns with different headers are compared in tables of %i rows', async (rowCount) => {
  const names = ['Nora Quill', 'Otto Marsh', 'Ida Brandt'].slice(0, rowCount);
  const [left, right] = ['name', 'label'].map((header) =>
    buildTable(Object.fromEntries(names.map((name) => [name[0], { [header]: name }]))),
  );
  const alignment = await align({ left, right, confirmed: [['N', 'N']] });
  expect(alignment.explain('N', 'N').values).toMatchObject([{ agreement: 'equal' }]);
});
