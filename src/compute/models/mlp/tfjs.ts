import * as tf from '@tensorflow/tfjs-core';
import { listLayers } from './network.js';

/** The definition of an `Mlp`, against which its Wasm kernel is tested: inputs [rowCount, sizes[0]] → [rowCount]. */
export function computeLogits(sizes: readonly number[], weights: tf.Tensor1D, inputs: tf.Tensor2D): tf.Tensor1D {
  const outputs = listLayers(sizes).reduce((activations, { inputCount, outputCount, kernel, bias }, index) => {
    const matrix = tf.reshape(tf.slice(weights, kernel, inputCount * outputCount), [inputCount, outputCount]);
    const sums = tf.add<tf.Tensor2D>(tf.matMul(activations, matrix), tf.slice(weights, bias, outputCount));
    return index + 1 < sizes.length ? tf.relu(sums) : sums;
  }, inputs);
  return tf.reshape(outputs, [-1]);
}
