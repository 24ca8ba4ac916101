import { IntList } from '../../graph/collections/int-list.js';
import {
  allocateSharedFloats,
  allocateSharedInts,
  gather,
  groupByKey,
  sortDistinctRowIndexes,
} from '../../graph/collections/typed-arrays.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import type { EntityPair, PairTable } from '../pairs/pair-table.js';
import type { SearchResults } from './candidate-search.js';

/** The candidate pairs of two tables, sorted by left and then by right record. */
export interface RecordPairs extends PairTable {
  /** By pair: its left record. */
  readonly left: Int32Array;
  readonly recordCounts: Readonly<Record<Side, number>>;
}

/** By record of one side: its two best pairs under some score, or -1. */
export interface TopPairs {
  readonly best: Int32Array;
  readonly second: Int32Array;
}

/** Returns the union of the hits of both directions and of `extraPairs`. */
export function collectRecordPairs(
  results: Record<Side, SearchResults>,
  extraPairs: readonly EntityPair[],
): RecordPairs {
  const [leftCount, rightCount] = SIDES.map((side) => results[side].hits.length / results[side].hitsPerRecord);
  const records = { left: new IntList(), right: new IntList() };
  SIDES.forEach((side, sideIndex) => {
    const { hits, hitsPerRecord } = results[side];
    const [queryRecords, hitRecords] = [records[side], records[SIDES[1 - sideIndex]]];
    for (let index = 0; index < hits.length; index++) {
      if (hits[index] < 0) continue;
      queryRecords.push(Math.floor(index / hitsPerRecord));
      hitRecords.push(hits[index]);
    }
  });
  for (const pair of extraPairs) SIDES.forEach((side, sideIndex) => records[side].push(pair[sideIndex]));
  return sortRecordPairs(records.left.view(), records.right.view(), { left: leftCount, right: rightCount }).pairs;
}

/** Returns the distinct pairs of two columns, and the first row of each. */
export function sortRecordPairs(
  left: Int32Array,
  right: Int32Array,
  recordCounts: RecordPairs['recordCounts'],
): { pairs: RecordPairs; rows: Int32Array } {
  const rows = sortDistinctRowIndexes(left, right, Math.max(recordCounts.left, recordCounts.right));
  const sortedLeft = gather(left, rows);
  const { start } = groupByKey(sortedLeft, recordCounts.left);
  return { pairs: { start, left: sortedLeft, right: gather(right, rows), recordCounts }, rows };
}

/** @param sides The side whose records are meant, or both for the unordered pairs of one table. */
export function findTopPairs(
  pairs: Omit<RecordPairs, 'start'>,
  sides: Side | readonly Side[],
  scores: ArrayLike<number>,
): TopPairs {
  const sideList = [sides].flat();
  const [best, second] = [0, 1].map(() => allocateSharedInts(pairs.recordCounts[sideList[0]]).fill(-1));
  for (const side of sideList) {
    const records = pairs[side];
    for (let pair = 0; pair < records.length; pair++) {
      const record = records[pair];
      if (best[record] < 0 || scores[pair] > scores[best[record]]) {
        second[record] = best[record];
        best[record] = pair;
      } else if (second[record] < 0 || scores[pair] > scores[second[record]]) second[record] = pair;
    }
  }
  return { best, second };
}

/** Returns the best pair of `record` other than `pair`, or -1. */
export function getCompetitor({ best, second }: TopPairs, record: number, pair: number): number {
  return best[record] === pair ? second[record] : best[record];
}

/** Returns the score of the best pair of `record` other than `pair`. */
export function getCompetingScore(
  topPairs: TopPairs,
  record: number,
  pair: number,
  scores: Float32Array,
  absentScore: number,
): number {
  const competitor = getCompetitor(topPairs, record, pair);
  return competitor < 0 ? absentScore : scores[competitor];
}

/** Returns, by record of `side`, the sum of `values` over its pairs. */
export function sumByRecord(pairs: RecordPairs, side: Side, values: ArrayLike<number>): Float32Array {
  const records = pairs[side];
  const sums = allocateSharedFloats(pairs.recordCounts[side]);
  for (let pair = 0; pair < records.length; pair++) sums[records[pair]] += values[pair];
  return sums;
}

export function mapSides<Value>(getValue: (side: Side, otherSide: Side) => Value): Record<Side, Value> {
  return { left: getValue('left', 'right'), right: getValue('right', 'left') };
}

/** Returns only the left side of a self-join. */
export function listDistinctSides({ left, right }: Record<Side, unknown>): readonly Side[] {
  return left === right ? ['left'] : SIDES;
}
