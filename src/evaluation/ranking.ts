import { type CandidatesByLeftId, getScore, type PairSet, type ProposedLink } from './proposed-links.js';

export const PROTOCOLS = ['open', 'closed'] as const;
/** Which right entities are ranked against the true match: all (`open`), or those of the gold links (`closed`). */
export type Protocol = (typeof PROTOCOLS)[number];

export interface RankingMetrics {
  readonly protocol: Protocol;
  /** Hits@k by k. Here and in `mrr`, a true match that is not listed counts as 0. */
  readonly hits: Readonly<Record<number, number>>;
  readonly mrr: number;
  /** Null unless every true match is listed, because the rank of an unlisted one is unknown. */
  readonly meanRank: number | null;
  /** Optimistic for short candidate lists, because it omits the true matches that rank lowest. */
  readonly meanRankOfListed: number | null;
  /** The number of gold links that are not among the candidates. */
  readonly unlisted: number;
  /** The number of gold links that have the same probability as a competing candidate. */
  readonly tied: number;
}

/** The ranks of all candidates with one probability. Both bounds are inclusive. */
interface RankRange {
  readonly first: number;
  readonly last: number;
}

export function computeRankingMetrics(
  candidates: CandidatesByLeftId,
  gold: PairSet,
  protocol: Protocol,
  hitsAt: readonly number[],
): RankingMetrics {
  const rankRanges = gold.pairs.flatMap(([left, trueRight]) => {
    // The other true matches of `left` do not count against the rank of `trueRight`.
    const isRanked = ({ right }: ProposedLink): boolean =>
      right === trueRight || (!gold.has(left, right) && (protocol === 'open' || gold.rightIds.has(right)));
    return findRankRange(trueRight, candidates.get(left)?.filter(isRanked)) ?? [];
  });
  const sumMetric = (metric: (rank: number) => number): number =>
    rankRanges.reduce((sum, rankRange) => sum + averageOverRanks(rankRange, metric), 0);
  const goldCount = gold.pairs.length;
  const meanRankOfListed = rankRanges.length > 0 ? sumMetric((rank) => rank) / rankRanges.length : null;
  return {
    protocol,
    hits: Object.fromEntries(hitsAt.map((k) => [k, sumMetric((rank) => Number(rank <= k)) / goldCount])),
    mrr: sumMetric((rank) => 1 / rank) / goldCount,
    meanRank: rankRanges.length === goldCount ? meanRankOfListed : null,
    meanRankOfListed,
    unlisted: goldCount - rankRanges.length,
    tied: rankRanges.filter(({ first, last }) => last > first).length,
  };
}

function findRankRange(rightId: string, row: readonly ProposedLink[] = []): RankRange | undefined {
  const link = row.find(({ right }) => right === rightId);
  if (!link) return undefined;
  const score = getScore(link);
  return {
    first: 1 + row.filter((competitor) => getScore(competitor) > score).length,
    last: row.filter((competitor) => getScore(competitor) >= score).length,
  };
}

/** The expected value of `metric` if ties are broken at random. For the rank itself, this is the "realistic" rank. */
function averageOverRanks({ first, last }: RankRange, metric: (rank: number) => number): number {
  let sum = 0;
  for (let rank = first; rank <= last; rank++) sum += metric(rank);
  return sum / (last - first + 1);
}
