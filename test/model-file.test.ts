import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { align, type AlignOptions, loadModel, saveModel } from '../src/index.js';
import { describeUnusedModel } from '../src/linkage/scoring/saved-model.js';
import { createTempDirectory, createTempFile } from './support/files.js';
import { buildTable, generateGraphPair } from './support/graphs.js';

const { links, ...graphs } = generateGraphPair({ size: 60, hasNames: true });
const graphInput = { ...graphs, seeds: links.slice(0, 30), threads: 1 };
const table = buildTable({ a: { name: 'Ada Byron', city: 'London' }, b: { name: 'Alan Turing', city: 'Wilmslow' } });
const tableInput = { left: table, right: { ...table } };

async function alignWithWarnings(options: AlignOptions) {
  const warnings: string[] = [];
  return { alignment: await align({ ...options, onWarning: (warning) => warnings.push(warning) }), warnings };
}

test.each([
  ['model.json', graphInput],
  ['model.json.gz', tableInput],
])('%s has the features and weights, and nothing about the input', async (name, input) => {
  const { state } = await align(input);
  const file = join(createTempDirectory(), name);
  await saveModel(file, state);
  const model = await loadModel(file);
  expect(model).toStrictEqual({
    version: 1,
    features: state?.features,
    weights: JSON.parse(JSON.stringify(state?.weights)),
  });
  if (name === 'model.json') expect(readFileSync(file, 'utf8')).not.toContain('memo');
  expect((await alignWithWarnings({ ...input, state: model })).warnings).toEqual([]);
});

test('a model takes precedence over a warm start from a run without it', async () => {
  const earlier = await align(graphInput);
  const retrained = await align({ ...graphInput, earlier, state: earlier.state });
  expect(retrained.isWarm).toBe(false);
  expect(retrained.state?.weights).not.toEqual(earlier.state?.weights);
  expect((await align({ ...graphInput, earlier: retrained, state: earlier.state })).isWarm).toBe(true);
});

test.each([
  [tableInput, /^The given model was not used: it lacks \d+ of the \d+ features that soft-pcg has/],
  [{ ...graphInput, method: 'iptranse', iptranse: { epochs: 1 } }, /not used: iptranse cannot start from a model/],
] as const)('a model that does not apply is reported (%#)', async (input, warning) => {
  const { state } = await align(graphInput);
  expect((await alignWithWarnings({ ...input, state })).warnings).toEqual([expect.stringMatching(warning)]);
});

test.each([
  ['left,right\n', 'it is not JSON, or is truncated'],
  ['[]', 'it must be a JSON object'],
  ['{"version": 2}', '"version" must be 1'],
  ['{"version": 1, "features": [1]}', '"features" must be a list of names'],
  ['{"version": 1, "features": ["a"], "weights": [1e300]}', '"weights" must be a list of finite numbers'],
])('%j is not a model', async (text, cause) => {
  const file = createTempFile('model.json', text);
  await expect(loadModel(file)).rejects.toThrow(`${file}: not a kgfuse model: ${cause}`);
});

test('a model with the same features and another number of weights is reported', () => {
  const state = { version: 1, features: ['a'], weights: [1, 2] } as const;
  expect(describeUnusedModel({ ...state, weights: [1] }, state, 'soft-pcg', false)).toContain(
    'but its features need 2',
  );
});

test('a table model whose features are in another order is reported', async () => {
  const { state } = await align(tableInput);
  const reorderedState = state && { ...state, features: state.features.toReversed() };
  const { warnings } = await alignWithWarnings({ ...tableInput, state: reorderedState });
  expect(warnings).toEqual([expect.stringContaining('its features are not in the order')]);
});

test('saving the missing model of a method is an error', async () => {
  await expect(saveModel(join(createTempDirectory(), 'model.json'), undefined)).rejects.toThrow('no model to save');
});
