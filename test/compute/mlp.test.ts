import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-core/dist/register_all_gradients.js';
import fc from 'fast-check';
import { beforeAll, test } from 'vitest';
import { DEVICES } from '../../src/compute/devices/device.js';
import { countWeights } from '../../src/compute/models/mlp/network.js';
import { computeLogits } from '../../src/compute/models/mlp/tfjs.js';
import { WasmMlp } from '../../src/compute/models/mlp/wasm.js';
import { Random } from '../../src/compute/numeric/random.js';
import { expectClose } from './reference.js';

const MAX_ROW_COUNT = 11;

beforeAll(() => DEVICES.cpu.run(() => undefined));

const layerSizes = fc
  .tuple(fc.constantFrom(4, 12, 20), fc.array(fc.constantFrom(8, 16, 24), { minLength: 1, maxLength: 3 }))
  .map(([inputCount, hiddenSizes]) => [inputCount, ...hiddenSizes]);
const batchSizes = fc.array(fc.integer({ min: 1, max: MAX_ROW_COUNT }), { minLength: 1, maxLength: 3 });

test('the Wasm kernel computes the same logits and gradient as TensorFlow.js, in consecutive batches', () => {
  fc.assert(
    fc.property(fc.integer(), layerSizes, batchSizes, (seed, sizes, rowCounts) => {
      const random = new Random(seed);
      const weights = Float32Array.from({ length: countWeights(sizes) }, () => random.next() - 0.5);
      const mlp = new WasmMlp({ sizes, weights }, MAX_ROW_COUNT);
      for (const rowCount of rowCounts) {
        const bytes = Array.from({ length: rowCount * sizes[0] }, () => random.nextInt(256));
        const logitGradients = Float32Array.from({ length: rowCount }, () => 2 * random.next() - 1);
        mlp.quantizedInputs.set(bytes);
        mlp.dequantizeInputs(rowCount);
        tf.tidy(() => {
          const inputs = tf.div<tf.Tensor2D>(tf.tensor2d(bytes, [rowCount, sizes[0]]), 255);
          const forward = (tensor: tf.Tensor) => computeLogits(sizes, tensor as tf.Tensor1D, inputs);
          const { value, grad } = tf.valueAndGrad(forward)(tf.tensor1d(weights), tf.tensor1d(logitGradients));
          expectClose(mlp.computeLogits(rowCount), value.dataSync());
          expectClose(mlp.computeGradient(logitGradients), grad.dataSync());
        });
      }
    }),
    { numRuns: 30 },
  );
});
