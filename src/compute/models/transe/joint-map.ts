import * as tf from '@tensorflow/tfjs-core';
import type { Vectors } from '../../../graph/model/vectors.js';
import type { Device } from '../../devices/device.js';
import { computeRowL1Norms, readTensors, sumAll, toTensor } from '../../kernels/tensors.js';
import { applyClippedGradient } from './tfjs.js';

/** α of IPTransE's equation 11, with the value from MTransE. */
const SEED_WEIGHT = 5;

/** The map from the left embedding space to the right one: IPTransE's equation 9 or 10. It starts as the identity. */
export class JointMap {
  /** [1, width] for a translation, [width, width] for a linear map. Undefined before the first step. */
  weights: Float32Array | undefined;

  constructor(
    readonly kind: 'translation' | 'linear',
    private readonly device: Device,
  ) {}

  async mapVectors(vectors: Vectors): Promise<Vectors> {
    const [values] = await this.device.run(() =>
      readTensors(() => [this.transform(toTensor(vectors), this.getWeightTensor(vectors.width))]),
    );
    return { ...vectors, values };
  }

  /**
   * One gradient step on equation 11, for seed vectors [seedCount, width]. Updates the map.
   * @returns The updated left and right vectors.
   */
  async trainStep(leftVectors: Vectors, rightVectors: Vectors, learningRate: number): Promise<Vectors[]> {
    const { width } = leftVectors;
    const computeLoss = (weights: tf.Tensor, left: tf.Tensor, right: tf.Tensor): tf.Scalar =>
      tf.mul(sumAll(computeRowL1Norms(tf.sub(this.transform(left, weights), right))), SEED_WEIGHT);
    const [weights, ...updatedVectors] = await this.device.run(() =>
      readTensors(() => {
        const parameters = [this.getWeightTensor(width), toTensor(leftVectors), toTensor(rightVectors)];
        return tf
          .grads(computeLoss)(parameters)
          .map((gradient, index) => applyClippedGradient(parameters[index], gradient, learningRate));
      }),
    );
    this.weights = weights;
    return updatedVectors.map((values) => ({ width, values }));
  }

  private transform(vectors: tf.Tensor, weights: tf.Tensor): tf.Tensor {
    return this.kind === 'linear' ? tf.matMul(vectors, weights) : tf.add(vectors, weights);
  }

  private getWeightTensor(width: number): tf.Tensor2D {
    if (this.weights) return toTensor({ width, values: this.weights });
    return this.kind === 'linear' ? tf.eye(width) : tf.zeros([1, width]);
  }
}
