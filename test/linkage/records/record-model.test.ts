import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resolvePackageFile } from '../../../src/common/package-file.js';
import { ThreadPool } from '../../../src/compute/parallel/thread-pool.js';
import { prepareRun } from '../../../src/linkage/align-graphs.js';
import { comparePairs } from '../../../src/linkage/records/compared-pairs.js';
import { RECORD_FEATURES, RecordFeatureExtractor } from '../../../src/linkage/records/context-features.js';
import { buildPassContext } from '../../../src/linkage/records/pass-context.js';
import { LINK_SCORER } from '../../../src/linkage/records/record-model.js';
import { RECORD_TASKS } from '../../../src/linkage/records/scoring-pass.js';
import { buildTable } from '../../support/graphs.js';
import { buildRecordTable, generatePeople } from '../../support/records.js';

test('the shipped model fits the features, is smaller than 1 MB, and is unchanged by decoding and encoding', () => {
  const model = LINK_SCORER.loadModel();
  expect(LINK_SCORER.acceptsModel(model)).toBe(true);
  expect(statSync(resolvePackageFile(LINK_SCORER.file)).size).toBeLessThan(1e6);
  expect(JSON.stringify(LINK_SCORER.encodeModel(LINK_SCORER.decodeModel(model)).weights)).toBe(
    JSON.stringify(model.weights),
  );
});

test('a model with other features or another number of weights is not a record model', () => {
  const model = LINK_SCORER.loadModel();
  expect(LINK_SCORER.acceptsModel({ ...model, features: model.features.toReversed() })).toBe(false);
  expect(LINK_SCORER.acceptsModel({ ...model, weights: model.weights.slice(1) })).toBe(false);
});

const people = generatePeople(30, 1);

test.each([
  ['people', buildRecordTable('l', people), buildRecordTable('r', people.slice(10))],
  ['one column', buildTable({ a: { name: 'Ada Byron' } }), buildTable({ b: { title: 'Ada King' } })],
])('for %s, each pair has one value for each named feature', async (_, left, right) => {
  const { task } = await prepareRun(left, right, {}, {});
  const threadPool = new ThreadPool(RECORD_TASKS, new URL(import.meta.url), 1);
  const compared = await comparePairs(task, { matches: [], nonMatches: [] }, threadPool);
  const bytes = new Uint8ClampedArray(RECORD_FEATURES.length);
  const extractor = new RecordFeatureExtractor(compared, buildPassContext(compared, compared.initialLogOdds), bytes);
  const names = new Set(RECORD_FEATURES.filter((name) => !name.startsWith('padding')));
  const featureCounts = new Set(compared.pairs.left.map((_, pair) => extractor.extractFeatures(pair, 0)));
  expect([...featureCounts]).toEqual([names.size]);
});
