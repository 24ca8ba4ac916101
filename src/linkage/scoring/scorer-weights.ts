import { InputError } from '../../common/errors.js';
import { getWeightLayout, HIDDEN_UNITS, type ScorerNetwork } from '../../compute/models/scorer/network.js';
import type { Random } from '../../compute/numeric/random.js';
import type { FeatureDefinition } from '../features/feature-extractor.js';
import type { ModelState } from './model-state.js';

/** About ln(1 + 1), the network's input for a typical feature value. It is subtracted to centre the inputs. */
const INPUT_CENTRE = 0.7;
/** The untrained log-odds of a pair whose features are all 0, at an unmatched rate of 0.5. */
const PRIOR_BIAS = -4.5;
/** The width of the uniform distribution of the initial hidden weights. */
const INITIAL_WEIGHT_RANGE = 0.6;

/** Returns an untrained network, which computes the linear model of the features' prior weights. */
export function createPriorNetwork(features: readonly FeatureDefinition[], random: Random): ScorerNetwork {
  const network = allocateNetwork(features.length);
  const { weights } = network;
  const layout = getWeightLayout(network.width);
  const priorWeights = features.map(({ priorWeight = 0 }) => priorWeight);
  weights.set(priorWeights, layout.skip);
  weights[layout.bias] = priorWeights.reduce((bias, weight) => bias + weight * INPUT_CENTRE, PRIOR_BIAS);
  // Random hidden weights break the symmetry. They have no effect until the output weights are trained.
  for (let index = 0; index < layout.output; index++) weights[index] = (random.next() - 0.5) * INITIAL_WEIGHT_RANGE;
  return network;
}

/** Whether `state` has weights for exactly the names of `features`, in any order. */
export function hasSameFeatures(state: ModelState, features: readonly FeatureDefinition[]): boolean {
  return state.features.length === features.length && features.every(({ name }) => state.features.includes(name));
}

/**
 * Returns the network of `state` for the columns `features`. Weights are assigned to columns by feature name.
 * @throws InputError Unless `hasSameFeatures`, which a caller that can do without the weights checks first.
 */
export function loadNetwork(state: ModelState, features: readonly FeatureDefinition[]): ScorerNetwork {
  if (!hasSameFeatures(state, features)) {
    const [saved, required] = [state.features.join(', '), features.map(({ name }) => name).join(', ')];
    throw new InputError(`state has weights for the features [${saved}], but these graphs need [${required}]`);
  }
  const network = allocateNetwork(features.length);
  const { weights } = network;
  if (state.weights.length !== weights.length)
    throw new InputError(`state has ${state.weights.length} weights, but its features need ${weights.length}`);
  weights.set(state.weights);
  const { hidden, skip } = getWeightLayout(network.width);
  features.forEach(({ name }, column) => {
    const savedColumn = state.features.indexOf(name);
    const savedHiddenStart = hidden + savedColumn * HIDDEN_UNITS;
    weights.set(state.weights.slice(savedHiddenStart, savedHiddenStart + HIDDEN_UNITS), hidden + column * HIDDEN_UNITS);
    weights[skip + column] = state.weights[skip + savedColumn];
  });
  return network;
}

/** The inverse of `loadNetwork`. */
export function saveNetwork({ weights }: ScorerNetwork, features: readonly FeatureDefinition[]): ModelState {
  return { version: 1, features: features.map(({ name }) => name), weights: [...weights] };
}

/** The width is padded to a multiple of 4 for SIMD. The inputs of the padding columns are 0. */
function allocateNetwork(featureCount: number): ScorerNetwork {
  const width = 4 * Math.ceil(featureCount / 4);
  const centre = new Float32Array(width).fill(INPUT_CENTRE, 0, featureCount);
  return { width, centre, weights: new Float32Array(getWeightLayout(width).length) };
}
