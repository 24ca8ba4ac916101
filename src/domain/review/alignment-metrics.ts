import type { PairProjection } from '../decisions/pair-projection.js';
import { decodeRecordId, getSideRecordId } from '../model/record-id.js';

export interface AlignmentMetrics {
  readonly projection: PairProjection;
  readonly linkCount: number;
  /** The number of entities that have a link, in each of the alignment's graphs. */
  readonly linkedEntityCounts: readonly number[];
  /** The mean probability of the undecided matches. Undefined if there are none. */
  readonly expectedPrecision: number | undefined;
  /** The number of undecided pairs in each of `HISTOGRAM_BIN_COUNT` equal probability intervals, ascending. */
  readonly histogram: readonly number[];
}

export const HISTOGRAM_BIN_COUNT = 20;

const metricsCache = new WeakMap<PairProjection, { decisionCount: number; metrics: AlignmentMetrics }>();

/** Computes the metrics in one pass over the pairs, and caches them until the next decision. */
export function getAlignmentMetrics(projection: PairProjection): AlignmentMetrics {
  const decisionCount = projection.decisionLog.count;
  const cached = metricsCache.get(projection);
  if (cached?.decisionCount === decisionCount) return cached.metrics;
  const metrics = computeMetrics(projection);
  metricsCache.set(projection, { decisionCount, metrics });
  return metrics;
}

function computeMetrics(projection: PairProjection): AlignmentMetrics {
  const histogram = new Array<number>(HISTOGRAM_BIN_COUNT).fill(0);
  const { alignment } = projection;
  const linkedRecordIds = new Set<number>();
  let [linkCount, matchProbabilitySum] = [0, 0];
  for (let pairIndex = 0; pairIndex < projection.pairCount; pairIndex++) {
    const { leftId, rightId, status, probability, isLink } = projection.getPair(pairIndex);
    if (status === 'MATCH') matchProbabilitySum += probability;
    if (status === 'MATCH' || status === 'CANDIDATE')
      histogram[Math.min(Math.floor(probability * HISTOGRAM_BIN_COUNT), HISTOGRAM_BIN_COUNT - 1)]++;
    if (!isLink) continue;
    linkCount++;
    linkedRecordIds.add(getSideRecordId(alignment, 'left', leftId)).add(getSideRecordId(alignment, 'right', rightId));
  }
  const linkedEntityCounts = alignment.graphs.map(() => 0);
  for (const recordId of linkedRecordIds) linkedEntityCounts[decodeRecordId(recordId).graphIndex]++;
  const matchCount = projection.statusCounts.MATCH;
  return {
    projection,
    linkCount,
    linkedEntityCounts,
    expectedPrecision: matchCount > 0 ? matchProbabilitySum / matchCount : undefined,
    histogram,
  };
}
