import { expect, test } from 'vitest';
import { ChoiceLog } from '../../../src/domain/golden/choice-log.js';
import { Partition } from '../../../src/domain/model/partition.js';

const ATTRIBUTION = { author: 'curator', createdAt: '2026-01-01T00:00:00.000Z' };
const ENTRIES = [
  { ...ATTRIBUTION, column: 'name', recordIds: [1] },
  { ...ATTRIBUTION, column: 'email', recordIds: [1, 2, 3], value: 'typed' },
  { ...ATTRIBUTION, clearedNumbers: [0] },
];

/** Returns the numbers of the choices that apply to each of `clusters`. */
function listChoiceNumbers(clusters: number[][], entryCount: number, deletedIds: number[] = []) {
  const log = new ChoiceLog();
  log.append(ENTRIES.slice(0, 2), 0);
  log.append(ENTRIES.slice(1), 1);
  const values = clusters.map((members) => ({ members, probabilities: [], weakBridges: [], conflicts: [] }));
  const partition = new Partition(values, 0);
  const isDeleted = (recordId: number) => deletedIds.includes(recordId);
  return values.map((cluster) =>
    log.listChoices(cluster, entryCount, partition, isDeleted).map(({ number }) => number),
  );
}

test("a member's value follows the member, and a typed value the largest part", () => {
  expect(listChoiceNumbers([[1, 2, 3, 4]], 2)).toEqual([[0, 1]]);
  expect(listChoiceNumbers([[1], [2, 3]], 2)).toEqual([[0], [1]]);
});

test('a typed value outlives the deletion of other members', () => {
  expect(listChoiceNumbers([[3]], 2, [1, 2])).toEqual([[1]]);
});

test('a reader sees only the entries up to its count', () => {
  expect([0, 1, 2, 3].map((entryCount) => listChoiceNumbers([[1, 2, 3]], entryCount)[0])).toEqual([
    [],
    [0],
    [0, 1],
    [1],
  ]);
});
