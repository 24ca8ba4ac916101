import * as tf from '@tensorflow/tfjs-core';
import { InputError } from '../../common/errors.js';
import type { Vectors } from '../../graph/model/vectors.js';
import type { Objective } from '../numeric/optimizer.js';

export function toTensor({ width, values }: Vectors): tf.Tensor2D {
  return tf.tensor2d(values, [values.length / width, width]);
}

/** Runs `compute` and downloads its tensors. All tensors are disposed of before it returns. */
export async function readTensors(compute: () => tf.Tensor[]): Promise<Float32Array[]> {
  const tensors = tf.tidy(compute);
  try {
    return await Promise.all(tensors.map((tensor) => tensor.data<'float32'>()));
  } finally {
    tf.dispose(tensors);
  }
}

export async function computeLossAndGradient(
  computeLoss: (weights: tf.Tensor1D) => tf.Scalar,
  weights: Float32Array,
): ReturnType<Objective> {
  const [[loss], gradient] = await readTensors(() => {
    const { value, grad } = tf.valueAndGrad(computeLoss)(tf.tensor1d(weights));
    return [value, grad];
  });
  if (!Number.isFinite(loss)) throw new InputError(`Training diverged: its loss is ${loss}. Lower the learning rate`);
  return { loss, gradient };
}

/** Defines a unary operation with a custom gradient. `backward` takes the gradient of the output, and the input. */
export function withGradient<T extends tf.Tensor>(
  forward: (input: T) => T,
  backward: (gradient: T, input: T) => T,
): (input: T) => T {
  return tf.customGrad((input, save) => {
    (save as tf.GradSaveFunc)([input as T]);
    return {
      value: forward(input as T),
      gradFunc: (gradient: T, [saved]: tf.Tensor[]) => backward(gradient, saved as T),
    };
  });
}

/** [rowCount, width] → [rowCount, 1]. The built-in gradients would upload a tensor of ones as large as the input. */
export const computeRowL1Norms = withGradient<tf.Tensor2D>(
  (rows) => tf.sum(tf.abs(rows), 1, true),
  (gradient, rows) => tf.mul(tf.sign(rows), gradient),
);

/** The sum of all values, with a gradient that is created on the device. */
export const sumAll = withGradient<tf.Tensor>(
  (values) => tf.sum(values),
  (gradient, values) => tf.mul(tf.onesLike(values), gradient),
) as (values: tf.Tensor) => tf.Scalar;
