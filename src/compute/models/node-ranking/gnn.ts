import * as tf from '@tensorflow/tfjs-core';
import type { Vectors } from '../../../graph/model/vectors.js';
import type { Device } from '../../devices/device.js';
import { RowIndex } from '../../kernels/row-index.js';
import { computeLossAndGradient, readTensors, toTensor } from '../../kernels/tensors.js';
import type { AttentionGraph } from './attention-graph.js';
import { createTfjsAttentionLayer } from './attention-tfjs.js';
import { createWasmAttentionLayer } from './attention-wasm.js';
import { computeMarginLoss, type NodeRankingModel, type RankingExamples, splitWeights } from './model.js';

export interface Gnn extends NodeRankingModel {
  dispose(): Promise<void>;
}

/**
 * Creates EPEA's propagation model: two attention layers with a residual connection, then equation 12. The node
 * features are [nodeCount, width]. The objective ignores its `batch` and always uses all examples.
 */
export function createGnn(
  graph: AttentionGraph,
  { width, values }: Vectors,
  { positiveNodes, negativeNodes, margin }: RankingExamples & { margin: number },
  device: Device,
): Promise<Gnn> {
  return device.run(() => {
    const nodeCount = values.length / width;
    const shapes = [[width + 3, width], [width + 3, width], [width, 1], [1]];
    const tfjsAttention = device.name === 'cpu' ? undefined : createTfjsAttentionLayer(graph);
    const [firstLayer, secondLayer] = [0, 1].map(() => tfjsAttention?.layer ?? createWasmAttentionLayer(graph, width));
    const features = toTensor({ width, values });
    const [positiveRows, negativeRows] = [positiveNodes, negativeNodes].map((nodes) => new RowIndex(nodes, nodeCount));

    const forward = (weights: tf.Tensor1D): tf.Tensor2D => {
      const [firstWeights, secondWeights, outputWeights, bias] = splitWeights(weights, shapes) as tf.Tensor2D[];
      const embeddings = tf.add(features, secondLayer(firstLayer(features, firstWeights), secondWeights));
      return tf.add(tf.matMul(embeddings, outputWeights), bias);
    };
    const computeLoss = (weights: tf.Tensor1D): tf.Scalar => {
      const logits = forward(weights);
      return computeMarginLoss(positiveRows.gather(logits), negativeRows.gather(logits), margin);
    };
    return {
      shapes,
      objective: (weights) => device.run(() => computeLossAndGradient(computeLoss, weights)),
      computeLogits: (weights) => device.run(async () => (await readTensors(() => [forward(tf.tensor1d(weights))]))[0]),
      dispose: () => device.release([features, positiveRows, negativeRows, ...(tfjsAttention ? [tfjsAttention] : [])]),
    };
  });
}
