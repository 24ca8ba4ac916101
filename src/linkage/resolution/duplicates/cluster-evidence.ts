import { getOrCreate } from '../../../common/memoize.js';
import { allocateSharedFloats, allocateSharedInts } from '../../../graph/collections/typed-arrays.js';
import { encodeUnorderedPair } from '../../pairs/pair-table.js';
import type { ComparedPairs } from '../../records/compared-pairs.js';
import type { MatchStatistics } from '../../records/match-statistics.js';
import type { RecordGroups } from './duplicate-search.js';

/** Statistics of the pairs inside each provisional cluster, and of those between each two adjacent clusters. */
export interface ClusterEvidence {
  /** By pair: its group of pairs with the same clusters. The other arrays are by group. */
  readonly groupIndexes: Int32Array;
  readonly pairCounts: Float32Array;
  readonly probabilitySums: Float32Array;
  readonly logRatioSums: Float32Array;
  /** The number of pairs whose columns, taken together, speak against a match. */
  readonly opposedCounts: Float32Array;
  readonly maxProbabilities: Float32Array;
  readonly maxLogRatios: Float32Array;
  readonly maxSimilarities: Float32Array;
}

export function summarizeClusterPairs(
  { pairs, similarity }: ComparedPairs,
  { probability, logRatio }: MatchStatistics,
  { groupIndexes: clusterIndexes, start }: RecordGroups,
): ClusterEvidence {
  const groupIndexes = allocateSharedInts(probability.length);
  const groupsByKey = new Map<number, number>();
  let groupCount = 0;
  const createGroup = (): number => groupCount++;
  for (let pair = 0; pair < groupIndexes.length; pair++) {
    const a = clusterIndexes[pairs.left[pair]];
    const b = clusterIndexes[pairs.right[pair]];
    const areSingletons = start[a + 1] - start[a] === 1 && start[b + 1] - start[b] === 1;
    const key = encodeUnorderedPair(a, b, clusterIndexes.length);
    groupIndexes[pair] = areSingletons ? createGroup() : getOrCreate(groupsByKey, key, createGroup);
  }
  const sumByGroup = (values?: Float32Array): Float32Array => {
    const sums = allocateSharedFloats(groupCount);
    for (let pair = 0; pair < groupIndexes.length; pair++) sums[groupIndexes[pair]] += values ? values[pair] : 1;
    return sums;
  };
  const maximizeByGroup = (values: Float32Array): Float32Array => {
    const maxima = allocateSharedFloats(groupCount).fill(-Infinity);
    for (let pair = 0; pair < groupIndexes.length; pair++)
      maxima[groupIndexes[pair]] = Math.max(maxima[groupIndexes[pair]], values[pair]);
    return maxima;
  };
  return {
    groupIndexes,
    pairCounts: sumByGroup(),
    probabilitySums: sumByGroup(probability),
    logRatioSums: sumByGroup(logRatio),
    opposedCounts: sumByGroup(logRatio.map((ratio) => Number(ratio < 0))),
    maxProbabilities: maximizeByGroup(probability),
    maxLogRatios: maximizeByGroup(logRatio),
    maxSimilarities: maximizeByGroup(similarity),
  };
}
