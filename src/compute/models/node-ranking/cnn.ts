import * as tf from '@tensorflow/tfjs-core';
import type { Device } from '../../devices/device.js';
import { computeLossAndGradient, readTensors } from '../../kernels/tensors.js';
import type { Objective } from '../../numeric/optimizer.js';
import {
  computeMarginLoss,
  type NodeRankingModel,
  type RankingExamples,
  splitWeights,
  type WeightShapes,
} from './model.js';

/** One similarity matrix per node: `cells` is [nodeCount, rowCount, columnCount], from 0 to 255. At most 8 × 8. */
export interface SimilarityMatrices {
  readonly rowCount: number;
  readonly columnCount: number;
  readonly cells: Uint8Array;
}

const FIRST_LAYER_FILTER_COUNT = 8;
const MAX_CELLS_PER_CHUNK = 2 ** 18;
/** WebGPU rejects a convolution with a batch size above 65,535. */
const MAX_NODES_PER_CHUNK = 2 ** 15;

/**
 * EPEA's attribute model: equations 3 and 11. `outputWidth`, the length of the similarity vector x, is a multiple of 4.
 */
export class Cnn implements NodeRankingModel {
  readonly shapes: WeightShapes;

  constructor(
    private readonly matrices: SimilarityMatrices,
    private readonly outputWidth: number,
    private readonly examples: RankingExamples & { margin: number },
    private readonly device: Device,
  ) {
    const { rowCount, columnCount } = matrices;
    const secondFilterCount = outputWidth / (Math.ceil(rowCount / 4) * Math.ceil(columnCount / 4));
    const getFilterSize = (scale: number): number[] =>
      [rowCount, columnCount].map((length) => (length > scale ? 3 : 1));
    this.shapes = [
      [...getFilterSize(1), 1, FIRST_LAYER_FILTER_COUNT],
      [FIRST_LAYER_FILTER_COUNT],
      [...getFilterSize(2), FIRST_LAYER_FILTER_COUNT, secondFilterCount],
      [secondFilterCount],
      [outputWidth, 1],
      [1],
    ];
  }

  readonly objective: Objective = (weights, batch) => {
    const { positiveNodes, negativeNodes, margin } = this.examples;
    const nodes = [positiveNodes, negativeNodes].flatMap((nodeIndexes) => batch.map((example) => nodeIndexes[example]));
    const computeLoss = (variables: tf.Tensor1D): tf.Scalar => {
      const [positiveLogits, negativeLogits] = tf.split(this.forward(variables, nodes).logits, 2);
      return computeMarginLoss(positiveLogits, negativeLogits, margin);
    };
    return this.device.run(() => computeLossAndGradient(computeLoss, weights));
  };

  computeLogits(weights: Float32Array): Promise<Float32Array> {
    return this.evaluateAllNodes(weights, 'logits', 1);
  }

  /** The similarity vectors x: [nodeCount, outputWidth]. */
  computeVectors(weights: Float32Array): Promise<Float32Array> {
    return this.evaluateAllNodes(weights, 'vectors', this.outputWidth);
  }

  private async evaluateAllNodes(
    weights: Float32Array,
    outputName: 'vectors' | 'logits',
    width: number,
  ): Promise<Float32Array> {
    const cellsPerNode = this.matrices.rowCount * this.matrices.columnCount;
    const nodeCount = this.matrices.cells.length / cellsPerNode;
    const chunkSize = Math.min(MAX_NODES_PER_CHUNK, Math.floor(MAX_CELLS_PER_CHUNK / cellsPerNode));
    const result = new Float32Array(nodeCount * width);
    for (let chunkStart = 0; chunkStart < nodeCount; chunkStart += chunkSize) {
      const length = Math.min(chunkSize, nodeCount - chunkStart);
      const nodes = Array.from({ length }, (_, index) => chunkStart + index);
      const [values] = await this.device.run(() =>
        readTensors(() => [this.forward(tf.tensor1d(weights), nodes)[outputName]]),
      );
      result.set(values, chunkStart * width);
    }
    return result;
  }

  private forward(weights: tf.Tensor1D, nodes: readonly number[]): Record<'vectors' | 'logits', tf.Tensor> {
    const { rowCount, columnCount, cells } = this.matrices;
    const cellsPerNode = rowCount * columnCount;
    const values = new Float32Array(nodes.length * cellsPerNode);
    for (let index = 0; index < values.length; index++)
      values[index] = cells[nodes[Math.floor(index / cellsPerNode)] * cellsPerNode + (index % cellsPerNode)] / 255;

    const [filters1, biases1, filters2, biases2, outputWeights, outputBias] = splitWeights(weights, this.shapes);
    const input = tf.tensor4d(values, [nodes.length, rowCount, columnCount, 1]);
    const featureMaps = convolveAndPool(convolveAndPool(input, filters1, biases1), filters2, biases2);
    const vectors = tf.reshape(featureMaps, [nodes.length, this.outputWidth]);
    return { vectors, logits: tf.add(tf.matMul(vectors, outputWeights), outputBias) };
  }
}

/** Equation 3, then 2 × 2 max pooling: [batch, height, width, channels] → [batch, ⌈height/2⌉, ⌈width/2⌉, filterCount]. */
function convolveAndPool(input: tf.Tensor4D, filters: tf.Tensor, biases: tf.Tensor): tf.Tensor4D {
  const activations = tf.relu(tf.add<tf.Tensor4D>(tf.conv2d(input, filters as tf.Tensor4D, 1, 'same'), biases));
  return tf.maxPool(activations, 2, 2, 'same');
}
