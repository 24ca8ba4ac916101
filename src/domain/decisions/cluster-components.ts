import { getOrCreate } from '../../common/memoize.js';
import { findLowerBound } from '../../graph/collections/typed-arrays.js';
import { SIDES } from '../../graph/model/side.js';
import { clusterRecords, LINK_ROLES } from '../../linkage/clustering/cluster-records.js';
import type { ClusterConstraints, EntityKeys } from '../../linkage/clustering/constrained-union-find.js';
import type { EntityPair } from '../../linkage/pairs/pair-table.js';
import type { DecisionLog } from './decision-log.js';
import { collectRecordLabels, getOtherRecord, getRecordDecisions } from './record-labels.js';
import type { RunPairTable } from './run-pair-table.js';

/** What determines the clusters of a resolving alignment. Records are identified by record id. */
export interface ComponentInput {
  readonly pairTable: RunPairTable;
  readonly threshold: number;
  readonly constraints: ClusterConstraints;
  readonly log: DecisionLog;
}

export interface ComponentClusters {
  /** Each cluster's record ids in ascending order, with their membership probabilities. */
  readonly clusters: readonly { readonly members: number[]; readonly probabilities: number[] }[];
  /** The indexes of the run's pairs that are weak bridges or conflicts. */
  readonly flaggedPairs: ReadonlySet<number>;
}

/** The rows of a table of constraints, in ascending order of record id. */
const sortedTables = new WeakMap<EntityKeys, EntityKeys>();

/**
 * Clusters the connected components that have one of `recordIds`. Since `clusterRecords` is local, the clusters equal
 * those that it gives for all records.
 */
export function clusterComponents(input: ComponentInput, recordIds: Iterable<number>): ComponentClusters {
  const { pairTable, threshold, constraints, log } = input;
  const { records, rows } = collectComponents(input, recordIds);
  // Adjacent records of other components get the later indexes. Only their links matter, to membership probabilities.
  const indexes = new Map<number, number>();
  const getIndex = (recordId: number): number => getOrCreate(indexes, recordId, () => indexes.size);
  for (const recordId of records) getIndex(recordId);
  const toIndexes = ([leftId, rightId]: EntityPair): EntityPair => [getIndex(leftId), getIndex(rightId)];
  const { confirmed, rejected } = collectRecordLabels(log, records);
  const labels = { confirmed: confirmed.map(toIndexes), rejected: rejected.map(toIndexes) };
  const links = {
    left: rows.map((row) => getIndex(pairTable.scores.leftId[row])),
    right: rows.map((row) => getIndex(pairTable.scores.rightId[row])),
    probability: Float64Array.from(rows, (row) => pairTable.prior[row]),
  };
  const { clusterIndexes, membershipProbability, linkRoles } = clusterRecords({
    recordCount: indexes.size,
    links,
    threshold,
    labels,
    constraints: {
      uniqueKeys: selectKeys(constraints.uniqueKeys, records),
      tags: selectKeys(constraints.tags, records),
      cannotLinks: selectKeys(constraints.cannotLinks, records),
    },
  });

  const clusters: ComponentClusters['clusters'][number][] = [];
  records.forEach((recordId, index) => {
    const cluster = (clusters[clusterIndexes[index]] ??= { members: [], probabilities: [] });
    cluster.members.push(recordId);
    cluster.probabilities.push(membershipProbability[index]);
  });
  const isFlagged = (index: number): boolean =>
    LINK_ROLES[linkRoles[index]] === 'weak-bridge' || LINK_ROLES[linkRoles[index]] === 'conflict';
  return { clusters, flaggedPairs: new Set(rows.filter((_, index) => isFlagged(index))) };
}

/**
 * Returns the records that confirmations and links above the threshold connect to `recordIds`, and the indexes of all
 * their pairs without a deleted record, both in ascending order.
 */
function collectComponents(
  { pairTable, threshold, log }: ComponentInput,
  recordIds: Iterable<number>,
): { records: Int32Array; rows: Int32Array } {
  const { leftId, rightId } = pairTable.scores;
  // Breadth-first search: iteration over a set includes the values that are added meanwhile.
  const records = new Set(recordIds);
  const rows: number[] = [];
  for (const recordId of records) {
    for (const side of SIDES) {
      for (const row of pairTable.getPairIndexes(side, recordId)) {
        const pair = { leftId: leftId[row], rightId: rightId[row] };
        if (log.hasDeletedEntity(pair)) continue;
        rows.push(row);
        if (pairTable.prior[row] > threshold) records.add(getOtherRecord(pair, recordId));
      }
    }
    for (const decision of getRecordDecisions(log, recordId))
      if (decision.verdict === 'SAME') records.add(getOtherRecord(decision, recordId));
  }
  const sortedRows = Int32Array.from(rows).sort();
  return {
    records: Int32Array.from(records).sort(),
    rows: sortedRows.filter((row, index) => row !== sortedRows[index - 1]),
  };
}

/** Returns the rows of `table` that belong to `records`, with indexes into `records` in place of record ids. */
function selectKeys(table: EntityKeys, records: Int32Array): EntityKeys {
  const { entity, key } = getOrCreate(sortedTables, table, () => {
    const order = table.entity.map((_, row) => row).sort((a, b) => table.entity[a] - table.entity[b]);
    return { entity: order.map((row) => table.entity[row]), key: order.map((row) => table.key[row]) };
  });
  const [indexes, keys]: number[][] = [[], []];
  records.forEach((recordId, index) => {
    for (let row = findLowerBound(entity, 0, entity.length, recordId); entity[row] === recordId; row++) {
      indexes.push(index);
      keys.push(key[row]);
    }
  });
  return { entity: Int32Array.from(indexes), key: Int32Array.from(keys) };
}
