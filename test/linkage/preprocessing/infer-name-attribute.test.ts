import { expect, test } from 'vitest';
import { preprocessGraphs } from '../../../src/linkage/preprocessing/preprocess-graphs.js';
import { type LinkageOptions, resolveOptions } from '../../../src/linkage/task/options/linkage-options.js';
import { buildTable } from '../../support/graphs.js';

type Columns = Record<string, readonly string[]>;

const FIRMS = ['Adler Bau', 'Mond Metall', 'Tal Technik', 'Hanse Druck', 'Elbe Glas', 'Kupfer Werk'];
const PEOPLE = ['Ada Byron', 'Alan Turing', 'Grace Hopper', 'Kurt Gödel', 'Emmy Noether', 'John Backus'];
const NOTES = ['pays late', 'good customer', 'ask for Sue', 'moved away', 'wants a visit', 'new this year'];
const TOWNS = ['Bonn', 'Ulm', 'Bonn', 'Ulm', 'Bonn', 'Ulm'];

function getNameAttributes(left: Columns, right: Columns, options: LinkageOptions = {}) {
  const [leftGraph, rightGraph] = [left, right].map((columns) => {
    const getRow = (row: number) =>
      Object.fromEntries(Object.entries(columns).map(([key, cells]) => [key, cells[row]]));
    return buildTable(Object.fromEntries(FIRMS.map((_, row) => [`row-${row}`, getRow(row)])));
  });
  const sources = preprocessGraphs(leftGraph, rightGraph, resolveOptions(options));
  return [...sources.left.nameAttributes, ...sources.right.nameAttributes];
}

test('a name attribute is inferred from its values, in any column, if no header identifies one', () => {
  const right = { Note: NOTES, Vendor: FIRMS.map((firm) => firm.toUpperCase()) };
  expect(getNameAttributes({ Chef: PEOPLE, Firma: FIRMS, Ort: TOWNS }, right)).toEqual(['Firma', 'Vendor']);
  expect(getNameAttributes({ Ort: TOWNS, Firma: FIRMS, Chef: PEOPLE }, right)).toEqual(['Firma', 'Vendor']);
  expect(getNameAttributes({ name: FIRMS }, right)).toEqual(['name', 'Vendor']);
});

test('headers and options take precedence over inference', () => {
  const table = { Firma: FIRMS, Ort: TOWNS };
  expect(getNameAttributes({ ...table, title: NOTES }, { ...table, title: PEOPLE })).toEqual(['title', 'title']);
  expect(getNameAttributes(table, table, { nameProperties: ['Ort'] })).toEqual(['Ort', 'Ort']);
  expect(getNameAttributes(table, table, { ignoredProperties: ['Firma'] })).toEqual([]);
});

test.each([
  ['repeated values', TOWNS],
  ['codes', FIRMS.map((firm, row) => `${firm.slice(0, 3)}-${row}`)],
  ['street addresses', FIRMS.map((firm, row) => `${row + 1} ${firm}`)],
  ['URLs', FIRMS.map((firm) => `https://example.org/${firm.replace(' ', '')}`)],
  ['descriptions', FIRMS.map((firm) => `${firm} `.repeat(20))],
])('%s are not names', (_, cells) => {
  expect(getNameAttributes({ a: cells }, { b: cells })).toEqual([]);
});

test('text that the other graph does not share is not a name', () => {
  expect(getNameAttributes({ a: PEOPLE, town: TOWNS }, { b: NOTES, town: TOWNS })).toEqual([]);
});
