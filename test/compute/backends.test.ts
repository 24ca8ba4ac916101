import * as tf from '@tensorflow/tfjs-core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEVICES } from '../../src/compute/devices/device.js';
import { RowIndex } from '../../src/compute/kernels/row-index.js';
import { readTensors } from '../../src/compute/kernels/tensors.js';
import { buildAttentionGraph, removeEdgeTypes } from '../../src/compute/models/node-ranking/attention-graph.js';
import { Cnn } from '../../src/compute/models/node-ranking/cnn.js';
import { createGnn } from '../../src/compute/models/node-ranking/gnn.js';
import {
  initializeWeights,
  type NodeRankingModel,
  type RankingExamples,
} from '../../src/compute/models/node-ranking/model.js';
import { getWeightLayout } from '../../src/compute/models/scorer/network.js';
import { createTfjsObjective } from '../../src/compute/models/scorer/tfjs.js';
import { createWasmObjective } from '../../src/compute/models/scorer/wasm.js';
import { JointMap } from '../../src/compute/models/transe/joint-map.js';
import type { GradientStep } from '../../src/compute/models/transe/model.js';
import { DeviceBatch } from '../../src/compute/models/transe/tfjs.js';
import { createTrainer } from '../../src/compute/models/transe/trainer.js';
import { createWasmTransE } from '../../src/compute/models/transe/wasm.js';
import { Random } from '../../src/compute/numeric/random.js';
import { countTensors, describeEachDevice } from '../support/devices.js';
import * as reference from './reference.js';

const { expectClose, range, splitRows, computeNumericalGradient, sum } = reference;
const MARGIN = 1;

/** WebGPU would forward small tensors to the CPU, so these tests would not run its kernels. */
await DEVICES.webgpu.getBackend().then(
  () => tf.env().set('WEBGPU_CPU_FORWARD', false),
  () => undefined,
);

type Generators = ReturnType<typeof createGenerators>;

function forRandomCases(numRuns: number, check: (generators: Generators) => Promise<void>) {
  const property = fc.asyncProperty(fc.noShrink(fc.integer()), (seed) => check(createGenerators(new Random(seed))));
  return fc.assert(property, { numRuns });
}

function createGenerators(random: Random) {
  const randomInts = (length: number, bound: number, min = 0) =>
    new Int32Array(length).map(() => min + random.nextInt(bound));
  return {
    random,
    randomInts,
    randomFloats: (length: number, min = -0.5) => new Float32Array(length).map(() => min + random.next()),
    pickOne: <T>(...choices: T[]) => choices[random.nextInt(choices.length)],
    randomExamples: (nodeCount: number) => ({
      positiveNodes: randomInts(6, nodeCount),
      negativeNodes: randomInts(6, nodeCount),
      margin: MARGIN,
    }),
  };
}

function createTransECase({ randomInts, randomFloats, pickOne, random }: Generators) {
  const [width, entityCount, relationCount, count] = [pickOne(4, 12), 7, 3, 30];
  const relation = randomInts(count, relationCount, entityCount);
  const batch = {
    head: randomInts(count, entityCount),
    relation,
    tail: randomInts(count, entityCount),
    weight: randomFloats(count, 0),
  };
  const table = { width, values: randomFloats(width * (entityCount + relationCount)) };
  const corruptedPart = pickOne<GradientStep['corruptedPart']>('head', 'relation', 'tail');
  const negativeRows =
    corruptedPart === 'relation' ? { start: entityCount, size: relationCount } : { start: 0, size: entityCount };
  const step = { batch: 0, corruptedPart, negativeRows, offset: random.nextInt(negativeRows.size) };
  const model = { table, batches: [batch], margin: MARGIN };
  const computeLoss = (values: number[]) => reference.computeTransELoss(model, step, values);
  return {
    model,
    step,
    loss: computeLoss([...table.values]),
    expectedGradient: computeNumericalGradient(computeLoss, table.values),
  };
}

function createScorerCase({ randomInts, randomFloats, pickOne, random }: Generators) {
  const [width, stride, sizes] = [pickOne(4, 8), 5, randomInts(4, 6)];
  const network = { width, centre: randomFloats(width, 0), weights: randomFloats(getWeightLayout(width).length) };
  const features = randomFloats(sizes.length * stride * width, 0).map((value) => 100 * value ** 6);
  const targets = sizes.map((size) => random.nextInt(size + 1) - 1);
  const lists = {
    stride,
    sizes,
    features,
    offsets: randomFloats(sizes.length * stride, -2),
    targets,
    unmatchedRate: random.next(),
  };
  const computeLoss = (weights: number[]) => reference.computeScorerLoss(network, lists, weights);
  return {
    network,
    lists,
    loss: computeLoss([...network.weights]),
    expectedGradient: computeNumericalGradient(computeLoss, network.weights),
  };
}

async function expectMatchesReference(
  model: NodeRankingModel,
  weights: Float32Array,
  computeLogits: (weights: number[]) => number[],
  examples: RankingExamples,
) {
  const computeLoss = (shiftedWeights: number[]) =>
    reference.computeRankingLoss(computeLogits(shiftedWeights), examples, MARGIN);
  const { loss, gradient } = await model.objective(weights, range(examples.positiveNodes.length));
  expectClose(await model.computeLogits(weights), computeLogits([...weights]));
  expectClose([loss], [computeLoss([...weights])]);
  expectClose(gradient, computeNumericalGradient(computeLoss, weights));
}

describeEachDevice('kernels and gradients', (device) => {
  const testWithoutLeaks = (name: string, runCount: number, check: Parameters<typeof forRandomCases>[1]) =>
    test(name, async () => {
      const tensorCount = await countTensors(device);
      await forRandomCases(runCount, check);
      expect(await countTensors(device)).toBe(tensorCount);
    });

  testWithoutLeaks('sums by row, with high-degree and empty rows', 8, async ({ randomFloats, pickOne, random }) => {
    const [count, rowCount, width] = [pickOne(1, 50, 5000), pickOne(1, 9, 300), pickOne(1, 8)];
    const keys = new Int32Array(count).map(() => rowCount * random.next() ** 6);
    const values = randomFloats(count * width);
    const [sums] = await device.run(async () => {
      const index = new RowIndex(keys, rowCount);
      return readTensors(() => [index.sum(tf.tensor2d(values, [count, width]))]).finally(() => index.dispose());
    });
    const expected = new Float64Array(rowCount * width);
    values.forEach((value, cell) => (expected[keys[Math.floor(cell / width)] * width + (cell % width)] += value));
    expectClose(sums, expected);
  });

  testWithoutLeaks("TransE's loss", 8, async (generators) => {
    const { model, step, loss, expectedGradient } = createTransECase(generators);
    const { width, values } = model.table;
    const actual = await device.run(async () => {
      const batch = new DeviceBatch(model.batches[0], values.length / width);
      const computeLoss = (table: tf.Tensor2D) => batch.computeLoss(table, step, MARGIN);
      const compute = () =>
        Object.values(tf.valueAndGrad(computeLoss)(tf.tensor2d(values, [values.length / width, width])));
      return readTensors(compute).finally(() => batch.dispose());
    });
    expectClose(actual[0], expectedGradient);
    expectClose(actual[1], [loss]);
  });

  testWithoutLeaks("TransE's trainer lowers the loss and clips the norms", 3, async (generators) => {
    const { model, step } = createTransECase(generators);
    const trainer = await createTrainer(model, device);
    const frozenEpochs = [{ steps: [step], learningRate: 0 }];
    const initialLoss = await trainer.train([...frozenEpochs, ...frozenEpochs]);
    await trainer.train(range(10).map(() => ({ steps: [step], learningRate: 0.005 })));
    expect(await trainer.train(frozenEpochs)).toBeLessThan(initialLoss);
    const norms = splitRows(await trainer.readTable(), model.table.width).map((row) => Math.hypot(...row));
    expectClose(
      norms,
      norms.map((length) => Math.min(1, length)),
    );
    await trainer.dispose();
  });

  testWithoutLeaks('the joint maps learn a translation and a rotation', 1, async ({ randomFloats }) => {
    const leftVectors = { width: 4, values: randomFloats(200) };
    const targets = {
      translation: leftVectors.values.map((value, index) => value + (index % 4) / 10),
      linear: leftVectors.values.map((_, index) => leftVectors.values[index ^ 1]),
    };
    for (const kind of ['translation', 'linear'] as const) {
      const map = new JointMap(kind, device);
      for (const step of range(60))
        await map.trainStep(leftVectors, { width: 4, values: targets[kind] }, 0.03 * (1 - step / 60));
      const { values } = await map.mapVectors(leftVectors);
      expect(sum(Array.from(values, (value, index) => Math.abs(value - targets[kind][index]))) / 200).toBeLessThan(
        0.01,
      );
    }
  });

  testWithoutLeaks(
    "EPEA's attention network",
    6,
    async ({ randomInts, randomFloats, pickOne, randomExamples, random }) => {
      const [nodeCount, width, isEdgeAware, count] = [7, pickOne(4, 8), pickOne(true, true, false), pickOne(0, 9, 9)];
      const edges = {
        source: randomInts(count, nodeCount),
        target: randomInts(count, nodeCount),
        type: new Int32Array(count).map((_, index) => index % 3),
      };
      const [graph, values, examples] = [
        buildAttentionGraph(edges, nodeCount),
        randomFloats(nodeCount * width),
        randomExamples(nodeCount),
      ];
      const gnn = await createGnn(isEdgeAware ? graph : removeEdgeTypes(graph), { width, values }, examples, device);
      const computeLogits = (weights: number[]) =>
        reference.computeGnnLogits(edges, splitRows(values, width), weights, isEdgeAware);
      await expectMatchesReference(gnn, initializeWeights(gnn.shapes, random), computeLogits, examples).finally(
        gnn.dispose,
      );
    },
  );

  testWithoutLeaks("EPEA's CNN", 4, async ({ randomInts, pickOne, randomExamples, random }) => {
    const [nodeCount, [rowCount, columnCount]] = [3, pickOne([1, 1], [2, 3], [5, 4], [3, 8])];
    const [matrices, examples] = [
      { rowCount, columnCount, cells: Uint8Array.from(randomInts(nodeCount * rowCount * columnCount, 256)) },
      randomExamples(nodeCount),
    ];
    const cnn = new Cnn(matrices, 4, examples, device);
    await expectMatchesReference(
      cnn,
      initializeWeights(cnn.shapes, random),
      (weights) => reference.computeCnnLogits(matrices, cnn.shapes, weights),
      examples,
    );
  });

  testWithoutLeaks(
    "EPEA's CNN, on more nodes than one dispatch can take",
    1,
    async ({ randomInts, randomExamples, random }) => {
      const matrices = { rowCount: 1, columnCount: 1, cells: Uint8Array.from(randomInts(66_000, 256)) };
      const cnn = new Cnn(matrices, 4, randomExamples(2), device);
      const weights = initializeWeights(cnn.shapes, random);
      const lastLogits = reference.computeCnnLogits({ ...matrices, cells: matrices.cells.slice(-9) }, cnn.shapes, [
        ...weights,
      ]);
      expectClose((await cnn.computeLogits(weights)).slice(-9), lastLogits);
    },
  );

  testWithoutLeaks("soft-pcg's scorer", 4, async (generators) => {
    const { network, lists, loss, expectedGradient } = createScorerCase(generators);
    const actual = await createTfjsObjective(network, lists, device)(network.weights, range(lists.sizes.length));
    expectClose([actual.loss, ...actual.gradient], [loss, ...expectedGradient]);
  });
});

test("the Wasm TransE kernel moves against the loss's gradient", () =>
  forRandomCases(30, async (generators) => {
    const { model, step, loss, expectedGradient } = createTransECase(generators);
    const { runStep, updateTarget } = createWasmTransE(model, true);
    expectClose([runStep(step, -1), ...updateTarget], [loss, ...expectedGradient]);
  }));

test("the Wasm scorer has the loss's gradient", () =>
  forRandomCases(10, async (generators) => {
    const { network, lists, loss, expectedGradient } = createScorerCase(generators);
    const actual = await createWasmObjective(network, lists)(network.weights, range(lists.sizes.length));
    expectClose([actual.loss, ...actual.gradient], [loss, ...expectedGradient]);
  }));

describeEachDevice(
  'device errors',
  (device) =>
    test('a tensor that exceeds the GPU limit rejects, and the device stays usable', async () => {
      const size = 64 * Math.ceil(Math.sqrt((await device.getBackend()).maxTensorSize) / 60);
      const createOversizedTensor = () => [tf.max(tf.add(tf.ones([size, 1]), tf.ones([1, size])))];
      await expect(device.run(() => readTensors(createOversizedTensor))).rejects.toThrow(/^The GPU failed: /);
      expect(await device.run(() => readTensors(() => [tf.sum(tf.ones([2000]))]))).toEqual([Float32Array.of(2000)]);
    }),
  [DEVICES.webgpu],
);
