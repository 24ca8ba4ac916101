import * as tf from '@tensorflow/tfjs-core';
import { toTensor } from '../../kernels/tensors.js';
import { instantiateKernel } from '../../kernels/wasm-kernel.js';
import { type AttentionGraph, LEAKY_RELU_SLOPE, MAX_ATTENTION_LOGIT } from './attention-graph.js';
import type { AttentionLayer } from './attention-tfjs.js';

/**
 * Creates the attention layer as one Wasm operation. It stores the activations of its last forward pass, so each layer
 * of a network needs its own instance.
 */
export function createWasmAttentionLayer(graph: AttentionGraph, width: number): AttentionLayer {
  const [nodeCount, typeCount] = [graph.edgeStart.length - 1, graph.typeStart.length - 1];
  const [cellCount, weightCount] = [nodeCount * width, (width + 3) * width];
  // Each key is the name of a global in kernels/assembly/attention.ts, which documents the array.
  const [kernel, arrays] = instantiateKernel({
    ...graph,
    layerWeights: weightCount,
    transposedWeights: width * width,
    scratchRow: width,
    nodeInput: cellCount,
    projected: cellCount,
    nodeOutput: cellCount,
    typeDifference: typeCount * width,
    centreTerm: nodeCount,
    neighbourTerm: nodeCount,
    typeTerm: typeCount,
    attention: graph.neighbour.length,
    nodeGradient: cellCount,
    projectedGradient: cellCount,
    neighbourGradient: nodeCount,
    typeGradient: typeCount,
    weightGradient: weightCount,
  });
  const { layerWeights, transposedWeights, nodeGradient, weightGradient } = arrays;
  const constants = [nodeCount, typeCount, width, LEAKY_RELU_SLOPE, MAX_ATTENTION_LOGIT];
  // The wasm backend copies an array when it creates a tensor, so the kernel may overwrite the array afterwards.
  const toRowTensor = (values: Float32Array): tf.Tensor2D => toTensor({ width, values });

  const gradFunc = (outputGradient: tf.Tensor2D): tf.Tensor2D[] => {
    nodeGradient.set(outputGradient.dataSync());
    for (const sums of [arrays.projectedGradient, arrays.neighbourGradient, arrays.typeGradient, weightGradient])
      sums.fill(0);
    transposedWeights.forEach(
      (_, index) => (transposedWeights[index] = layerWeights[(index % width) * width + Math.floor(index / width)]),
    );
    kernel.runAttentionBackward(...constants);
    return [toRowTensor(nodeGradient), toRowTensor(weightGradient)];
  };
  return tf.customGrad((nodes, weights) => {
    arrays.nodeInput.set((nodes as tf.Tensor).dataSync());
    layerWeights.set((weights as tf.Tensor).dataSync());
    kernel.runAttentionForward(...constants);
    return { value: toRowTensor(arrays.nodeOutput), gradFunc };
  });
}
