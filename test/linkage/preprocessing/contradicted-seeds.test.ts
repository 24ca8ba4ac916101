import { expect, test } from 'vitest';
import { align, type AlignOptions, type IdPair } from '../../../src/index.js';
import { createCustomers, type Customer } from '../../support/customers.js';
import { buildTable } from '../../support/graphs.js';

const siblings = [
  { name: 'Nora Quill', town: 'Hull', born: '1970' },
  { name: 'Nell Quill', town: 'Hull', born: '1970' },
];
const sameNameRows = [
  { name: 'Nora Quill', town: 'Hull', born: '1970' },
  { name: 'Nora Quill', town: 'Hull', born: '1948' },
];
const trueSeeds = Array.from({ length: 20 }, (_, index): IdPair => [`a${index + 2}`, `b${index + 2}`]);

/** Aligns two copies of a table that starts with `firstRows`, and returns the status of each link of those rows. */
async function alignCopies(firstRows: Customer[], options: Partial<AlignOptions>) {
  const rows = [...firstRows, ...createCustomers(30)];
  const [left, right] = ['a', 'b'].map((prefix) =>
    buildTable(Object.fromEntries(rows.map((row, index) => [prefix + String(index), row]))),
  );
  const alignment = await align({ left, right, threads: 1, ...options });
  const links = [...alignment.links()].filter((link) => ['a0', 'a1'].includes(link.left));
  return {
    alignment,
    statuses: links.map((link) => `${link.left} ${link.right} ${link.match ? 'match' : link.origin}`).sort(),
  };
}

test.each([
  ['as the only seed', siblings, [], 'soft-pcg'],
  ['between entities with the same name', sameNameRows, trueSeeds, 'soft-pcg'],
  ['with epea', siblings, trueSeeds, 'epea'],
] as const)(
  'a seed between similar entities with exact matches elsewhere is suspect %s',
  async (_, rows, seeds, method) => {
    const { statuses } = await alignCopies(rows, { method, seeds: [['a0', 'b1'], ...seeds] });
    expect(statuses).toEqual(['a0 b0 match', 'a0 b1 suspect-seed', 'a1 b1 match']);
  },
);

test('two swapped seeds are both suspect, in a warm run too, until one is confirmed', async () => {
  const earlier = (await alignCopies(siblings, { seeds: trueSeeds })).alignment;
  const seeds: IdPair[] = [['a0', 'b1'], ['a1', 'b0'], ...trueSeeds];
  const { alignment, statuses } = await alignCopies(siblings, { seeds, earlier });
  expect(alignment.isWarm).toBe(true);
  expect(statuses).toEqual(['a0 b0 match', 'a0 b1 suspect-seed', 'a1 b0 suspect-seed', 'a1 b1 match']);
  const confirmed = await alignCopies(siblings, { seeds, confirmed: [['a0', 'b1']], earlier: alignment });
  expect(confirmed.statuses).toEqual(['a0 b1 match', 'a1 b0 match']);
});

test('a seed is kept if its other values agree better than those of the entities with the same names', async () => {
  const left = buildTable({
    a0: { name: 'Nora Quill', email: 'n@x.test' },
    a1: { name: 'Nora Reed', email: 'r@y.test' },
  });
  const right = buildTable({
    b0: { name: 'Nora Reed', email: 'n@x.test' },
    b1: { name: 'Nora Quill', email: 'q@z.test' },
  });
  expect((await align({ left, right, seeds: [['a0', 'b0']] })).suspectSeeds()).toEqual([]);
});
