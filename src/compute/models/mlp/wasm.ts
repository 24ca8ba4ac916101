import { instantiateKernel, type Kernel } from '../../kernels/wasm-kernel.js';
import { type LayerLayout, listLayers, type Mlp } from './network.js';

/** The matrix kernel processes this many rows at once. */
const ROW_BLOCK_SIZE = 4;

/** The forward and backward pass of an `Mlp` on batches of rows, in Wasm SIMD. Its input count is a multiple of 4. */
export class WasmMlp {
  /** A copy of the network's weights, which may be overwritten between batches. */
  readonly weights: Float32Array;
  /** [capacity, inputCount]: inputs as multiples of 1/255, for `dequantizeInputs`. */
  readonly quantizedInputs: Uint8ClampedArray;
  /** By layer, [capacity, its input count]: the inputs of the network, then the activations of each hidden layer. */
  readonly activations: readonly Float32Array[];
  private readonly activationGradients: readonly Float32Array[];
  private readonly gradient: Float32Array;
  private readonly transposedKernel: Float32Array;
  private readonly logits: Float32Array;
  private readonly hiddenLayers: readonly LayerLayout[];
  private readonly outputLayer: LayerLayout;
  private readonly kernel: Kernel;

  /** @param maxRowCount The maximum size of a batch. */
  constructor({ sizes, weights }: Mlp, maxRowCount: number) {
    const capacity = padRowCount(maxRowCount);
    const activationCount = capacity * sizes.reduce((sum, size) => sum + size, 0);
    const [kernel, arrays] = instantiateKernel({
      mlpWeights: weights,
      mlpGradient: weights.length,
      transposedKernel: weights.length,
      quantizedInputs: (capacity * sizes[0]) / Float32Array.BYTES_PER_ELEMENT,
      activations: activationCount,
      activationGradients: activationCount,
    });
    const splitByLayer = (array: Float32Array): Float32Array[] => {
      let offset = 0;
      return sizes.map((size) => array.subarray(offset, (offset += capacity * size)));
    };
    const { buffer, byteOffset, byteLength } = arrays.quantizedInputs;
    const layers = listLayers(sizes);
    this.kernel = kernel;
    this.weights = arrays.mlpWeights;
    this.gradient = arrays.mlpGradient;
    this.transposedKernel = arrays.transposedKernel;
    this.quantizedInputs = new Uint8ClampedArray(buffer, byteOffset, byteLength);
    this.activations = splitByLayer(arrays.activations);
    this.activationGradients = splitByLayer(arrays.activationGradients);
    this.logits = new Float32Array(capacity);
    this.hiddenLayers = layers.slice(0, -1);
    this.outputLayer = layers[layers.length - 1];
  }

  /** Converts the first `rowCount` rows of `quantizedInputs` to `activations[0]`. */
  dequantizeInputs(rowCount: number): void {
    const count = rowCount * this.hiddenLayers[0].inputCount;
    this.kernel.dequantizeBytes(this.quantizedInputs.byteOffset, this.activations[0].byteOffset, count);
  }

  /** Returns the logits of the first `rowCount` rows of `activations[0]`. The next call overwrites the result. */
  computeLogits(rowCount: number): Float32Array {
    const { kernel, weights, activations, logits } = this;
    const paddedCount = padRowCount(rowCount);
    this.hiddenLayers.forEach(({ inputCount, outputCount, ...offsets }, index) => {
      const [inputs, outputs] = [activations[index].byteOffset, activations[index + 1].byteOffset];
      const matrix = getAddress(weights, offsets.kernel);
      kernel.fillRows(outputs, getAddress(weights, offsets.bias), paddedCount, outputCount);
      kernel.addMatrixProduct(inputs, inputCount, 1, matrix, outputs, paddedCount, inputCount, outputCount);
      kernel.applyRelu(outputs, paddedCount * outputCount);
    });
    const { inputCount: width, kernel: outputKernel, bias } = this.outputLayer;
    const hidden = activations[activations.length - 1];
    for (let row = 0; row < rowCount; row++) {
      let sum = weights[bias];
      for (let unit = 0; unit < width; unit++) sum += hidden[row * width + unit] * weights[outputKernel + unit];
      logits[row] = sum;
    }
    return logits.subarray(0, rowCount);
  }

  /**
   * Returns the gradient of a loss by the weights, for the batch of the last `computeLogits`. The next call overwrites it.
   * @param logitGradients By row: the derivative of the loss by its logit.
   */
  computeGradient(logitGradients: Float32Array): Float32Array {
    const { kernel, gradient, activations, activationGradients } = this;
    const rowCount = logitGradients.length;
    gradient.fill(0);
    this.backpropagateOutputLayer(logitGradients);
    for (let index = this.hiddenLayers.length - 1; index >= 0; index--) {
      const layer = this.hiddenLayers[index];
      const { inputCount, outputCount, bias } = layer;
      const outputGradients = activationGradients[index + 1];
      const [inputs, outputs] = [activations[index].byteOffset, outputGradients.byteOffset];
      kernel.maskGradient(outputs, activations[index + 1].byteOffset, rowCount * outputCount);
      const matrixGradient = getAddress(gradient, layer.kernel);
      kernel.addMatrixProduct(inputs, 1, inputCount, outputs, matrixGradient, inputCount, rowCount, outputCount);
      for (let row = 0; row < rowCount; row++)
        for (let unit = 0; unit < outputCount; unit++)
          gradient[bias + unit] += outputGradients[row * outputCount + unit];
      if (index === 0) break;
      const inputGradients = activationGradients[index].fill(0).byteOffset;
      const matrix = this.transposeKernel(layer);
      kernel.addMatrixProduct(
        outputs,
        outputCount,
        1,
        matrix,
        inputGradients,
        padRowCount(rowCount),
        outputCount,
        inputCount,
      );
    }
    return gradient;
  }

  private backpropagateOutputLayer(logitGradients: Float32Array): void {
    const { weights, gradient } = this;
    const { inputCount: width, kernel, bias } = this.outputLayer;
    const hidden = this.activations[this.hiddenLayers.length];
    const hiddenGradients = this.activationGradients[this.hiddenLayers.length];
    logitGradients.forEach((logitGradient, row) => {
      gradient[bias] += logitGradient;
      for (let unit = 0; unit < width; unit++) {
        gradient[kernel + unit] += logitGradient * hidden[row * width + unit];
        hiddenGradients[row * width + unit] = logitGradient * weights[kernel + unit];
      }
    });
  }

  /** Returns the address of the transposed kernel of a layer. */
  private transposeKernel({ inputCount, outputCount, kernel }: LayerLayout): number {
    const { weights, transposedKernel } = this;
    for (let input = 0; input < inputCount; input++) {
      for (let output = 0; output < outputCount; output++)
        transposedKernel[output * inputCount + input] = weights[kernel + input * outputCount + output];
    }
    return transposedKernel.byteOffset;
  }
}

function padRowCount(rowCount: number): number {
  return ROW_BLOCK_SIZE * Math.ceil(rowCount / ROW_BLOCK_SIZE);
}

function getAddress(array: Float32Array, index: number): number {
  return array.byteOffset + index * Float32Array.BYTES_PER_ELEMENT;
}
