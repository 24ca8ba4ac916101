import * as tf from '@tensorflow/tfjs-core';
import type { Device } from '../../devices/device.js';
import { computeLossAndGradient } from '../../kernels/tensors.js';
import type { Objective } from '../../numeric/optimizer.js';
import { getWeightLayout, HIDDEN_UNITS, type ScorerNetwork, type TrainingLists } from './network.js';

/** A logit whose exponential is 0, which masks the padding of a list. */
const MASKED_LOGIT = -1e9;

/** features [candidateCount, width] → scores [candidateCount] */
export function scoreCandidates(
  { width, centre }: ScorerNetwork,
  weights: tf.Tensor1D,
  features: tf.Tensor2D,
): tf.Tensor1D {
  const layout = getWeightLayout(width);
  const sliceWeights = (start: number, rowCount: number, columnCount: number): tf.Tensor2D =>
    tf.reshape(tf.slice(weights, start, rowCount * columnCount), [rowCount, columnCount]);
  const inputs = tf.sub<tf.Tensor2D>(tf.log(tf.add(features, 1)), centre);
  const hiddenWeights = sliceWeights(layout.hidden, width, HIDDEN_UNITS);
  const hidden = tf.relu(tf.add(tf.matMul(inputs, hiddenWeights), sliceWeights(layout.hiddenBias, 1, HIDDEN_UNITS)));
  const hiddenScore = tf.matMul(hidden, sliceWeights(layout.output, HIDDEN_UNITS, 1));
  const linearScore = tf.add(tf.matMul(inputs, sliceWeights(layout.skip, width, 1)), sliceWeights(layout.bias, 1, 1));
  return tf.reshape(tf.add(hiddenScore, linearScore), [-1]);
}

/**
 * logits, isTarget [listCount, stride] → the summed cross-entropy. Each list also has a "no match" class with logit 0.
 */
function computeListLoss(logits: tf.Tensor2D, isTarget: tf.Tensor2D, unmatchedRate: number): tf.Scalar {
  const computeLogPartition = (listLogits: tf.Tensor2D): tf.Tensor =>
    tf.logSumExp(tf.concat([listLogits, tf.zeros<tf.Rank.R2>([listLogits.shape[0], 1])], 1), 1);
  const lossWithTarget = tf.sub(computeLogPartition(logits), tf.sum(tf.mul(logits, isTarget), 1));
  const lossWithoutTarget = computeLogPartition(tf.add(logits, tf.mul(isTarget, MASKED_LOGIT)));
  return tf.sum(tf.add(tf.mul(lossWithTarget, 1 - unmatchedRate), tf.mul(lossWithoutTarget, unmatchedRate)));
}

export function createTfjsObjective(network: ScorerNetwork, lists: TrainingLists, device: Device): Objective {
  const { stride, sizes, targets } = lists;
  const listLength = stride * network.width;
  return (weights, batch) => {
    const features = new Float32Array(batch.length * listLength);
    const offsets = new Float32Array(batch.length * stride).fill(MASKED_LOGIT);
    const isTarget = new Float32Array(batch.length * stride);
    batch.forEach((list, row) => {
      features.set(lists.features.subarray(list * listLength, (list + 1) * listLength), row * listLength);
      offsets.set(lists.offsets.subarray(list * stride, list * stride + sizes[list]), row * stride);
      if (targets[list] >= 0) isTarget[row * stride + targets[list]] = 1;
    });
    const shape: [number, number] = [batch.length, stride];
    const computeLoss = (variables: tf.Tensor1D): tf.Scalar => {
      const scores = scoreCandidates(network, variables, tf.tensor2d(features, [offsets.length, network.width]));
      const logits = tf.reshape<tf.Rank.R2>(tf.add(scores, offsets), shape);
      return computeListLoss(logits, tf.tensor2d(isTarget, shape), lists.unmatchedRate);
    };
    return device.run(() => computeLossAndGradient(computeLoss, weights));
  };
}
