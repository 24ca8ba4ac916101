import type { Side } from '../../graph/model/side.js';
import type { ComparedPairs } from './compared-pairs.js';
import { computeMatchStatistics, type MatchStatistics } from './match-statistics.js';
import { matchOneToOne } from './one-to-one-matching.js';
import { findTopPairs, mapSides } from './record-pairs.js';
import { buildSideContext, type SideContext } from './side-context.js';

/** What the scores of the previous pass show about two tables. Threads can share it. */
export interface PassContext extends MatchStatistics {
  /** By factor of `ODDS_FACTORS`, and by pair: its probability in a one-to-one matching. */
  readonly marginals: readonly Float32Array[];
  readonly sides: Readonly<Record<Side, SideContext>>;
}

/** The second assumes that nearly every record has a match, so that pairs are found by elimination. */
export const ODDS_FACTORS = [1, 50];

/** @param uniqueSides The sides whose records have at most one match, if a user has set the cardinality. */
export function buildPassContext(
  compared: ComparedPairs,
  logOdds: Float32Array,
  uniqueSides?: readonly Side[],
): PassContext {
  const { pairs } = compared;
  const byLogOdds = mapSides((side) => findTopPairs(pairs, side, logOdds));
  const { best, second } = byLogOdds[pairs.recordCounts.left <= pairs.recordCounts.right ? 'left' : 'right'];
  const statistics = computeMatchStatistics(compared, logOdds, [best, second]);
  return {
    ...statistics,
    marginals: ODDS_FACTORS.map((factor) => matchOneToOne(pairs, logOdds, factor)),
    sides: mapSides((side) =>
      buildSideContext(compared, side, { ...statistics, byLogOdds: byLogOdds[side] }, uniqueSides?.includes(side)),
    ),
  };
}
