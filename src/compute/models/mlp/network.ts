/** A multilayer perceptron with ReLU hidden layers and one linear output, a logit. */
export interface Mlp {
  /** The number of inputs, then the width of each hidden layer, which is a multiple of 8. */
  readonly sizes: readonly number[];
  readonly weights: Float32Array;
}

/** The offsets of one layer in `Mlp.weights`: its kernel [inputCount, outputCount], then its bias [outputCount]. */
export interface LayerLayout {
  readonly inputCount: number;
  readonly outputCount: number;
  readonly kernel: number;
  readonly bias: number;
}

/** Returns the hidden layers, then the output layer. */
export function listLayers(sizes: readonly number[]): LayerLayout[] {
  let offset = 0;
  return sizes.map((inputCount, index) => {
    const outputCount = sizes.at(index + 1) ?? 1;
    const layer = { inputCount, outputCount, kernel: offset, bias: offset + inputCount * outputCount };
    offset = layer.bias + outputCount;
    return layer;
  });
}

export function countWeights(sizes: readonly number[]): number {
  return listLayers(sizes).reduce((count, layer) => count + (layer.inputCount + 1) * layer.outputCount, 0);
}
