import fc from 'fast-check';
import { expect, test } from 'vitest';
import { adjustThreshold, validateThreshold } from '../../../src/domain/decisions/adjust-threshold.js';
import type { RunResults } from '../../../src/domain/decisions/pair-projection.js';
import { buildScoreColumns, RunPairTable } from '../../../src/domain/decisions/run-pair-table.js';
import { CARDINALITIES } from '../../../src/graph/model/labels.js';
import { prepareRun } from '../../../src/linkage/align-graphs.js';
import { selectPcgNodes } from '../../../src/linkage/assignment/pcg-nodes.js';
import { Ranking } from '../../../src/linkage/assignment/ranking.js';
import type { RankedCandidates } from '../../../src/linkage/pairs/pair-table.js';
import { createPredictedResults } from '../../support/pair-projections.js';
import { buildRecordTable, generatePeople, listDiagonalLinks } from '../../support/records.js';

const ENTITY_COUNT = 6;
/** Few distinct values, so that there are ties. A run does not store all pairs below 0.01. */
const PROBABILITIES = [0.001, 0.005, 0.01, 0.05, 0.2, 0.3, 0.5, 0.7, 0.9];
const THRESHOLD = fc.constantFrom(0.01, 0.1, 0.3, 0.5, 0.8, 0.95);

const CANDIDATES = fc
  .array(
    fc.uniqueArray(fc.record({ right: fc.nat(ENTITY_COUNT - 1), probability: fc.constantFrom(...PROBABILITIES) }), {
      selector: ({ right }) => right,
    }),
    { minLength: ENTITY_COUNT, maxLength: ENTITY_COUNT },
  )
  .map((rows): RankedCandidates => {
    const pairs = rows.flatMap((row) => row.toSorted((a, b) => b.probability - a.probability));
    return {
      start: Int32Array.from({ length: ENTITY_COUNT + 1 }, (_, row) => rows.slice(0, row).flat().length),
      right: Int32Array.from(pairs, ({ right }) => right),
      probability: Float64Array.from(pairs, ({ probability }) => probability),
    };
  });

function listMatches({ pairTable: { scores } }: RunResults) {
  return [...scores.match.keys()]
    .filter((row) => scores.match[row])
    .map((row) => [scores.leftId[row], scores.rightId[row]]);
}

test.each(CARDINALITIES)('an adjusted threshold gives the matches of a %s run with it', async (cardinality) => {
  const [left, right] = ['l', 'r'].map((prefix, seed) =>
    buildRecordTable(prefix, generatePeople(ENTITY_COUNT, seed + 1)),
  );
  const { task } = await prepareRun(left, right, { confirmed: listDiagonalLinks(1) }, { cardinality, device: 'cpu' });
  const storeRun = (pairs: RankedCandidates, threshold: number): RunResults => {
    const ranking = new Ranking({ ...task, options: { ...task.options, threshold } }, { pairs, suspectSeeds: [] });
    const pairTable = new RunPairTable(buildScoreColumns(selectPcgNodes(ranking), () => 1));
    return { ...createPredictedResults([]), threshold, cardinality, pairTable };
  };
  fc.assert(
    fc.property(CANDIDATES, THRESHOLD, THRESHOLD, (pairs, runThreshold, threshold) => {
      const results = storeRun(pairs, runThreshold);
      const adjusted = adjustThreshold(results, threshold, 'one-to-one');
      expect(listMatches(adjusted)).toEqual(listMatches(storeRun(pairs, threshold)));
      expect(listMatches(results)).toEqual(listMatches(storeRun(pairs, runThreshold)));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a threshold below the limit of the alignment's kind is rejected, unless it is the run's own", () => {
  const [twoGraph, resolving] = [false, true].map((isResolving) => ({ isResolving, graphs: [] }));
  expect(() => validateThreshold(0.05, 0.5, twoGraph)).not.toThrow();
  expect(() => validateThreshold(0.05, 0.05, resolving)).not.toThrow();
  expect(() => validateThreshold(0.05, 0.5, resolving)).toThrow(
    'at least 0.1 and below 1, not 0.05. A lower one needs a new run',
  );
});
