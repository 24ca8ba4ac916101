import { expect, test } from 'vitest';
import { Random } from '../../../src/compute/numeric/random.js';
import type { ModelState } from '../../../src/linkage/scoring/model-state.js';
import { createPairScorer } from '../../../src/linkage/scoring/pair-scorer.js';
import { createPriorNetwork, loadNetwork, saveNetwork } from '../../../src/linkage/scoring/scorer-weights.js';

const defineFeatures = (names: readonly string[]) => names.map((name) => ({ name, description: name }));

const features = defineFeatures(['a', 'b', 'c']);
const random = new Random(1);
const network = createPriorNetwork(features, random);
network.weights.set(network.weights.map(() => random.next() - 0.5));
const state = saveNetwork(network, features);

/** Scores one pair with `state`, with the columns in the key order of `valuesByName`. */
function scorePair(valuesByName: Record<string, number>): number {
  const loaded = loadNetwork(state, defineFeatures(Object.keys(valuesByName)));
  const values = new Float32Array(loaded.width);
  values.set(Object.values(valuesByName));
  return createPairScorer(loaded, 1).scorePairs({ values, stride: loaded.width, pairCount: 1 })[0];
}

test('a network is unchanged by saving it as JSON and loading it', () => {
  expect(loadNetwork(JSON.parse(JSON.stringify(state)) as ModelState, features)).toEqual(network);
});

test('weights are assigned by feature name, so the order of the columns does not affect a score', () => {
  const logOdds = scorePair({ a: 1, b: 5, c: 0 });
  expect(scorePair({ c: 0, a: 1, b: 5 })).toBeCloseTo(logOdds, 5);
  expect(scorePair({ c: 1, a: 5, b: 0 })).not.toBeCloseTo(logOdds, 2);
});

test.each([[['a', 'b']], [['a', 'b', 'd']], [['a', 'b', 'c', 'd']]])('loading for the features %j throws', (names) => {
  expect(() => loadNetwork(state, defineFeatures(names))).toThrow(
    `state has weights for the features [a, b, c], but these graphs need [${names.join(', ')}]`,
  );
});

test('loading a truncated state throws', () => {
  expect(() => loadNetwork({ ...state, weights: state.weights.slice(0, 10) }, features)).toThrow(
    `state has 10 weights, but its features need ${state.weights.length}`,
  );
});
