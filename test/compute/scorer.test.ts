import * as tf from '@tensorflow/tfjs-core';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { DEVICES } from '../../src/compute/devices/device.js';
import { getWeightLayout } from '../../src/compute/models/scorer/network.js';
import { createTfjsObjective, scoreCandidates } from '../../src/compute/models/scorer/tfjs.js';
import { createWasmObjective, createWasmScorer } from '../../src/compute/models/scorer/wasm.js';
import { minimizeWithAdam } from '../../src/compute/numeric/optimizer.js';
import { Random } from '../../src/compute/numeric/random.js';
import { expectClose } from './reference.js';

beforeAll(() => DEVICES.cpu.run(() => undefined));

function createCase(seed: number, width: number, listCount: number) {
  const random = new Random(seed);
  const stride = 5;
  const createFloats = (length: number, sample: () => number) => Float32Array.from({ length }, sample);
  const weights = createFloats(getWeightLayout(width).length, () => random.next() - 0.5);
  const sizes = Int32Array.from({ length: listCount }, () => random.nextInt(stride + 1));
  const lists = {
    stride,
    sizes,
    features: createFloats(listCount * stride * width, () => (random.next() < 0.3 ? 0 : 100 * random.next() ** 6)),
    offsets: createFloats(listCount * stride, () => -3 * random.next()),
    targets: sizes.map((size) => random.nextInt(size + 1) - 1),
    unmatchedRate: random.next(),
  };
  return { network: { width, centre: createFloats(width, () => random.next()), weights }, lists, random };
}

const cases = fc
  .tuple(fc.integer(), fc.constantFrom(4, 12, 32), fc.integer({ min: 1, max: 6 }))
  .map((args) => createCase(...args));

test('the Wasm kernel computes the same scores as TensorFlow.js', async () => {
  await fc.assert(
    fc.asyncProperty(cases, async ({ network, lists }) => {
      const count = lists.offsets.length;
      const scorer = createWasmScorer(network, count);
      scorer.features.set(lists.features);
      const features = tf.tensor2d(lists.features, [count, network.width]);
      expectClose(scorer.score(count), await scoreCandidates(network, tf.tensor1d(network.weights), features).data());
    }),
  );
});

test('the Wasm kernel computes the same loss and gradient as TensorFlow.js, which leaks no tensor', async () => {
  const initialTensorCount = tf.memory().numTensors;
  await fc.assert(
    fc.asyncProperty(cases, async ({ network, lists }) => {
      const batch = [...lists.sizes.keys()].reverse();
      const wasmResult = await createWasmObjective(network, lists)(network.weights, batch);
      const tfjsResult = await createTfjsObjective(network, lists, DEVICES.cpu)(network.weights, batch);
      expectClose([wasmResult.loss], [tfjsResult.loss]);
      expectClose(wasmResult.gradient, tfjsResult.gradient);
    }),
  );
  expect(tf.memory().numTensors).toBe(initialTensorCount);
});

test('training lowers the loss, even with fewer lists than a batch', async () => {
  const { network, lists, random } = createCase(3, 12, 6);
  const objective = createWasmObjective(network, { ...lists, unmatchedRate: 0 });
  const computeLoss = async () => (await objective(network.weights, [...lists.sizes.keys()])).loss;
  const initialLoss = await computeLoss();
  const prior = new Float32Array(network.weights.length);
  await minimizeWithAdam(
    network.weights,
    objective,
    { exampleCount: 6, batchSize: 32, stepCount: 100, learningRate: 0.02, weightDecay: 0.001, prior },
    random,
  );
  expect(await computeLoss()).toBeLessThan(initialLoss / 10);
});
