import type { ScorerNetwork } from '../../compute/models/scorer/network.js';
import { createWasmScorer } from '../../compute/models/scorer/wasm.js';
import type { FeatureMatrix } from '../features/feature-extractor.js';

/** The scoring stage. An instance belongs to one thread and one set of weights. */
export interface PairScorer {
  /**
   * Returns, for each row of `featureMatrix`, the log-odds that its pair is a match rather than both entities being
   * unmatched. A score depends on its own row alone. The next call overwrites the result.
   */
  scorePairs(featureMatrix: FeatureMatrix): Float32Array;
}

/**
 * Returns a scorer that evaluates `network` on the CPU. The stride of a feature matrix must be the network's width.
 * @param maxPairCount The maximum number of pairs in one call.
 */
export function createPairScorer(network: ScorerNetwork, maxPairCount: number): PairScorer {
  const kernel = createWasmScorer(network, maxPairCount);
  return {
    scorePairs({ values, stride, pairCount }) {
      kernel.features.set(values.subarray(0, pairCount * stride));
      return kernel.score(pairCount).subarray(0, pairCount);
    },
  };
}
