import type { BatchTask } from '../../../compute/parallel/thread-pool.js';
import { groupByKey, type Groups } from '../../../graph/collections/typed-arrays.js';
import type { TokenIndex } from '../../indexes/token-index.js';
import { RecordSearch, type SearchResults } from '../../records/candidate-search.js';
import { findViolatedConstraint, type ValueConstraints } from '../../task/rules.js';

/** A partition of the records of a table. */
export interface RecordGroups extends Groups {
  /** By record. */
  readonly groupIndexes: Int32Array;
}

export interface DuplicateSearchInput extends SearchResults {
  readonly tokenIndexes: readonly TokenIndex[];
  readonly constraints: ValueConstraints;
  /** No record is a hit for a record of its own group. */
  readonly groups: RecordGroups;
  /** Records that are no hit at all. */
  readonly excludedRecords: Int32Array;
  /** The record to search for in each row of `hits`. Those of one group are consecutive. */
  readonly queries: Int32Array;
}

/** @param groupIndexes By record. Each is less than the number of records. */
export function groupRecords(groupIndexes: Int32Array): RecordGroups {
  return { groupIndexes, ...groupByKey(groupIndexes, groupIndexes.length) };
}

export function getGroupSize({ start, groupIndexes }: RecordGroups, record: number): number {
  return start[groupIndexes[record] + 1] - start[groupIndexes[record]];
}

/** Finds the records of a table that are most similar to each query, outside the query's own group. */
export const searchDuplicates: BatchTask<DuplicateSearchInput> = (input) => {
  const { tokenIndexes, constraints, groups, excludedRecords, queries, hitsPerRecord, hits } = input;
  const search = new RecordSearch(
    tokenIndexes,
    hitsPerRecord,
    (record, hit) => findViolatedConstraint(constraints, record, hit) === undefined,
  );
  const excludedSet = new Set(excludedRecords);
  search.setExcluded(excludedSet, true);
  let [currentGroup, members] = [-1, new Int32Array()];
  return (from, to) => {
    for (let row = from; row < to; row++) {
      const group = groups.groupIndexes[queries[row]];
      if (group !== currentGroup) {
        search.setExcluded(members, false);
        currentGroup = group;
        members = groups.items
          .subarray(groups.start[group], groups.start[group + 1])
          .filter((record) => !excludedSet.has(record));
        search.setExcluded(members, true);
      }
      search.findHits(queries[row], hits.subarray(row * hitsPerRecord, (row + 1) * hitsPerRecord));
    }
  };
};
