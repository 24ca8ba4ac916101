import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '../../../src/common/group-by.js';
import { assignStableIds, type CrosswalkRow } from '../../../src/domain/resolution/stable-ids.js';

/** Each character of a string in `clusters` is the id of a record. */
function assignIds(clusters: readonly string[], previous: readonly CrosswalkRow[] = []) {
  const members = clusters.map((ids) => [...ids].map((id) => ({ source: 'crm', id })));
  const { clusterIds, events } = assignStableIds(members, previous);
  const rows = members.flatMap((records, index) =>
    records.map((record) => ({ ...record, cluster: clusterIds[index] })),
  );
  return { clusterIds, events, rows };
}

test('on a merge the older id survives, even if its cluster is smaller', () => {
  const first = assignIds(['z']);
  const second = assignIds(['abc', 'z'], first.rows);
  const { clusterIds, events } = assignIds(['abcz'], second.rows);
  expect(clusterIds).toEqual(first.clusterIds);
  expect(events).toMatchObject([{ kind: 'merged', from: second.clusterIds[0], to: clusterIds[0] }]);
});

test('on a split the largest part keeps the id, and a retired id is not given to other records', () => {
  const first = assignIds(['abc', 'd']);
  const { clusterIds } = assignIds(['a', 'bc', 'e'], assignIds(['abc'], first.rows).rows);
  expect(clusterIds.map((id) => first.clusterIds.indexOf(id))).toEqual([-1, 0, -1]);
});

test('ids of another format are kept, and their natural order is their age', () => {
  const previous = Object.entries({ a: 'c10', b: 'c9' }).map(([id, cluster]) => ({ source: 'crm', id, cluster }));
  expect(assignIds(['ab'], previous).clusterIds).toEqual(['c9']);
});

test('in any sequence of partitions, unchanged clusters keep their ids and the events give the crosswalk', () => {
  const partitionArbitrary = fc
    .uniqueArray(fc.tuple(fc.constantFrom(...'abcdefgh'), fc.nat(4)), { selector: ([id]) => id, minLength: 1 })
    .map((entries) => groupBy(entries.toSorted(), ([, label]) => label).values())
    .map((groups) => Array.from(groups, (group) => group.map(([id]) => id).join('')));
  const property = fc.property(fc.array(partitionArbitrary, { minLength: 2, maxLength: 6 }), (partitions) => {
    let previous = assignIds([]);
    partitions.forEach((clusters, step) => {
      const current = assignIds(clusters, previous.rows);
      expect(assignIds(clusters, previous.rows.toReversed())).toEqual(current);
      expect(new Set(current.clusterIds).size).toBe(clusters.length);
      clusters.forEach((members, index) => {
        const previousIndex = step === 0 ? -1 : partitions[step - 1].indexOf(members);
        if (previousIndex >= 0) expect(current.clusterIds[index]).toBe(previous.clusterIds[previousIndex]);
      });
      const replayed = new Map<string, string | null>(previous.rows.map(({ id, cluster }) => [id, cluster]));
      for (const { from, to, records } of current.events) {
        for (const { id } of records) {
          expect(replayed.get(id) ?? null).toBe(from);
          if (to === null) replayed.delete(id);
          else replayed.set(id, to);
        }
      }
      expect(replayed).toEqual(new Map(current.rows.map(({ id, cluster }) => [id, cluster])));
      previous = current;
    });
  });
  fc.assert(property, { seed: 1 });
});
