import * as tf from '@tensorflow/tfjs-core';
import { expandRowIndexes } from '../../../graph/collections/typed-arrays.js';
import { RowIndex } from '../../kernels/row-index.js';
import { type AttentionGraph, LEAKY_RELU_SLOPE, MAX_ATTENTION_LOGIT } from './attention-graph.js';

/** nodes [N, F], weights [F + 3, F] → nodes [N, F]. The weights are W [F, F], then a [3F] as three rows. */
export type AttentionLayer = (nodes: tf.Tensor2D, weights: tf.Tensor2D) => tf.Tensor2D;

const BLOCK_COUNT = 256;

/** Creates a layer of edge-aware attention: equations 7 to 10 of EPEA. */
export function createTfjsAttentionLayer(graph: AttentionGraph): { layer: AttentionLayer; dispose: () => void } {
  const [nodeCount, typeCount] = [graph.edgeStart.length - 1, graph.typeStart.length - 1];
  const [centreNodes, neighbourNodes] = [expandRowIndexes(graph.edgeStart), graph.neighbour].map(
    (nodes) => new RowIndex(nodes, nodeCount),
  );
  const member = new RowIndex(graph.member, nodeCount);
  const [edgeType, memberType] = [graph.edgeType, expandRowIndexes(graph.typeStart)].map(
    (types) => new RowIndex(types, typeCount),
  );
  const memberWeight = tf.tensor2d(graph.memberWeight, [graph.memberWeight.length, 1]);

  const layer: AttentionLayer = (nodes, weights) => {
    const width = nodes.shape[1];
    const [projection, ...attentionVectors] = tf.split<tf.Tensor2D>(weights, [width, 1, 1, 1]);
    const computeTerm = (vectors: tf.Tensor2D, termIndex: number): tf.Tensor2D =>
      tf.matMul(vectors, attentionVectors[termIndex], false, true);
    const projected = multiplyInBlocks(nodes, projection);

    // Equation 8: aᵀ[Whᵢ ‖ Whⱼ ‖ tᵢⱼ], as a sum of three terms. Each is [edgeCount, 1].
    const terms = [centreNodes.gather(computeTerm(projected, 0)), neighbourNodes.gather(computeTerm(projected, 1))];
    if (graph.member.length > 0) {
      // Equation 9: t, [typeCount, F].
      const typeVectors = tf.abs(memberType.sum(tf.mul(member.gather(projected), memberWeight)));
      terms.push(edgeType.gather(computeTerm(typeVectors, 2)));
    }
    const logits = tf.leakyRelu(tf.addN(terms), LEAKY_RELU_SLOPE);

    // Equations 7 and 10: the neighbours' projections, weighted by the softmax of the logits.
    const expLogits = tf.exp(tf.clipByValue(logits, -MAX_ATTENTION_LOGIT, MAX_ATTENTION_LOGIT));
    const weightedSums = centreNodes.sum(tf.mul(neighbourNodes.gather(projected), expLogits));
    return tf.relu(tf.div<tf.Tensor2D>(weightedSums, centreNodes.sum(expLogits)));
  };
  const dispose = (): void => {
    for (const resource of [centreNodes, neighbourNodes, member, edgeType, memberType, memberWeight])
      resource.dispose();
  };
  return { layer, dispose };
}

/**
 * nodes [N, F] × projection [F, F], as a batched product. In a single product, the gradient of `projection` would be
 * one sum over all nodes, on which WebGPU's threads contend.
 */
function multiplyInBlocks(nodes: tf.Tensor2D, projection: tf.Tensor2D): tf.Tensor2D {
  const [nodeCount, width] = nodes.shape;
  const padded = tf.pad(nodes, [
    [0, BLOCK_COUNT - (nodeCount % BLOCK_COUNT)],
    [0, 0],
  ]);
  const products = tf.matMul(
    tf.reshape(padded, [BLOCK_COUNT, -1, width]),
    tf.add(projection, tf.zeros([BLOCK_COUNT, 1, 1])),
  );
  return tf.slice(tf.reshape<tf.Rank.R2>(products, [-1, width]), 0, nodeCount);
}
