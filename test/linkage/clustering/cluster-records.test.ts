import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildEntityKeys } from '../../../src/linkage/clustering/cluster-links.js';
import {
  type ClusteringInput,
  clusterRecords,
  LINK_ROLES,
  NO_CONSTRAINTS,
  NO_LABELS,
} from '../../../src/linkage/clustering/cluster-records.js';

type Link = readonly [left: number, right: number, probability: number];

function cluster(recordCount: number, rows: readonly Link[], overrides: Partial<ClusteringInput> = {}) {
  const links = {
    left: Int32Array.from(rows, ([left]) => left),
    right: Int32Array.from(rows, ([, right]) => right),
    probability: Float64Array.from(rows, ([, , probability]) => probability),
  };
  const result = clusterRecords({
    recordCount,
    links,
    threshold: 0.5,
    constraints: NO_CONSTRAINTS,
    labels: NO_LABELS,
    ...overrides,
  });
  return {
    ...result,
    indexes: [...result.clusterIndexes],
    roles: Array.from(result.linkRoles, (role) => LINK_ROLES[role]),
  };
}

/** Links each of `count` records from `first` to the next `degree`. */
const linkBand = (first: number, count: number, degree: number): Link[] =>
  [...Array(count).keys()].flatMap((index) =>
    [...Array(Math.min(degree, count - index - 1)).keys()].map((step): Link => [
      first + index,
      first + index + step + 1,
      0.98,
    ]),
  );

test.each([2, 3, 50])('one confident link does not join two clusters of %i, and is a conflict', (size) => {
  const { clusterCount, roles } = cluster(2 * size, [
    [0, size, 0.97],
    ...linkBand(0, size, 4),
    ...linkBand(size, size, 4),
  ]);
  expect(clusterCount).toBe(2);
  expect(roles[0]).toBe('conflict');
});

test('a cluster of 700 with few links for each record stays whole beside a cluster of two', () => {
  const chords = [...Array(699).keys()].flatMap((index) =>
    [2, 3].map((divisor): Link => [Math.floor(index / divisor), index + 1, 0.99]),
  );
  const { clusterCount, membershipProbability } = cluster(702, [...linkBand(0, 700, 4), ...chords, [700, 701, 0.8]]);
  expect(clusterCount).toBe(2);
  expect(membershipProbability[350]).toBeGreaterThan(0.95);
  expect(membershipProbability[701]).toBe(0.8);
});

test('an uncertain link to a cluster is a weak bridge, and a singleton is as probable as its best link is not', () => {
  const { indexes, roles, membershipProbability } = cluster(4, [
    [0, 1, 0.99],
    [1, 2, 0.7],
    [0, 2, 0.5],
    [2, 3, 0.25],
  ]);
  expect(indexes).toEqual([0, 0, 0, 1]);
  expect(roles).toEqual(['inside', 'weak-bridge', 'inside', 'outside']);
  expect([...membershipProbability.subarray(2)]).toEqual([0.6, 0.75]);
});

test('a rule joins its records despite a low average, and only a confirmation overrides a constraint', () => {
  const links: Link[] = [
    [1, 2, 1],
    [0, 1, 0.99],
    [0, 2, 0.1],
  ];
  expect(cluster(3, links).indexes).toEqual([0, 0, 0]);
  const constraints = {
    ...NO_CONSTRAINTS,
    tags: buildEntityKeys([[], [7], []]),
    cannotLinks: buildEntityKeys([[], [], [7]]),
  };
  expect(cluster(3, links, { constraints }).indexes).toEqual([0, 0, 1]);
  expect(cluster(3, links, { constraints, labels: { confirmed: [[1, 2]], rejected: [] } }).indexes).toEqual([0, 0, 0]);
});

const RECORD_COUNT = 12;
const RECORDS = [...Array(RECORD_COUNT).keys()];
const pairArbitrary = fc.tuple(fc.nat(RECORD_COUNT - 1), fc.nat(RECORD_COUNT - 1)).filter(([a, b]) => a < b);
const scenarioArbitrary = fc.record({
  links: fc.uniqueArray(
    fc.tuple(pairArbitrary, fc.constantFrom(0.05, 0.4, 0.6, 0.9, 0.9, 0.99, 1)).map(([pair, p]): Link => [...pair, p]),
    { selector: ([a, b]) => `${a} ${b}`, maxLength: 40, size: 'max' },
  ),
  confirmed: fc.array(pairArbitrary, { maxLength: 3 }),
  rejected: fc.array(pairArbitrary, { maxLength: 5 }),
  permutation: fc.shuffledSubarray(RECORDS, { minLength: RECORD_COUNT }),
});

test('no rejected pair shares a cluster, and without rejections every confirmed pair does', () => {
  fc.assert(
    fc.property(scenarioArbitrary, ({ links, confirmed, rejected }) => {
      const { indexes, membershipProbability } = cluster(RECORD_COUNT, links, { labels: { confirmed, rejected } });
      expect(rejected.filter(([a, b]) => indexes[a] === indexes[b])).toEqual([]);
      expect(membershipProbability.every((p) => p >= 0 && p <= 1)).toBe(true);
      const unrejected = cluster(RECORD_COUNT, links, { labels: { confirmed, rejected: [] } }).indexes;
      expect(confirmed.filter(([a, b]) => unrejected[a] !== unrejected[b])).toEqual([]);
    }),
    { numRuns: 300 },
  );
});

test('no cluster has two records of a duplicate-free source', () => {
  const uniqueKeys = buildEntityKeys(RECORDS.map((record) => (record < 6 ? [0] : [])));
  fc.assert(
    fc.property(scenarioArbitrary, ({ links }) => {
      const { indexes } = cluster(RECORD_COUNT, links, { constraints: { ...NO_CONSTRAINTS, uniqueKeys } });
      expect(new Set(indexes.slice(0, 6)).size).toBe(6);
    }),
  );
});

test('renumbering the records changes neither the clusters nor the roles of the links', () => {
  fc.assert(
    fc.property(scenarioArbitrary, ({ links, confirmed, rejected, permutation }) => {
      const renumber = ([a, b]: readonly number[]) => [permutation[a], permutation[b]] as const;
      const original = cluster(RECORD_COUNT, links, { labels: { confirmed, rejected } });
      const renumbered = cluster(
        RECORD_COUNT,
        links.map((link): Link => [...renumber(link), link[2]]),
        { labels: { confirmed: confirmed.map(renumber), rejected: rejected.map(renumber) } },
      );
      const indexes = permutation.map((record) => renumbered.indexes[record]);
      const listFirstMembers = (list: number[]) => list.map((index) => list.indexOf(index));
      expect(listFirstMembers(indexes)).toEqual(listFirstMembers(original.indexes));
      expect(renumbered.roles).toEqual(original.roles);
    }),
    { numRuns: 300 },
  );
});
