import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluateClusters } from '../../src/evaluation/clusters.js';
import { readClusters } from '../../src/formats/read-clusters.js';
import { createTempFile } from '../support/files.js';

const toAssignments = (labels: Iterable<string | number>) =>
  Array.from(labels, (label, index) => ({ id: `r${index}`, cluster: String(label) }));

test('pairwise and B-cubed metrics equal their definitions', () => {
  const property = fc.property(fc.array(fc.tuple(fc.nat(3), fc.nat(3)), { minLength: 1 }), (records) => {
    const [clusters, gold] = [0, 1].map((column) => toAssignments(records.map((labels) => labels[column])));
    const { pairwise, bCubed } = evaluateClusters({ clusters, gold });
    const sumOverRecords = (getValue: (record: number[]) => number) =>
      records.reduce((sum, record) => sum + getValue(record), 0);
    const countEqual = (record: number[], ...columns: number[]) =>
      records.filter((other) => columns.every((column) => other[column] === record[column])).length;
    for (const [column, metric] of (['precision', 'recall'] as const).entries()) {
      const pairCount = sumOverRecords((record) => countEqual(record, column) - 1);
      const correctCount = sumOverRecords((record) => countEqual(record, 0, 1) - 1);
      expect(pairwise[metric]).toBeCloseTo(pairCount === 0 ? 1 : correctCount / pairCount, 9);
      const overlapSum = sumOverRecords((record) => countEqual(record, 0, 1) / countEqual(record, column));
      expect(bCubed[metric]).toBeCloseTo(overlapSum / records.length, 9);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('a missing record is a singleton, and a record without a gold cluster is not scored', () => {
  const clusters = [...toAssignments('xx'), { id: 'other', cluster: 'x' }];
  expect(evaluateClusters({ clusters, gold: toAssignments('aaa') })).toMatchObject({
    missingCount: 1,
    unscoredCount: 1,
    pairwise: { precision: 1, recall: 1 / 3, f1: 0.5 },
  });
});

test('an ambiguous id and a record in two clusters are errors', () => {
  const clusters = ['crm', 'billing'].map((source) => ({ source, id: 'r0', cluster: 'x' }));
  expect(() => evaluateClusters({ clusters, gold: toAssignments('a') })).toThrow('gold: the id "r0" needs a source');
  const gold = [...toAssignments('a'), ...toAssignments('b')];
  expect(() => evaluateClusters({ clusters, gold })).toThrow('gold: the record "r0" is in two clusters');
});

test.each([
  ['gold.tsv', 'r0\ta\nr1\tb\n'],
  ['gold.csv', '\uFEFFOur clusters\r\n\r\nCluster ID;Record ID\r\na;r0\r\nb;r1\r\n'],
  ['gold.csv', 'customer,cluster\nr0,a\nr1,b\n'],
  ['gold.jsonl', '{"cluster":"a","id":"r0"}\n{"id":"r1","cluster":"b"}\n'],
])('reads %s with the content %j', async (name, content) => {
  expect(await readClusters(createTempFile(name, content))).toEqual(toAssignments('ab'));
});

test.each(['left,right\nr0,r1\n', 'id1,id2\nr0,r1\n', 'left_id,right_id,probability\nr0,r1,1\n'])(
  'rejects the link file %j',
  async (content) => {
    await expect(readClusters(createTempFile('gold.csv', content))).rejects.toThrow('expected the columns id, cluster');
  },
);

test('a row without a cluster is an error that names its line', async () => {
  await expect(readClusters(createTempFile('gold.csv', 'id,cluster\nr0,\n'))).rejects.toThrow('line 2 has no cluster');
});

test('a header without an id column is an error', async () => {
  const file = createTempFile('gold.csv', 'source,cluster\ncrm,a\n');
  await expect(readClusters(file)).rejects.toThrow('line 1: expected the columns id, cluster');
});
