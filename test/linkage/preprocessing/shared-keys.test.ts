import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/compute/numeric/random.js';
import { align, type AlignOptions, type IdPair } from '../../../src/index.js';
import { createCustomers, type Customer, formatCsv } from '../../support/customers.js';
import { readFiles } from '../../support/reading.js';

const customers = createCustomers(60, 20);
/** The 20 identical customers then tie, unless another column counts as evidence. */
const ONE_TO_ONE = { cardinality: 'one-to-one' } as const;
const shuffle = <Row>(rows: readonly Row[], seed: number) => new Random(seed).shuffle(rows);

async function alignRows(leftRows: Customer[], rightRows: Customer[], options: Partial<AlignOptions> = {}) {
  const [left, right] = await Promise.all(
    [leftRows, rightRows].map(async (rows) => (await readFiles({ 'rows.csv': formatCsv(rows) })).graph),
  );
  return align({ left, right, threads: 1, ...options });
}

describe('a shared serial number', () => {
  const addKey = (header: string, isFirst: boolean, formatKey: (index: number) => string) =>
    customers.map((row, index) =>
      isFirst ? { [header]: formatKey(index), ...row } : { ...row, [header]: formatKey(index) },
    );

  test.each([
    ['an ordinary column', 'account_no', false, 'account_no', false, 70_000],
    ['the id column', 'account_no', true, 'account_no', true, 70_000],
    ['a column that counts from 1', 'account_no', true, 'account_no', false, 1],
    ['two columns called id', 'id', true, 'id', true, 70_000],
    ['a column called id and a reference to it', 'id', true, 'account', false, 1],
  ])(
    'distinguishes entities with the same name in %s',
    async (_, leftHeader, isLeftFirst, rightHeader, isRightFirst, firstKey) => {
      const formatKey = (index: number) => String(firstKey + index);
      const [leftRows, rightRows] = [
        shuffle(addKey(leftHeader, isLeftFirst, formatKey), 1),
        shuffle(addKey(rightHeader, isRightFirst, formatKey), 2),
      ];
      const alignment = await alignRows(leftRows, rightRows);
      const getKey = (id: string, rows: Customer[], header: string) =>
        id.startsWith('row-') ? rows[Number(id.slice(4)) - 1][header] : id;
      const links = [...alignment.links()];
      expect(links).toHaveLength(60);
      expect(links.map(({ left }) => getKey(left, leftRows, leftHeader))).toEqual(
        links.map(({ right }) => getKey(right, rightRows, rightHeader)),
      );
      expect(alignment.explain(links[0].left, links[0].right).values.length).toBeGreaterThanOrEqual(2);
    },
  );
});

describe.each(['soft-pcg', 'epea'] as const)('with %s, a row counter', (method) => {
  const [leftRows, rightRows] = ['a', 'b'].map((prefix) =>
    customers.map((row, index) => ({ id: `${prefix}${index}`, ...row })),
  );
  const seeds = method === 'epea' ? leftRows.slice(40).map(({ id }): IdPair => [id, id.replace('a', 'b')]) : [];
  const addCounter = (rows: Customer[], header: string, start: number) =>
    rows.map((row, index) => ({ ...row, [header]: String(start + index) }));
  const listLinks = async (left: Customer[], right: Customer[]) => [
    ...(await alignRows(left, right, { method, seeds, epea: method === 'epea' ? { epochs: 3 } : {} })).links(3),
  ];

  test('changes no link or probability, in shuffled tables or in tables of the same order', async () => {
    const expectedLinks = await listLinks(leftRows, rightRows);
    const [shuffledLeft, shuffledRight] = [shuffle(leftRows, 1), shuffle(rightRows, 2)];
    expect(await listLinks(addCounter(shuffledLeft, 'ticket', 501), addCounter(shuffledRight, 'ticket', 501))).toEqual(
      expectedLinks,
    );
    const addCounters = (rows: Customer[]) => addCounter(addCounter(rows, '', 0), 'No.', 1);
    expect(await listLinks(addCounters(leftRows), addCounters(rightRows))).toEqual(expectedLinks);
  });
});

test.each(['id', '', 'row'])(
  'an id column %j that counts the lines of two equally ordered tables is not evidence',
  async (header) => {
    const rows = customers.map((row, index) => ({ [header]: String(index + 1), ...row }));
    expect([...(await alignRows(rows, rows, ONE_TO_ONE)).links()]).toHaveLength(40);
  },
);

test('independent serial ids with gaps are not evidence', async () => {
  const [left, right] = [1, 2].map((seed) =>
    shuffle(customers, seed).map((row, index) => ({ person_id: String(900 + 7 * index), ...row })),
  );
  const alignment = await alignRows(left, right, ONE_TO_ONE);
  expect([...alignment.links()]).toHaveLength(40);
  expect(alignment.correspondences().map(({ left }) => left)).not.toContain('person_id');
});

test.each(['entry', 'customer_no'])('a column %j that numbers two sorted tables is not evidence', async (header) => {
  const rows = customers
    .toSorted((a, b) => a.name.localeCompare(b.name, 'en'))
    .map((row, index) => ({ ...row, [header]: String(index + 1) }));
  expect([...(await alignRows(rows, rows, ONE_TO_ONE)).links()]).toHaveLength(40);
});
