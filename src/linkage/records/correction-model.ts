import { listLayers, type Mlp } from '../../compute/models/mlp/network.js';
import { WasmMlp } from '../../compute/models/mlp/wasm.js';
import { sigmoid } from '../../compute/numeric/sigmoid.js';
import type { ComparedPairs } from './compared-pairs.js';
import { RecordFeatureExtractor } from './context-features.js';
import type { PassContext } from './pass-context.js';
import { roundWeight } from './record-model.js';

/** The prior standard deviations of the changes to an output weight and to the bias. */
const WEIGHT_DEVIATION = 0.25;
const BIAS_DEVIATION = 0.7;

/** A linear model on the last hidden layer, added to a network's logits. Its inputs are scaled to a prior variance of 1. */
export class CorrectionModel {
  /** The hidden units, and the bias. */
  readonly width: number;
  private readonly rowByPair = new Map<number, number>();
  private readonly logits: Float32Array;
  /** [rowCount, width] */
  private readonly inputs: Float32Array;
  private readonly scales: Float32Array;

  constructor(
    private readonly network: Mlp,
    pairs: ReadonlySet<number>,
    compared: ComparedPairs,
    context: PassContext,
  ) {
    const mlp = new WasmMlp(network, pairs.size);
    const extractor = new RecordFeatureExtractor(compared, context, mlp.quantizedInputs);
    for (const pair of pairs) {
      extractor.extractFeatures(pair, this.rowByPair.size);
      this.rowByPair.set(pair, this.rowByPair.size);
    }
    mlp.dequantizeInputs(pairs.size);
    this.logits = mlp.computeLogits(pairs.size);
    const unitCount = network.sizes[network.sizes.length - 1];
    const hidden = mlp.activations[network.sizes.length - 1];
    const width = (this.width = unitCount + 1);
    this.scales = new Float32Array(width).fill(WEIGHT_DEVIATION).fill(BIAS_DEVIATION, unitCount);
    this.inputs = new Float32Array(pairs.size * width).map((_, index) => {
      const [row, unit] = [Math.floor(index / width), index % width];
      return this.scales[unit] * (unit < unitCount ? hidden[row * unitCount + unit] : 1);
    });
  }

  findRows(pairs: readonly number[]): number[] {
    return pairs.flatMap((pair) => this.rowByPair.get(pair) ?? []);
  }

  computeProbabilities(correction: Float32Array): Float64Array {
    const { inputs, width } = this;
    return new Float64Array(this.logits).map((logit, row) => {
      for (let unit = 0; unit < width; unit++) logit += correction[unit] * inputs[row * width + unit];
      return sigmoid(logit);
    });
  }

  computeGradient(logitGradients: Float64Array): Float32Array {
    const { inputs, width } = this;
    const gradient = new Float32Array(width);
    logitGradients.forEach((logitGradient, row) => {
      for (let unit = 0; unit < width; unit++) gradient[unit] += logitGradient * inputs[row * width + unit];
    });
    return gradient;
  }

  /** The weights are rounded as in a saved model, so that loading it gives the same scores. */
  applyCorrection(correction: Float32Array): Mlp {
    const { sizes } = this.network;
    const { kernel } = listLayers(sizes)[sizes.length - 1];
    const weights = this.network.weights.slice();
    correction.forEach(
      (value, unit) => (weights[kernel + unit] = roundWeight(weights[kernel + unit] + value * this.scales[unit])),
    );
    return { sizes, weights };
  }
}
