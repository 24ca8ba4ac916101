import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '../../../src/common/group-by.js';
import { NO_PAIRS } from '../../../src/domain/model/cluster.js';
import { Partition } from '../../../src/domain/model/partition.js';
import { encodeRecordId } from '../../../src/domain/model/record-id.js';
import { CheckedRegistry } from './registry-fixture.js';

/** Each letter names a record of one of three graphs. */
const LETTERS = [...'abcdefghij'];
const RECORD_IDS = LETTERS.map((_, index) => encodeRecordId(index % 3, Math.floor(index / 3)));
const formatRecords = (recordIds: readonly number[]) => recordIds.map((id) => LETTERS[RECORD_IDS.indexOf(id)]).join('');

/** @param text Clusters, such as `ab c`. The records that it omits are deleted. */
function synchronize(registry: CheckedRegistry, text: string, isUndo = false, baseline?: CheckedRegistry) {
  const clusters = text.split(' ').map((letters) => [...letters].map((letter) => RECORD_IDS[LETTERS.indexOf(letter)]));
  const partition = new Partition(
    clusters.map((members) => ({ members, probabilities: [], weakBridges: NO_PAIRS, conflicts: NO_PAIRS })),
    0,
  );
  const isDeleted = (recordId: number) => !clusters.flat().includes(recordId);
  return registry
    .synchronize({ partition, recordIds: RECORD_IDS, isDeleted, isUndo, baseline })
    .map(({ kind, from, to, recordIds }) => `${kind} ${formatRecords(recordIds)} ${from}>${to}`);
}

function createRegistry(...states: string[]) {
  const registry = new CheckedRegistry(RECORD_IDS);
  for (const state of states) synchronize(registry, state);
  return registry;
}

test('the first ids go to the largest clusters', () => {
  expect(synchronize(createRegistry(), 'a bc def')).toEqual(['created def 0>1', 'created bc 0>2', 'created a 0>3']);
});

test('on a merge the older id survives, and redirects are followed through later merges', () => {
  const registry = createRegistry('a', 'a bc de');
  expect(synchronize(registry, 'a bcde')).toEqual(['merged de 3>2']);
  expect(synchronize(registry, 'abcde')).toEqual(['merged bcde 2>1']);
  expect([1, 2, 3].map((number) => registry.followRedirects(number))).toEqual([1, 1, 1]);
});

test('on a split the largest part keeps the id', () => {
  expect(synchronize(createRegistry('abcdef'), 'a bcd ef')).toEqual(['split a 1>3', 'split ef 1>2']);
  expect(synchronize(createRegistry('a', 'a bc', 'abc'), 'a bc')).toEqual(['split a 1>3']);
});

test('adding, moving and deleting a member change no id', () => {
  const registry = createRegistry('abc de');
  expect(synchronize(registry, 'ab cdef')).toEqual(['moved c 1>2', 'added f 0>2']);
  expect(synchronize(registry, 'b cdef')).toEqual(['removed a 1>0']);
});

test('a separated part gets back the id that it had before its merge', () => {
  expect(synchronize(createRegistry('ab c', 'abc'), 'ab c')).toEqual(['split c 1>2']);
  expect(synchronize(createRegistry('b', 'a b', 'ab'), 'a b')).toEqual(['split a 1>2']);
});

test('undos restore the ids of nested merges, even where the newer cluster was the larger', () => {
  const registry = createRegistry('a', 'a b cd', 'a bcd', 'abcd');
  expect(synchronize(registry, 'a bcd', true)).toEqual(['split bcd 1>2']);
  expect(synchronize(registry, 'a b cd', true)).toEqual(['split b 2>3']);
});

test('a cluster that has the members of the baseline gets back its id, whichever part is larger', () => {
  // The refresh deletes b and c, which merges the rest. The run separates them again.
  expect(synchronize(createRegistry('abc de', 'ade'), 'a de', false, createRegistry('abc de'))).toEqual([
    'split de 1>2',
  ]);
  // The survivor of the merge is the smaller part, since the run adds f and g to the other.
  expect(synchronize(createRegistry('ab cd', 'abc'), 'ab cfg', false, createRegistry('ab cd'))).toEqual([
    'split c 1>3',
    'added fg 0>3',
  ]);
});

test('the id of a cluster whose members were deleted stays known, and returns with one of them', () => {
  const registry = createRegistry('ab c d', 'abc d');
  expect(synchronize(registry, 'd')).toEqual(['deleted abc 1>0']);
  expect(registry.listDeletedNumbers()).toEqual([1, 2]);
  expect(synchronize(registry, 'a b d')).toEqual(['created a 0>1', 'created b 0>4']);
  expect(synchronize(registry, 'abc d')).toEqual(['merged b 4>1', 'added c 0>1']);
  expect(registry.listDeletedNumbers()).toEqual([]);
});

test('a copy of the assignments is not affected by later events', () => {
  const registry = createRegistry('ab c');
  const getClusterNumber = registry.copyAssignments();
  synchronize(registry, 'bcd');
  expect(RECORD_IDS.slice(0, 4).map(getClusterNumber)).toEqual([1, 1, 2, 0]);
});

/** Each step gives some records a new cluster label. The label 0 deletes a record. */
const createStepsArbitrary = (minLabel: number) =>
  fc.array(
    fc.record({
      changes: fc.array(fc.tuple(fc.nat(LETTERS.length - 1), fc.integer({ min: minLabel, max: 6 })), { minLength: 1 }),
      isUndo: fc.boolean(),
    }),
    { minLength: 5, maxLength: 15 },
  );

test.each([
  { name: 'with deletions', minLabel: 0 },
  { name: 'without deletions', minLabel: 1 },
])('any sequence of partitions $name keeps unchanged ids, and its events give the crosswalk', ({ minLabel }) => {
  fc.assert(
    fc.property(createStepsArbitrary(minLabel), (steps) => {
      const registry = createRegistry();
      const labels = new Map(LETTERS.map((letter) => [letter, minLabel]));
      for (const { changes, isUndo } of steps) {
        for (const [index, label] of changes) labels.set(LETTERS[index], label);
        const clusters = groupBy(LETTERS, (letter) => labels.get(letter));
        clusters.delete(0);
        synchronize(registry, [...clusters.values()].map((letters) => letters.join('')).join(' '), isUndo);
        if (minLabel > 0) expect(registry.listDeletedNumbers()).toEqual([]);
      }
    }),
  );
});

test('across any intermediate partition, a cluster that has the members of the baseline has its id', () => {
  const stateArbitrary = fc
    .array(fc.nat(5), { minLength: LETTERS.length, maxLength: LETTERS.length })
    .map((labels) => [...groupBy(LETTERS, (letter) => labels[LETTERS.indexOf(letter)])])
    .map((groups) => groups.flatMap(([label, letters]) => (label === 0 ? [] : letters.join(''))).join(' '));
  fc.assert(
    fc.property(stateArbitrary, stateArbitrary, (initialState, intermediateState) => {
      const [baseline, registry] = [createRegistry(initialState), createRegistry(initialState, intermediateState)];
      synchronize(registry, initialState, false, baseline);
      expect(new Map(registry.listClusters())).toEqual(new Map(baseline.listClusters()));
    }),
  );
});
