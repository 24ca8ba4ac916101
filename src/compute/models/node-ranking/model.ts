import * as tf from '@tensorflow/tfjs-core';
import { sumAll } from '../../kernels/tensors.js';
import type { Objective } from '../../numeric/optimizer.js';
import type { Random } from '../../numeric/random.js';

/** Pairs of node indexes as parallel arrays. Each positive node should score higher than its negative node. */
export interface RankingExamples {
  readonly positiveNodes: Int32Array;
  readonly negativeNodes: Int32Array;
}

/** A model that scores the nodes of a graph. */
export interface NodeRankingModel {
  readonly shapes: WeightShapes;
  /** The ranking loss. A batch holds indexes into the model's `RankingExamples`. */
  readonly objective: Objective;
  /** The input of the sigmoid in EPEA's equation 11 or 12: [nodeCount]. */
  computeLogits(weights: Float32Array): Promise<Float32Array>;
}

/** The shapes of the tensors that are concatenated in a model's weight vector. */
export type WeightShapes = readonly number[][];

export function splitWeights(weights: tf.Tensor1D, shapes: WeightShapes): tf.Tensor[] {
  return tf.split(weights, shapes.map(tf.util.sizeFromShape)).map((part, index) => tf.reshape(part, shapes[index]));
}

/** He uniform initialization for matrices and filters. Biases start at 0.1, so that no ReLU is inactive at first. */
export function initializeWeights(shapes: WeightShapes, random: Random): Float32Array {
  return Float32Array.from(
    shapes.flatMap((shape) => {
      const bound = Math.sqrt(6 / tf.util.sizeFromShape(shape.slice(0, -1)));
      const sampleWeight = (): number => (shape.length === 1 ? 0.1 : (2 * random.next() - 1) * bound);
      return Array.from({ length: tf.util.sizeFromShape(shape) }, sampleWeight);
    }),
  );
}

/**
 * EPEA's equation 13, applied to the logits: after the sigmoid, no pair could satisfy the paper's margin of 1 or more.
 */
export function computeMarginLoss(positiveLogits: tf.Tensor, negativeLogits: tf.Tensor, margin: number): tf.Scalar {
  return sumAll(tf.relu(tf.add(tf.sub(negativeLogits, positiveLogits), margin)));
}
