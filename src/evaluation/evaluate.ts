import { InputError } from '../common/errors.js';
import type { IdPair } from '../graph/model/knowledge-graph.js';
import { type CalibrationMetrics, computeCalibrationMetrics } from './calibration.js';
import { type ClassificationMetrics, computeClassificationMetrics } from './classification.js';
import { groupCandidates, PairSet, type ProposedLink } from './proposed-links.js';
import { computeRankingMetrics, type Protocol, PROTOCOLS, type RankingMetrics } from './ranking.js';

export interface EvaluateOptions {
  /** Such as `alignment.links(10)`. */
  readonly links: Iterable<ProposedLink>;
  /** The true links. */
  readonly gold: Iterable<IdPair>;
  /** The links that the aligner was given. They are excluded from both `links` and `gold`. */
  readonly seeds?: Iterable<IdPair>;
  /** Affects only the ranking metrics. Default: `open`. */
  readonly protocol?: Protocol;
  /** Whether `gold` lacks some true links. A match is then evaluated only if one of its entities has a gold link. */
  readonly incompleteGold?: boolean;
  /** The values of k for Hits@k. Default: 1 and 10. */
  readonly hitsAt?: readonly number[];
}

export interface Evaluation {
  /** The number of distinct gold links that are not seeds. */
  readonly goldLinks: number;
  readonly ranking: RankingMetrics;
  readonly matches: ClassificationMetrics;
  readonly calibration: CalibrationMetrics | null;
}

/** Evaluates an aligner's links against the gold links. The result does not depend on the order of the links. */
export function evaluate(options: EvaluateOptions): Evaluation {
  const { protocol = 'open', incompleteGold = false, hitsAt = [1, 10] } = options;
  if (!PROTOCOLS.includes(protocol)) {
    throw new InputError(`protocol must be ${PROTOCOLS.join(' or ')}, not "${protocol}"`);
  }
  if (!hitsAt.every((k) => Number.isInteger(k) && k >= 1)) {
    throw new InputError(`hitsAt must be positive integers, not ${hitsAt.join(', ')}`);
  }
  const seeds = new PairSet(options.seeds ?? []);
  const gold = new PairSet([...options.gold].filter(([left, right]) => !seeds.has(left, right)));
  if (gold.pairs.length === 0) {
    throw new InputError(`There are no gold links${seeds.pairs.length > 0 ? ' besides the seeds' : ''}`);
  }
  const candidates = groupCandidates(options.links, seeds);
  return {
    goldLinks: gold.pairs.length,
    ranking: computeRankingMetrics(candidates, gold, protocol, hitsAt),
    matches: computeClassificationMetrics(candidates, gold, incompleteGold),
    calibration: computeCalibrationMetrics(candidates, gold, incompleteGold),
  };
}
