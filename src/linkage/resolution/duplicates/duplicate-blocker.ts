import { IntList } from '../../../graph/collections/int-list.js';
import {
  allocateSharedInts,
  filterIndexes,
  findLowerBound,
  toSharedInts,
} from '../../../graph/collections/typed-arrays.js';
import type { RecordIndexes } from '../../records/record-indexes.js';
import { type RecordPairs, sortRecordPairs } from '../../records/record-pairs.js';
import { hashRecords, type RecordTable } from '../../records/record-tables.js';
import { findViolatedConstraint, type ValueConstraints } from '../../task/rules.js';
import type { DuplicateThreadPool } from './duplicate-scorer.js';
import { getGroupSize, groupRecords, type RecordGroups } from './duplicate-search.js';
import { buildPairGraph } from './pair-graph.js';
import type { ProvisionalClusters } from './provisional-clusters.js';

const HITS_PER_RECORD = 6;
/** A cluster of this size fills most hits of its records, so they are searched for again, outside of it. */
const MIN_SEARCHED_CLUSTER_SIZE = 4;
const OUTSIDE_HITS_PER_RECORD = 2;
/** A path of two pairs gives a candidate if both have these log-odds, and are among their record's best few. */
const MIN_PATH_LOG_ODDS = -1;
const MAX_PATH_RANK = 5;
const MAX_PATHS_PER_RECORD = 3;

/** Generates the candidate pairs within one table, with the lesser record index on the left. */
export class DuplicateBlocker {
  /** The groups of identical records. Only the first of each is a hit, so that its copies do not fill a row. */
  private readonly copies: RecordGroups;
  private readonly laterCopies: Int32Array;

  constructor(
    private readonly table: RecordTable,
    private readonly indexes: RecordIndexes,
    private readonly constraints: ValueConstraints,
    private readonly threadPool: DuplicateThreadPool,
  ) {
    this.copies = groupRecords(findFirstCopies(table));
    const { groupIndexes } = this.copies;
    this.laterCopies = filterIndexes(table.recordCount, (record) => groupIndexes[record] !== record);
  }

  /** Pairs each record with its most similar ones, and each copy with the first and the previous copy. */
  async findInitialPairs(): Promise<RecordPairs> {
    const { groupIndexes, items } = this.copies;
    const list = new PairList(this.table.recordCount, this.constraints);
    const firstCopies = filterIndexes(groupIndexes.length, (record) => groupIndexes[record] === record);
    await this.addHits(list, firstCopies, this.copies, HITS_PER_RECORD);
    items.forEach((record, index) => {
      if (groupIndexes[record] === record) return;
      list.addPair(record, groupIndexes[record]);
      list.addPair(record, items[index - 1]);
    });
    return list.toRecordPairs();
  }

  /** Returns the pairs, other than `pairs`, that test the clusters, that transitivity suggests, or that may join large clusters. */
  async findFurtherPairs(
    pairs: RecordPairs,
    logOdds: Float32Array,
    { clusters, controlPairs }: ProvisionalClusters,
  ): Promise<RecordPairs> {
    const list = new PairList(this.table.recordCount, this.constraints, pairs);
    for (const pair of controlPairs) list.addPair(...pair);
    addPathEnds(list, pairs, logOdds);
    const queries = clusters.items.filter((record) => getGroupSize(clusters, record) >= MIN_SEARCHED_CLUSTER_SIZE);
    await this.addHits(list, queries, clusters, OUTSIDE_HITS_PER_RECORD);
    return list.toRecordPairs();
  }

  private async addHits(
    list: PairList,
    queries: Int32Array,
    groups: RecordGroups,
    hitsPerRecord: number,
  ): Promise<void> {
    const { indexes, constraints, laterCopies: excludedRecords } = this;
    const hits = allocateSharedInts(queries.length * hitsPerRecord);
    const tokenIndexes = [indexes.terms, indexes.trigrams];
    await this.threadPool.runTask(
      'searchDuplicates',
      { tokenIndexes, constraints, groups, excludedRecords, queries: toSharedInts(queries), hitsPerRecord, hits },
      queries.length,
    );
    for (let index = 0; index < hits.length; index++)
      if (hits[index] >= 0) list.addPair(queries[Math.floor(index / hitsPerRecord)], hits[index]);
  }
}

/** Collects the unordered pairs that `constraints` allow and that `knownPairs` lacks. */
class PairList {
  private readonly left = new IntList();
  private readonly right = new IntList();

  constructor(
    private readonly recordCount: number,
    private readonly constraints: ValueConstraints,
    private readonly knownPairs?: RecordPairs,
  ) {}

  /** Returns whether the pair was added. */
  addPair(a: number, b: number): boolean {
    const left = Math.min(a, b);
    const right = Math.max(a, b);
    if (left === right || this.isKnown(left, right) || findViolatedConstraint(this.constraints, left, right))
      return false;
    this.left.push(left);
    this.right.push(right);
    return true;
  }

  toRecordPairs(): RecordPairs {
    const { left, right, recordCount } = this;
    return sortRecordPairs(left.view(), right.view(), { left: recordCount, right: recordCount }).pairs;
  }

  private isKnown(left: number, right: number): boolean {
    if (!this.knownPairs) return false;
    const { start, right: records } = this.knownPairs;
    const pair = findLowerBound(records, start[left], start[left + 1], right);
    return pair < start[left + 1] && records[pair] === right;
  }
}

/** Pairs each record with the probable duplicates of its probable duplicates. */
function addPathEnds(list: PairList, pairs: RecordPairs, logOdds: Float32Array): void {
  const { start, pairs: pairByEntry, neighbours } = buildPairGraph(pairs, logOdds);
  const isProbable = (record: number, entry: number): boolean =>
    entry < Math.min(start[record + 1], start[record] + MAX_PATH_RANK) &&
    logOdds[pairByEntry[entry]] >= MIN_PATH_LOG_ODDS;
  for (let record = 0; record < pairs.recordCounts.left; record++) {
    let count = 0;
    for (let first = start[record]; isProbable(record, first); first++) {
      const middle = neighbours[first];
      for (let second = start[middle]; isProbable(middle, second) && count < MAX_PATHS_PER_RECORD; second++)
        if (list.addPair(record, neighbours[second])) count++;
    }
  }
}

/** Returns, by record, the first record with the same values. A record without values has no copies. */
function findFirstCopies(table: RecordTable): Int32Array {
  const { cellStart, cellColumn, cellValue } = table;
  const areEqual = (a: number, b: number): boolean => {
    const length = cellStart[a + 1] - cellStart[a];
    let isEqual = length > 0 && length === cellStart[b + 1] - cellStart[b];
    for (let offset = 0; offset < length && isEqual; offset++) {
      const [cellA, cellB] = [cellStart[a] + offset, cellStart[b] + offset];
      isEqual = cellColumn[cellA] === cellColumn[cellB] && cellValue[cellA] === cellValue[cellB];
    }
    return isEqual;
  };
  const firstRecordByHash = new Map<number, number>();
  const firstCopies = allocateSharedInts(table.recordCount);
  hashRecords(table).forEach((hash, record) => {
    // Small integers are the fastest keys of a map.
    const first = firstRecordByHash.get(hash >> 1);
    if (first === undefined) firstRecordByHash.set(hash >> 1, record);
    firstCopies[record] = first !== undefined && areEqual(first, record) ? first : record;
  });
  return firstCopies;
}
