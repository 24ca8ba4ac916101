import { expect, test } from 'vitest';
import { clusterRecords, type RecordLabels } from '../../../src/linkage/clustering/cluster-records.js';
import { ResolutionExplanationBuilder } from '../../../src/linkage/resolution/explanation/explanation-builder.js';
import { buildClusterConstraints } from '../../../src/linkage/resolution/record-constraints.js';
import { computeSourceOffsets } from '../../../src/linkage/resolution/resolution-sources.js';
import { resolveGraphs, type ResolutionSource } from '../../../src/linkage/resolve-graphs.js';
import { buildTable } from '../../support/graphs.js';
import { addNoise, buildRecordTable, generatePeople } from '../../support/records.js';
import { listRecordIds } from '../../support/resolutions.js';

/** The records are single letters, and a pair is two of them. The records `y` and `z` are of a duplicate-free source. */
function explainOutcome(
  pair: string,
  probabilities: Record<string, number>,
  labelledPairs: Partial<Record<keyof RecordLabels, string[]>> = {},
) {
  const sources = ['abcd', 'yz'].map((letters): ResolutionSource => ({
    name: letters,
    graph: buildTable(Object.fromEntries(letters.split('').map((id) => [id, { name: `Name ${id}` }]))),
    isDuplicateFree: letters === 'yz',
  }));
  const ids = listRecordIds(sources);
  const toRecords = (letters: string) => [ids.indexOf(letters[0]), ids.indexOf(letters[1])] as const;
  const [left, right] = [0, 1].map((end) =>
    Int32Array.from(Object.keys(probabilities), (letters) => toRecords(letters)[end]),
  );
  const links = { left, right, probability: Float64Array.from(Object.values(probabilities)) };
  const labels = {
    confirmed: labelledPairs.confirmed?.map(toRecords) ?? [],
    rejected: labelledPairs.rejected?.map(toRecords) ?? [],
  };
  const sourceOffsets = computeSourceOffsets(sources);
  const constraints = buildClusterConstraints(sources, sourceOffsets, [], links);
  const clusters = clusterRecords({ recordCount: ids.length, links, threshold: 0.5, constraints, labels });
  return new ResolutionExplanationBuilder(sources, { sourceOffsets, links, clusters }, labels).buildExplanation(
    ...toRecords(pair),
  ).outcome;
}

test.each([
  ['evidence', 'ab', { ab: 0.9 }, {}, /^A match: the probability is 90%/],
  ['confirmed', 'ba', {}, { confirmed: ['ab'] }, /^A match: a curator confirmed it/],
  ['rejected', 'ab', { ab: 0.9 }, { rejected: ['ba'] }, /^Not a match: a curator rejected it/],
  ['below-threshold', 'ab', { ab: 0.2 }, {}, /probability is 20%/],
  ['not-candidate', 'ay', {}, {}, /^Not a match/],
  [
    'same-cluster',
    'ac',
    { ab: 0.99, bc: 0.95, ac: 0.3 },
    {},
    /through "Name b" \(b\) in abcd, although their own probability is 30%\.$/,
  ],
  [
    'same-cluster',
    'ad',
    {},
    { confirmed: ['ab', 'bc', 'cd'] },
    /through "Name b" \(b\) in abcd and "Name c" \(c\) in abcd\.$/,
  ],
  [
    'cluster-rejection',
    'bc',
    { ab: 0.99, bc: 0.95 },
    { rejected: ['ac'] },
    /"Name a".* and "Name c".*rejected that pair/,
  ],
  ['duplicate-free', 'yz', {}, {}, /the two are from the same duplicate-free source/],
  ['duplicate-free', 'az', { ay: 0.99, az: 0.95 }, {}, /"Name y".* and "Name z".*same duplicate-free source/],
  [
    'cluster-linkage',
    'bc',
    { ab: 0.99, bc: 0.7, ac: 0.1 },
    {},
    /is 70%, but the average between their clusters is 40%/,
  ],
])('the reason is %s for %s with the links %o and the labels %o', (reason, pair, probabilities, labels, summary) => {
  const outcome = explainOutcome(pair, probabilities, labels);
  expect(outcome.reason).toBe(reason);
  expect(outcome.summary).toMatch(summary);
  expect(outcome.match).toBe(outcome.summary.startsWith('A match'));
});

test('two sources give the same evidence in either order, with the sides swapped', async () => {
  const people = generatePeople(40, 1);
  const renamed = addNoise(people, 2).map(({ born, ...person }) => ({ ...person, birth_date: born }));
  const sources = [
    { name: 'a', graph: buildRecordTable('a', [...people, people[0]]) },
    { name: 'b', graph: buildRecordTable('b', renamed) },
  ];
  const builder = new ResolutionExplanationBuilder(sources, await resolveGraphs(sources));
  const ids = listRecordIds(sources);
  const explain = (left: string, right: string) => builder.buildExplanation(ids.indexOf(left), ids.indexOf(right));
  const [forward, backward] = [explain('a0', 'b0'), explain('b0', 'a0')];
  expect(forward.outcome).toMatchObject({ match: true, reason: 'evidence' });
  expect(forward.values.find(({ left }) => left.attribute === 'born')).toMatchObject({
    right: { attribute: 'birth_date' },
    agreement: 'equal',
  });
  expect(backward.values).toEqual(
    forward.values.map(({ left, right, ...rest }) => ({ left: right, right: left, ...rest })),
  );
  expect(forward.runnerUp?.entity).toEqual({ source: 'a', id: 'a40' });
  expect(explain('a0', 'a40').values.map(({ agreement }) => agreement)).toContain('equal');
  expect(explain('a1', 'b2').conflicts).not.toEqual([]);
});

test('rules explain a pair, and two clusters that they keep apart', async () => {
  const rows: Record<string, string>[] = [
    { email: 'x@example.org', code: 'A1', name: 'Ada Lovelace' },
    { email: 'x@example.org', name: 'Charles Babbage' },
    { email: 'x@example.org', code: 'B2', name: 'Mary Somerville' },
  ];
  const sources = [{ name: 'a', graph: buildRecordTable('a', rows) }];
  const options = { rules: { alwaysMatchIfEqual: [{ columns: ['email'] }], neverMatchIfDifferent: ['code'] } };
  const builder = new ResolutionExplanationBuilder(sources, await resolveGraphs(sources, {}, options), {}, options);
  const ids = listRecordIds(sources);
  const getReason = (left: string, right: string) =>
    builder.buildExplanation(ids.indexOf(left), ids.indexOf(right)).outcome.reason;
  expect(getReason('a2', 'a0')).toBe('never-rule');
  expect([getReason('a0', 'a1'), getReason('a1', 'a2')].sort()).toEqual(['always-rule', 'cluster-rule']);
});
