import fc from 'fast-check';
import { assert, expect, test } from 'vitest';
import { compareGraphs } from '../../../src/graph/changes.js';
import type { RecordLinks } from '../../../src/linkage/clustering/record-links.js';
import { computeSourceOffsets } from '../../../src/linkage/resolution/resolution-sources.js';
import { WarmStart } from '../../../src/linkage/resolution/warm-start.js';
import {
  type EarlierResolution,
  resolveGraphs,
  type ResolutionResult,
  type ResolutionSource,
} from '../../../src/linkage/resolve-graphs.js';
import { DEFAULT_OPTIONS } from '../../../src/linkage/task/options/linkage-options.js';
import { addNoise, buildRecordTable, generatePeople } from '../../support/records.js';
import { listDuplicates, listRecordIds } from '../../support/resolutions.js';

const people = generatePeople(90, 1);
const createSources = (secondRows: readonly Record<string, string>[]): ResolutionSource[] => [
  { name: 'a', graph: buildRecordTable('a', [...people.slice(0, 60), ...addNoise(people.slice(0, 15), 2)]) },
  { name: 'b', graph: buildRecordTable('b', secondRows) },
];
const secondRows = addNoise(people.slice(30, 80), 3);
const sources = createSources(secondRows);
const cold = await resolveGraphs(sources);

function remapResult(newSources: readonly ResolutionSource[]): EarlierResolution {
  const offsets = computeSourceOffsets(newSources);
  const changes = sources.map(({ graph }, source) => compareGraphs(graph, newSources[source].graph));
  const newIndexes = changes.flatMap((change, source) =>
    Array.from(change.newIndexes, (entity) => (entity < 0 ? -1 : offsets[source] + entity)),
  );
  const [left, right] = [cold.links.left, cold.links.right].map((records) =>
    records.map((record) => newIndexes[record]),
  );
  const changed = Uint8Array.from(changes.flatMap((change) => [...change.changed]));
  return { links: { ...cold.links, left, right }, changed, columnMatches: cold.columnMatches, options: {} };
}

function mapProbabilities(resolvedSources: readonly ResolutionSource[], { links }: ResolutionResult) {
  const ids = listRecordIds(resolvedSources);
  return new Map(
    Array.from(links.left, (left, row) => [`${ids[left]} ${ids[links.right[row]]}`, links.probability[row]]),
  );
}

test('with nothing changed, a warm run scores no pair and gives the earlier result', async () => {
  const candidateCounts: number[] = [];
  const warm = await resolveGraphs(
    sources,
    {},
    { earlier: remapResult(sources), onProgress: ({ candidates }) => void candidateCounts.push(candidates) },
  );
  expect(cold.isWarm).toBe(false);
  expect(warm).toEqual({ ...cold, isWarm: true });
  expect(candidateCounts).toEqual([0, 0, 0]);
});

test('a warm run follows added, changed and deleted records, and keeps the probabilities of the other matches', async () => {
  const newSources = createSources([people[85], ...secondRows.slice(1, -1), {}, people[20]]);
  const warm = await resolveGraphs(newSources, {}, { earlier: remapResult(newSources) });
  expect(warm.isWarm).toBe(true);
  const expected = [...listDuplicates(sources, cold).filter((ids) => !ids.includes('b0')), ['a20', 'b50']];
  expect(listDuplicates(newSources, warm)).toEqual(expected.sort());
  const probabilities = mapProbabilities(newSources, warm);
  const keptMatches = [...mapProbabilities(sources, cold)].filter(([pair, p]) => p > 0.5 && !pair.endsWith(' b0'));
  expect(keptMatches.length).toBeGreaterThan(40);
  expect(keptMatches.map(([pair]) => [pair, probabilities.get(pair)])).toEqual(keptMatches);
});

test('other options or many changed records make a run cold, and another threshold does not', () => {
  const earlier = remapResult(sources);
  const isWarm = (changes: Partial<EarlierResolution>) =>
    WarmStart.plan({ ...earlier, ...changes }, cold.sourceOffsets, DEFAULT_OPTIONS) !== undefined;
  expect(isWarm({ options: { threshold: 0.9, threads: 1 } })).toBe(true);
  expect(isWarm({ options: { ignoredProperties: ['city'] } })).toBe(false);
  expect(isWarm({ options: { rules: { neverMatchIfDifferent: ['born'] } } })).toBe(false);
  expect(isWarm({ changed: earlier.changed.map((_, record) => record % 2) })).toBe(false);
});

test('each scored pair keeps a probability near its new one, which is exact if a record has changed', () => {
  const recordCount = 8;
  const linksArbitrary = fc
    .uniqueArray(fc.tuple(fc.nat(3), fc.integer({ min: 4, max: 7 }), fc.nat(10)), {
      selector: ([left, right]) => `${left} ${right}`,
    })
    .map((rows): RecordLinks => ({
      left: Int32Array.from(rows, ([left]) => left),
      right: Int32Array.from(rows, ([, right]) => right),
      probability: Float64Array.from(rows, ([, , tenths]) => tenths / 10),
    }));
  fc.assert(
    fc.property(linksArbitrary, linksArbitrary, fc.nat(recordCount - 1), (links, scored, changedRecord) => {
      const changed = new Uint8Array(recordCount).fill(1, changedRecord, changedRecord + 1);
      const earlier = { links, changed, columnMatches: [], options: {} };
      const reused = WarmStart.plan(earlier, Int32Array.of(0, recordCount), DEFAULT_OPTIONS)?.reuseLinks(scored);
      assert(reused);
      const probabilities = new Map(
        Array.from(reused.left, (left, row) => [`${left} ${reused.right[row]}`, reused.probability[row]]),
      );
      expect(probabilities.size).toBe(reused.left.length);
      scored.probability.forEach((probability, row) => {
        const pair = [scored.left[row], scored.right[row]];
        const difference = Math.abs((probabilities.get(pair.join(' ')) ?? 0) - probability);
        expect(difference).toBeLessThanOrEqual(pair.includes(changedRecord) || probability === 1 ? 0 : 0.35);
      });
    }),
    { seed: 1 },
  );
});
