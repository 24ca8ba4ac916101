import { setImmediate } from 'node:timers/promises';
import type { RecordLinks } from '../../clustering/record-links.js';
import { PretrainedScorer } from '../../records/record-model.js';
import type { LinkageSources } from '../../task/sources.js';
import type { RoundListener } from '../source-pair.js';
import { COLLECTIVE_FEATURES } from './collective-features.js';
import { CollectivePass } from './collective-pass.js';

/** Scores the pairs within a graph, by their literals and their neighbours. */
export const COLLECTIVE_SCORER = new PretrainedScorer('models/collective-scorer.json', COLLECTIVE_FEATURES, [
  [32, 16],
  [32, 16],
  [64, 32],
]);

/** The last network is applied again while merges still propagate, up to this many passes in all. */
const MAX_COLLECTIVE_PASSES = 6;
/** A pass that moves at most this fraction of its matches across `MATCH_PROBABILITY` is the last. */
const MAX_CONVERGED_FRACTION = 0.02;
const MATCH_PROBABILITY = 0.5;

/**
 * Collective entity resolution: scores the pairs within a graph again, in passes. The clusters of each pass merge the
 * neighbours of the next, which gives it new candidates and evidence.
 * @param sources From `preprocessSelfJoin`.
 * @param literalLinks The pairs as scored by their literals alone, and those that rules force.
 */
export async function resolveCollectively(
  sources: LinkageSources,
  literalLinks: RecordLinks,
  onRound: RoundListener,
  signal?: AbortSignal,
): Promise<RecordLinks> {
  const networks = COLLECTIVE_SCORER.decodeModel();
  let pass = CollectivePass.createFirst(sources, literalLinks);
  for (let passCount = 1; ; passCount++) {
    await setImmediate();
    signal?.throwIfAborted();
    const scored = pass.scorePairs(networks[Math.min(passCount, networks.length) - 1]);
    const links = pass.toLinks(scored);
    const isLast =
      passCount === MAX_COLLECTIVE_PASSES ||
      (passCount >= networks.length && hasConverged(pass.context.pairs.probability, scored.probability));
    await onRound(Math.max(networks.length, passCount + Number(!isLast)), pass.activePairs.length, () => links);
    if (isLast) return links;
    pass = pass.createNext(scored);
  }
}

function hasConverged(previous: Float32Array, current: Float32Array): boolean {
  let [matchCount, changedCount] = [0, 0];
  current.forEach((probability, pair) => {
    const isMatch = probability > MATCH_PROBABILITY;
    matchCount += Number(isMatch);
    changedCount += Number(isMatch !== previous[pair] > MATCH_PROBABILITY);
  });
  return changedCount <= MAX_CONVERGED_FRACTION * matchCount;
}
