import { readPackageFile } from '../../common/package-file.js';
import { countWeights, type Mlp } from '../../compute/models/mlp/network.js';
import type { ModelState } from '../scoring/model-state.js';
import { RECORD_FEATURES } from './context-features.js';

/** Weights are rounded to this many significant digits, which keeps a saved model small. */
const WEIGHT_DIGIT_COUNT = 4;

/** The layout and the shipped weights of a scorer that has one network for each pass. */
export class PretrainedScorer {
  /** By pass: `Mlp.sizes`. */
  readonly networkSizes: readonly (readonly number[])[];
  private pretrainedModel: ModelState | undefined;

  /** @param file Relative to the package root. */
  constructor(
    readonly file: string,
    readonly features: readonly string[],
    hiddenSizesByPass: readonly (readonly number[])[],
  ) {
    this.networkSizes = hiddenSizesByPass.map((hiddenSizes) => [features.length, ...hiddenSizes]);
  }

  loadModel(): ModelState {
    return (this.pretrainedModel ??= JSON.parse(readPackageFile(this.file)) as ModelState);
  }

  /** Whether `state` is a model of this scorer. */
  acceptsModel({ features, weights }: ModelState): boolean {
    const weightCount = this.networkSizes.reduce((count, sizes) => count + countWeights(sizes), 0);
    return weights.length === weightCount && features.join() === this.features.join();
  }

  /** Returns the network of each pass, from `state` if this scorer accepts it, and otherwise from the shipped model. */
  decodeModel(state?: ModelState): Mlp[] {
    const { weights } = state && this.acceptsModel(state) ? state : this.loadModel();
    let offset = 0;
    return this.networkSizes.map((sizes) => ({
      sizes,
      weights: Float32Array.from(weights.slice(offset, (offset += countWeights(sizes)))),
    }));
  }

  encodeModel(networks: readonly Mlp[]): ModelState {
    const weights = networks.flatMap((network) => Array.from(network.weights, roundWeight));
    return { version: 1, features: this.features, weights };
  }
}

/** Scores the pairs of two tables. The first pass has the most pairs, and the smallest network. */
export const LINK_SCORER = new PretrainedScorer('models/record-scorer.json', RECORD_FEATURES, [
  [32, 16],
  [64, 32],
  [96, 48],
]);

export function roundWeight(weight: number): number {
  return Number(weight.toPrecision(WEIGHT_DIGIT_COUNT));
}
