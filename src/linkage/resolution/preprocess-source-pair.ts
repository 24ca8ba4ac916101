import { preprocessGraphs, type PreprocessingOptions, preprocessSelfJoin } from '../preprocessing/preprocess-graphs.js';
import type { LinkageSources } from '../task/sources.js';
import type { ResolutionSource } from './resolution-sources.js';
import type { SourcePair } from './source-pair.js';
import { listSourceNames, selectPairOptions } from './source-pair-options.js';

/** Preprocesses two sources, or one for comparison with itself, with the part of `options` that applies to them. */
export function preprocessSourcePair(
  sources: readonly ResolutionSource[],
  pair: SourcePair,
  options: PreprocessingOptions,
): LinkageSources {
  const [left, right] = [sources[pair.left].graph, sources[pair.right].graph];
  const pairOptions = selectPairOptions(options, listSourceNames(left), listSourceNames(right));
  return pair.left === pair.right ? preprocessSelfJoin(left, pairOptions) : preprocessGraphs(left, right, pairOptions);
}
