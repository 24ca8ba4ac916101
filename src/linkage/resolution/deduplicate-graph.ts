import type { LinkageSources } from '../task/sources.js';
import { COLLECTIVE_SCORER, resolveCollectively } from './collective/resolve-collectively.js';
import { type DeduplicationOptions, deduplicateSource } from './deduplicate-source.js';
import type { RoundListener, SourcePairResult } from './source-pair.js';

/**
 * Scores the pairs within a source that has edges or several classes: first by its literals, and then collectively.
 * @param sources From `preprocessSelfJoin`.
 */
export async function deduplicateGraph(
  sources: LinkageSources,
  options: DeduplicationOptions,
  onRound: RoundListener,
): Promise<SourcePairResult> {
  let literalRoundCount = 0;
  const result = await deduplicateSource(sources, options, (rounds, candidates, getLinks) => {
    literalRoundCount = rounds;
    return onRound(rounds + COLLECTIVE_SCORER.networkSizes.length, candidates, getLinks);
  });
  const onCollectiveRound: RoundListener = (rounds, candidates, getLinks) =>
    onRound(literalRoundCount + rounds, candidates, getLinks);
  return { ...result, links: await resolveCollectively(sources, result.links, onCollectiveRound, options.signal) };
}
