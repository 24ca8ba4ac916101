import { instantiateKernel } from '../../kernels/wasm-kernel.js';
import type { Objective } from '../../numeric/optimizer.js';
import { HIDDEN_UNITS, type ScorerNetwork, type TrainingLists } from './network.js';

export interface ListScorer {
  /** [capacity, width]. Fill it before each call of `score`, which overwrites it. */
  readonly features: Float32Array;
  /** Scores the first `count` candidates. The result is overwritten by the next call. */
  score(count: number): Float32Array;
}

/** @param capacity Maximum number of candidates in one call of `score`. */
export function createWasmScorer(network: ScorerNetwork, capacity: number): ListScorer {
  const { width } = network;
  const [kernel, { centre, weights, features, hidden, scores }] = instantiateKernel({
    centre: network.centre,
    weights: network.weights,
    features: capacity * width,
    hidden: capacity * HIDDEN_UNITS,
    scores: capacity,
  });
  return {
    features,
    score(count) {
      kernel.transformFeatures(features.byteOffset, count, centre.byteOffset, width);
      kernel.computeScores(weights.byteOffset, width, features.byteOffset, count, hidden.byteOffset, scores.byteOffset);
      return scores;
    },
  };
}

export function createWasmObjective(network: ScorerNetwork, lists: TrainingLists): Objective {
  const { width } = network;
  const { stride, sizes, targets, unmatchedRate } = lists;
  const [kernel, { centre, weights, gradient, inputs, offsets, hidden, scores }] = instantiateKernel({
    centre: network.centre,
    weights: network.weights.length,
    gradient: network.weights.length,
    inputs: lists.features,
    offsets: lists.offsets,
    hidden: stride * HIDDEN_UNITS,
    scores: stride,
  });
  kernel.transformFeatures(inputs.byteOffset, sizes.length * stride, centre.byteOffset, width);
  const [weightsAddress, hiddenAddress, scoresAddress] = [weights.byteOffset, hidden.byteOffset, scores.byteOffset];

  return (currentWeights, batch) => {
    weights.set(currentWeights);
    gradient.fill(0);
    let loss = 0;
    for (const list of batch) {
      const inputsAddress = inputs.byteOffset + 4 * list * stride * width;
      kernel.computeScores(weightsAddress, width, inputsAddress, sizes[list], hiddenAddress, scoresAddress);
      loss += kernel.computeListLoss(
        scoresAddress,
        offsets.byteOffset + 4 * list * stride,
        sizes[list],
        targets[list],
        unmatchedRate,
      );
      kernel.addGradient(
        weightsAddress,
        width,
        inputsAddress,
        sizes[list],
        hiddenAddress,
        scoresAddress,
        gradient.byteOffset,
      );
    }
    return Promise.resolve({ loss, gradient });
  };
}
