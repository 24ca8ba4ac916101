import { expect, test } from 'vitest';
import { align, type AlignOptions, InputError } from '../../../src/index.js';
import { resolveOptions } from '../../../src/linkage/task/options/linkage-options.js';
import { buildGraph, buildTable } from '../../support/graphs.js';
import { buildPeopleGraphs } from '../../support/people.js';

const listMatches = async (options: AlignOptions) =>
  [...(await align(options)).links()].map(({ left, right }) => `${left}=${right}`).sort();
const [ada, alan] = [{ name: 'Ada Byron' }, { name: 'Alan Turing' }];

test('many-to-one matches duplicates, also to an entity that a confirmed pair has matched', async () => {
  const input = { left: buildTable({ a: ada, b: ada, c: alan }), right: buildTable({ x: ada, y: alan }) };
  expect(await listMatches({ ...input, manyToOne: false })).toEqual(['c=y']);
  expect(await listMatches({ ...input, manyToOne: true })).toEqual(['a=x', 'b=x', 'c=y']);
  expect(await listMatches({ ...input, manyToOne: true, confirmed: [['a', 'x']] })).toEqual(['a=x', 'b=x', 'c=y']);
});

test('types limit what is aligned', async () => {
  expect(await listMatches({ ...buildPeopleGraphs(), types: ['city', 'r:ns#Town'] })).toEqual(
    ['Brno', 'Erlangen', 'London', 'New York'].map((city) => `l:${city}=r:${city}`),
  );
});

test('identifiers override names, unless several entities share them', async () => {
  const left = buildTable({
    a: { ...ada, vat: 'GB 123' },
    b: { name: 'Acme', vat: '0' },
    c: { name: 'Bolt', vat: '0' },
  });
  const right = buildTable({
    x: { ...ada, tax: 'GB 999' },
    y: { name: 'Lovelace', tax: 'gb123' },
    z: { name: 'Bolt', tax: '0' },
  });
  const links = [...(await align({ left, right, identifierProperties: ['vat', 'tax'] })).links()];
  expect(links.map(({ left, right, origin }) => `${left}=${right} ${origin}`).sort()).toEqual([
    'a=y same-identifier',
    'c=z predicted',
  ]);
});

test('ignored properties are not evidence, and name properties count most', async () => {
  const left = buildTable({
    a: { who: ada.name, title: 'Senior Engineer' },
    b: { who: alan.name, title: 'Chief Scientist' },
  });
  const right = buildTable({
    x: { who: ada.name, title: 'Chief Scientist' },
    y: { who: alan.name, title: 'Senior Engineer' },
  });
  expect(await listMatches({ left, right, ignoredProperties: ['who'] })).toEqual(['a=y', 'b=x']);
  expect(await listMatches({ left, right, nameProperties: ['who'] })).toEqual(['a=x', 'b=y']);
});

test('the threshold determines what is accepted, and never gives an entity two matches or breaks a tie', async () => {
  const input = {
    left: buildTable({ a: ada, b: ada, c: alan, d: { name: 'Grace Hopper' } }),
    right: buildTable({ x: ada, y: { name: 'A. Turing' }, v: { name: 'Grace Hopper' }, w: { name: 'Grace Hopper' } }),
  };
  expect(await listMatches({ ...input, cardinality: 'one-to-one', threshold: 0.01 })).toEqual(['c=y']);
  expect(await listMatches({ ...input, cardinality: 'one-to-one', threshold: 1 - 1e-9 })).toEqual([]);
});

test.each([
  [{ types: ['Planet'] }, 'Neither graph has the type "Planet". They have: '],
  [{ ignoredProperties: ['colour'] }, 'Neither graph has the property "colour"'],
  [
    { manyToOne: true, confirmed: [['l:p0', 'r:p0'] as const, ['l:p0', 'r:p1'] as const] },
    'for "l:p0" contradict each other',
  ],
  [{ manyToOne: false, confirmed: [['l:p0', 'r:p0'] as const, ['l:p1', 'r:p0'] as const] }, 'align many to one'],
  [{ confirmed: [['l:p0', 'r:p0'] as const], noCounterpart: { right: ['r:p0'] } }, 'for "r:p0" contradict'],
  [{ cardinality: 'one-to-many' as const, manyToOne: true }, 'manyToOne: true means many-to-one'],
  [{ threshold: 1.5 }, 'threshold must be above 0 and below 1'],
  [{ rejected: [['r:p1', 'l:p1'] as const] }, 'Left and right seem to be swapped'],
])('%j is rejected', async (options, message) => {
  await expect(align({ ...buildPeopleGraphs(), ...options })).rejects.toThrow(message);
});

test('identifiers of different columns, or with other digit groups, are not the same; differing ones separate entities with the same name', async () => {
  const left = buildTable({ a: { ...ada, staff: '105', badge: '7' }, b: { name: 'Acme', staff: '1.11' } });
  const right = buildTable({ x: { ...ada, staff: '7', badge: '105' }, y: { name: 'Bolt', staff: '11.1' } });
  const links = [...(await align({ left, right, identifierProperties: ['staff', 'badge'] })).links()];
  expect(links.filter(({ left, origin }) => left === 'a' || origin === 'same-identifier')).toEqual([]);
});

test('a type includes its subclasses', async () => {
  const buildSide = (prefix: string) =>
    buildGraph(
      [
        [`${prefix}1`, 'type', `${prefix}Author`],
        [`${prefix}Author`, 'subClassOf', 'Person'],
        [`${prefix}2`, 'type', `${prefix}Statue`],
      ],
      [
        [`${prefix}1`, 'name', ada.name],
        [`${prefix}2`, 'name', alan.name],
      ],
    );
  expect(await listMatches({ left: buildSide('l'), right: buildSide('r'), types: ['Person'] })).toEqual(['l1=r1']);
});

test.each<[object, string]>([
  [{ threads: 0 }, 'threads must be an integer from 1 to 64, not 0'],
  [{ threshold: NaN }, 'threshold must be above 0 and below 1, not NaN'],
  [{ types: 'Person' }, 'types must be a list, not "Person"'],
  [{ method: 'epea', epea: { dimensions: 30 } }, 'dimensions must be a multiple of 4, not 30'],
  [
    { method: 'epea', epea: { representations: ['names', 'ids'] } },
    'Each of representations must be names, attributes or seeds, not "ids"',
  ],
  [{ method: 'iptranse', iptranse: { alignAt: [5], mostAligned: [0] } }, 'Each of mostAligned must be above 0, not 0'],
  [{ method: 'iptranse', iptranse: { steepness: 2 } }, 'steepness has no effect unless pairing is nearest'],
])('the error for %j names the option', (options, message) => {
  expect(() => resolveOptions(options)).toThrow(new InputError(message));
});

test('an option that is null or undefined has its default', () => {
  const options: object = { threshold: null, device: undefined, epea: { epochs: null } };
  expect(resolveOptions(options)).toEqual(resolveOptions({}));
});
