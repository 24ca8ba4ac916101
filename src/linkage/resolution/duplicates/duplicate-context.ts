import { allocateSharedFloats } from '../../../graph/collections/typed-arrays.js';
import { SIDES } from '../../../graph/model/side.js';
import type { ComparedPairs } from '../../records/compared-pairs.js';
import { estimateDecoyRates } from '../../records/distributions.js';
import { computeMatchStatistics, type MatchStatistics } from '../../records/match-statistics.js';
import { findTopPairs, type TopPairs } from '../../records/record-pairs.js';
import { LOG_RATIO_SIGNAL, SIMILARITY_SIGNAL } from '../../records/signals.js';
import { type ClusterEvidence, summarizeClusterPairs } from './cluster-evidence.js';
import { getGroupSize, type RecordGroups } from './duplicate-search.js';
import { buildPairGraph, type PairGraph } from './pair-graph.js';

/** What the scores of the previous pass show about one table. Threads can share it. */
export interface DuplicateContext extends MatchStatistics {
  readonly graph: PairGraph;
  /** The provisional clusters. */
  readonly clusters: RecordGroups;
  readonly clusterEvidence: ClusterEvidence;
  readonly byLogOdds: TopPairs;
  readonly bySimilarity: TopPairs;
  readonly byLogRatio: TopPairs;
  /** The best pairs by similarity that leave their record's cluster. They show how alike different entities are. */
  readonly outsiders: TopPairs;
  /** By record: the summed probability of its pairs, and of those that leave its cluster. */
  readonly probabilitySums: Float32Array;
  readonly outsideSums: Float32Array;
  /** For the similarity and the log ratio: `estimateDecoyRates` with second-best pairs, and with outsiders, as decoys. */
  readonly decoyRates: readonly { readonly signal: number; readonly rates: Float32Array }[];
  /** The fraction of the records that have a duplicate, and the fraction of those that have a second. */
  readonly matchRate: number;
  readonly multipleMatchRate: number;
  /** The mean, over the records, of the logarithm of their cluster's size. */
  readonly meanLogClusterSize: number;
}

export function buildDuplicateContext(
  compared: ComparedPairs,
  logOdds: Float32Array,
  clusters: RecordGroups,
): DuplicateContext {
  const { pairs, similarity } = compared;
  const { groupIndexes } = clusters;
  const isInside = (pair: number): boolean => groupIndexes[pairs.left[pair]] === groupIndexes[pairs.right[pair]];
  const findOutsiders = (scores: Float32Array): TopPairs => {
    const topPairs = findTopPairs(
      pairs,
      SIDES,
      scores.map((score, pair) => (isInside(pair) ? -Infinity : score)),
    );
    for (const list of [topPairs.best, topPairs.second])
      list.forEach((pair, record) => (list[record] = pair >= 0 && isInside(pair) ? -1 : pair));
    return topPairs;
  };
  const byLogOdds = findTopPairs(pairs, SIDES, logOdds);
  const statistics = computeMatchStatistics(compared, logOdds, [byLogOdds.best, findOutsiders(logOdds).best]);
  const { probability, logRatio, signals } = statistics;
  const [probabilitySums, outsideSums] = [0, 1].map(() => allocateSharedFloats(groupIndexes.length));
  for (const side of SIDES) {
    pairs[side].forEach((record, pair) => {
      probabilitySums[record] += probability[pair];
      if (!isInside(pair)) outsideSums[record] += probability[pair];
    });
  }
  const [matchWeight, secondWeight] = [byLogOdds.best, byLogOdds.second].map((list) =>
    list.reduce((sum, pair) => sum + (pair < 0 ? 0 : probability[pair] ** 2), 0),
  );
  const [bySimilarity, byLogRatio] = [similarity, logRatio].map((scores) => findTopPairs(pairs, SIDES, scores));
  const outsiders = findOutsiders(similarity);
  const decoyLists: [signal: number, TopPairs][] = [
    [SIMILARITY_SIGNAL, bySimilarity],
    [LOG_RATIO_SIGNAL, byLogRatio],
    [SIMILARITY_SIGNAL, { best: bySimilarity.best, second: outsiders.second }],
    [LOG_RATIO_SIGNAL, { best: byLogRatio.best, second: findOutsiders(logRatio).second }],
  ];
  const logSizeSum = groupIndexes.reduce((sum, _, record) => sum + Math.log(getGroupSize(clusters, record)), 0);
  return {
    ...statistics,
    graph: buildPairGraph(pairs, logOdds),
    clusters,
    clusterEvidence: summarizeClusterPairs(compared, statistics, clusters),
    byLogOdds,
    bySimilarity,
    byLogRatio,
    outsiders,
    probabilitySums,
    outsideSums,
    decoyRates: decoyLists.map(([signal, topPairs]) => ({
      signal,
      rates: estimateDecoyRates(signals[signal], topPairs),
    })),
    matchRate: matchWeight / (groupIndexes.length + 1),
    multipleMatchRate: secondWeight / (matchWeight + 1),
    meanLogClusterSize: logSizeSum / (groupIndexes.length + 1),
  };
}
