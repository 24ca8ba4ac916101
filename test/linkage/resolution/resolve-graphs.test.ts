import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { groupBy } from '../../../src/common/group-by.js';
import { resolvePackageFile } from '../../../src/common/package-file.js';
import { Random } from '../../../src/compute/numeric/random.js';
import { ThreadPool } from '../../../src/compute/parallel/thread-pool.js';
import { preprocessSelfJoin } from '../../../src/linkage/preprocessing/preprocess-graphs.js';
import {
  DUPLICATE_FEATURES,
  DuplicateFeatureExtractor,
} from '../../../src/linkage/resolution/duplicates/duplicate-features.js';
import { DuplicatePass } from '../../../src/linkage/resolution/duplicates/duplicate-pass.js';
import { DUPLICATE_SCORER, DUPLICATE_TASKS } from '../../../src/linkage/resolution/duplicates/duplicate-scorer.js';
import { resolveGraphs, type ResolutionOptions, type ResolutionSource } from '../../../src/linkage/resolve-graphs.js';
import { DEFAULT_OPTIONS } from '../../../src/linkage/task/options/linkage-options.js';
import {
  addNoise,
  buildRecordTable,
  generatePeople,
  generateProperName,
  getOtherFirstName,
} from '../../support/records.js';

type Rows = readonly Record<string, string>[];

const people = generatePeople(120, 1);
const createSource = (name: string, rows: Rows, isDuplicateFree = false): ResolutionSource => ({
  name,
  graph: buildRecordTable(name, rows),
  isDuplicateFree,
});

/** Returns the sorted ids of each cluster that has several records, joined by spaces. */
async function findClusters(sources: ResolutionSource[], options: ResolutionOptions = {}) {
  const { clusters } = await resolveGraphs(sources, {}, options);
  const ids = sources.flatMap(({ graph }) => graph.entities);
  const groups = [...groupBy(ids.keys(), (record) => clusters.clusterIndexes[record]).values()];
  return groups
    .flatMap((records) =>
      records.length > 1
        ? records
            .map((record) => ids[record])
            .sort()
            .join(' ')
        : [],
    )
    .sort();
}

const listClusters = (count: number, getIds: (index: number) => string[]) =>
  Array.from({ length: count }, (_, index) => getIds(index).sort().join(' ')).sort();

test('the shipped model fits the features, and each pair has one value for each of them', async () => {
  expect(DUPLICATE_SCORER.acceptsModel(DUPLICATE_SCORER.loadModel())).toBe(true);
  expect(statSync(resolvePackageFile(DUPLICATE_SCORER.file)).size).toBeLessThan(5e5);
  const sources = preprocessSelfJoin(buildRecordTable('a', people), DEFAULT_OPTIONS);
  const { compared, context } = await DuplicatePass.createFirst(
    sources,
    new ThreadPool(DUPLICATE_TASKS, new URL(import.meta.url), 1),
  );
  const extractor = new DuplicateFeatureExtractor(compared, context, new Uint8ClampedArray(DUPLICATE_FEATURES.length));
  const names = new Set(DUPLICATE_FEATURES.filter((name) => !name.startsWith('padding')));
  expect([...new Set(compared.pairs.left.map((_, pair) => extractor.extractFeatures(pair, 0)))]).toEqual([names.size]);
});

test('one source is deduplicated, and twins stay apart', async () => {
  const twins = people
    .slice(100, 103)
    .map((person) => ({ ...person, first_name: getOtherFirstName(person.first_name) }));
  const rows = [...people, ...addNoise(people.slice(0, 40), 2), ...twins];
  expect(await findClusters([createSource('a', rows)])).toEqual(
    listClusters(40, (index) => [`a${index}`, `a${120 + index}`]),
  );
});

test('a source without duplicates has only singletons, even with equal serial numbers in two columns', async () => {
  const rows = people.map((person, index) => ({ ...person, row: String(index), previous_row: String(index - 1) }));
  expect(await findClusters([createSource('a', rows)])).toEqual([]);
});

test('700 spellings of one record form one cluster beside the pairs', async () => {
  const random = new Random(3);
  const streets = Array.from({ length: 30 }, () => `${people[0].street}, ${generateProperName(random)} House`);
  const spellings = addNoise(
    Array.from({ length: 699 }, (_, index) => ({ ...people[0], street: streets[index % 30] })),
    4,
  );
  const clusters = await findClusters([createSource('a', [...people, ...people.slice(1, 11), ...spellings])]);
  expect(clusters.map((ids) => ids.split(' ').length).sort()).toEqual([...Array<number>(10).fill(2), 700]);
});

test('three sources with different columns are linked and deduplicated together', async () => {
  const joined = people
    .slice(0, 60)
    .map(({ first_name, last_name, born }) => ({ name: `${first_name} ${last_name}`, dob: born }));
  const sources = [
    createSource('a', [...people, people[0]]),
    createSource('b', joined),
    createSource('c', addNoise(people.slice(0, 60), 5)),
  ];
  expect(await findClusters(sources)).toEqual(
    listClusters(60, (index) => [`a${index}`, `b${index}`, `c${index}`, ...(index === 0 ? ['a120'] : [])]),
  );
  const { columnMatches } = await resolveGraphs(sources);
  expect(columnMatches).toContainEqual({ leftSource: 0, rightSource: 1, left: 'born', right: 'dob' });
});

test('no cluster has two records of a source that is declared free of duplicates', async () => {
  const clusters = await findClusters([
    createSource('a', [...people, ...people.slice(0, 20)], true),
    createSource('b', people),
  ]);
  expect(clusters.filter((ids) => /a\d+ a/.test(ids))).toEqual([]);
  expect(clusters.length).toBeGreaterThanOrEqual(100);
});

test('many tables with the same columns are scored as one, and each stays free of duplicates', async () => {
  const sources = [...'abcdefgh'].map((name) =>
    createSource(name, name === 'c' ? [...people, people[0]] : people, true),
  );
  let roundCount = 0;
  const clusters = await findClusters(sources, { onProgress: () => void roundCount++ });
  expect(clusters.filter((ids) => /c\d+ c/.test(ids))).toEqual([]);
  expect(clusters.filter((ids) => ids.split(' ').length === 8).length).toBeGreaterThanOrEqual(119);
  expect(roundCount).toBe(DUPLICATE_SCORER.networkSizes.length);
});

test('a never-match rule holds through a source that lacks its column, and under another header', async () => {
  const sources = [
    createSource(
      'a',
      people.map((person) => ({ ...person, licence: 'red' })),
    ),
    createSource('b', people),
    createSource(
      'c',
      people.map((person, index) => ({ ...person, permit: index < 5 ? 'blue' : 'red' })),
    ),
  ];
  const rules = { correspondences: [{ left: 'permit', right: 'licence' }], neverMatchIfDifferent: ['licence'] };
  const clusters = await findClusters(sources, { rules });
  expect(clusters.filter((ids) => /^a[0-4] .*c/.test(ids))).toEqual([]);
  expect(clusters.filter((ids) => /^a.*b.*c/.test(ids))).toHaveLength(115);
});

test('a never-match rule holds through a confirmed pair', async () => {
  const rows = [...people, { ...people[1], licence: 'blue' }].with(0, { ...people[0], licence: 'red' } as never);
  const source = createSource('a', rows);
  const [red, blank, blue] = ['a0', 'a1', 'a120'].map((id) => source.graph.entities.indexOf(id));
  const rules = { neverMatchIfDifferent: ['licence'] };
  const { clusterIndexes } = (await resolveGraphs([source], { confirmed: [[red, blank]] }, { rules })).clusters;
  expect(clusterIndexes[blank]).toBe(clusterIndexes[red]);
  expect(clusterIndexes[blue]).not.toBe(clusterIndexes[red]);
});

test('an always-match rule joins records that share nothing else', async () => {
  const rows = people.map((person, index) => ({ ...person, tax_id: index < 30 ? 'QX-77-A' : '' }));
  const clusters = await findClusters([createSource('a', rows)], {
    rules: { alwaysMatchIfEqual: [{ columns: ['tax_id'] }] },
  });
  expect(clusters.map((ids) => ids.split(' ').length)).toEqual([30]);
});

const createTaxSource = (name: string, offset: number, isDuplicateFree = false): ResolutionSource => {
  const taxIds = ['QX-77-A', 'QX-77-A', `${name}-1`];
  const rows = taxIds.map((taxId, index) => ({ ...people[offset + index], tax_id: taxId }));
  return createSource(name, rows, isDuplicateFree);
};
const TAX_ID_RULES = { alwaysMatchIfEqual: [{ columns: ['tax_id'] }] };

test.each([
  ['an always-match rule', { rules: TAX_ID_RULES }],
  ['an identifier property', { identifierProperties: ['tax_id'] }],
])('%s joins two sources that both repeat a value', async (_, options) => {
  const warnings: string[] = [];
  const sources = [createTaxSource('a', 0), createTaxSource('b', 3)];
  const clusters = await findClusters(sources, { ...options, onWarning: (warning) => warnings.push(warning) });
  expect(clusters).toEqual(['a0 a1 b0 b1']);
  expect(warnings.filter((warning) => warning.includes('forces no match'))).toEqual([]);
});

test('a value that a duplicate-free source repeats forces no match with it', async () => {
  const warnings: string[] = [];
  const sources = [createTaxSource('a', 0), createTaxSource('b', 3, true)];
  const { links } = await resolveGraphs(sources, {}, { rules: TAX_ID_RULES, onWarning: (text) => warnings.push(text) });
  expect(links.probability.filter((probability) => probability === 1)).toHaveLength(1);
  expect(warnings).toContainEqual(expect.stringContaining('forces no match'));
});

test('the result does not depend on the thread count', async () => {
  const population = generatePeople(6000, 6);
  const sources = [createSource('a', [...population, ...addNoise(population.slice(0, 2000), 7)])];
  const [serial, parallel] = [
    await resolveGraphs(sources, {}, { threads: 1 }),
    await resolveGraphs(sources, {}, { threads: 2 }),
  ];
  expect(Buffer.from(parallel.links.probability.buffer).equals(Buffer.from(serial.links.probability.buffer))).toBe(
    true,
  );
  expect(parallel.clusters.clusterCount).toBeLessThan(6020);
});

test.each([
  ['no record', []],
  ['one record', [people[0]]],
  ['records without values', [{ name: '' }, { name: '' }]],
])('a source with %s has no duplicates', async (_, rows) => {
  expect(await findClusters([createSource('a', rows)])).toEqual([]);
});

test.each<[ResolutionOptions, string]>([
  [{ method: 'epea' }, 'Only soft-pcg'],
  [{ cardinality: 'one-to-one' }, 'duplicate-free'],
  [{ ignoredProperties: ['bron'] }, 'No source has the property "bron". They have: born'],
  [{ rules: { neverMatchIfDifferent: ['bron'] } }, 'rules.neverMatchIfDifferent[0] names the column "bron"'],
])('the options %j are rejected', async (options, message) => {
  await expect(findClusters([createSource('a', people)], options)).rejects.toThrow(message);
});
