import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '../../../src/common/group-by.js';
import { comparePartitions } from '../../../src/domain/clusters/compare-projections.js';
import { type Cluster, NO_PAIRS } from '../../../src/domain/model/cluster.js';
import { Partition } from '../../../src/domain/model/partition.js';

const RECORD_COUNT = 12;

/** @param labels By record id. Records with equal labels form a cluster. Singletons are left implicit. */
function createPartition(labels: readonly (number | string)[]) {
  const groups = [...groupBy([...labels.keys()], (recordId) => labels[recordId]).values()];
  const clusters = groups
    .filter(({ length }) => length > 1)
    .map((members) => ({ members, probabilities: members.map(() => 1), weakBridges: NO_PAIRS, conflicts: NO_PAIRS }));
  return new Partition(clusters, 0);
}

function listMembers(clusters: readonly Cluster[]) {
  return clusters.map(({ members }) => members);
}

test('differences are classified, and listed with the largest first', () => {
  const comparison = comparePartitions(createPartition([...'aabccddeeffg']), createPartition([...'aabbbdedefxg']));
  expect(comparison.unchangedCount).toBe(1);
  expect(
    comparison.differences.map(({ kind, before, after }) => [
      kind,
      ...[before, after].map((side) => listMembers(side).join(' ')),
    ]),
  ).toEqual([
    ['regrouped', '5,6 7,8', '5,7 6,8'],
    ['merged', '3,4 2', '2,3,4'],
    ['split', '9,10', '9 10'],
  ]);
});

test('each record whose cluster changes is in exactly one difference, on both of its sides', () => {
  const labels = fc.array(fc.nat(7), { minLength: RECORD_COUNT, maxLength: RECORD_COUNT });
  fc.assert(
    fc.property(labels.map(createPartition), labels.map(createPartition), (before, after) => {
      const { differences } = comparePartitions(before, after);
      const changedIds = [...Array(RECORD_COUNT).keys()].filter(
        (recordId) => before.getCluster(recordId).members.join() !== after.getCluster(recordId).members.join(),
      );
      for (const side of ['before', 'after'] as const) {
        const recordIds = differences.flatMap((difference) => listMembers(difference[side]).flat());
        expect(recordIds.sort((a, b) => a - b)).toEqual(changedIds);
      }
    }),
    { seed: 1 },
  );
});
