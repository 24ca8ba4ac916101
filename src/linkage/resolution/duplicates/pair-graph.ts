import { gather, groupByKey } from '../../../graph/collections/typed-arrays.js';
import type { RecordPairs } from '../../records/record-pairs.js';

/** The unordered pairs of one table as adjacency lists. Each list is sorted by descending score. */
export interface PairGraph {
  /** By record: the range of its entries. */
  readonly start: Int32Array;
  /** By entry: the pair, and its other record. */
  readonly pairs: Int32Array;
  readonly neighbours: Int32Array;
}

/** Log-odds are sorted as this many buckets, each `1 / BUCKETS_PER_UNIT` wide. */
const BUCKET_COUNT = 4096;
const BUCKETS_PER_UNIT = 128;

export function buildPairGraph({ left, right, recordCounts }: RecordPairs, logOdds: Float32Array): PairGraph {
  // Each pair has two ends: `2 * pair` at its left record, and `2 * pair + 1` at its right one.
  const [records, buckets] = [0, 1].map(() => new Int32Array(2 * left.length));
  for (let end = 0; end < records.length; end++) {
    records[end] = end & 1 ? right[end >> 1] : left[end >> 1];
    buckets[end] = BUCKET_COUNT / 2 - BUCKETS_PER_UNIT * logOdds[end >> 1];
  }
  const { start, items: ends } = groupByKey(records, recordCounts.left, groupByKey(buckets, BUCKET_COUNT).items);
  const neighbours = gather(
    records,
    ends.map((end) => end ^ 1),
  );
  for (let entry = 0; entry < ends.length; entry++) ends[entry] >>= 1;
  return { start, pairs: ends, neighbours };
}
