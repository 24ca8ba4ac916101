import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CARDINALITIES, type Cardinality } from '../../../src/graph/model/labels.js';
import { prepareRun } from '../../../src/linkage/align-graphs.js';
import { createAssigner } from '../../../src/linkage/assignment/assigner.js';
import { rankCandidates } from '../../../src/linkage/assignment/assignment-result.js';
import { Ranking } from '../../../src/linkage/assignment/ranking.js';
import { getCardinalityPolicy } from '../../../src/linkage/task/cardinality.js';
import { buildTable } from '../../support/graphs.js';

const SIZE = 4;
const [left, right] = ['l', 'r'].map((prefix) =>
  buildTable(Object.fromEntries(Array.from({ length: SIZE }, (_, index) => [`${prefix}${index}`, { name: 'Ada' }]))),
);
const { task: initialTask } = await prepareRun(left, right, {}, {});

/** Ranks a full table, in which `logOdds` is in row-major order, under a method's estimate of `cardinality`. */
function rankPairs(logOdds: number[], cardinality: Cardinality, threshold = 0.5, confirmed: [number, number][] = []) {
  const task = {
    ...initialTask,
    labels: { ...initialTask.labels, confirmed },
    options: { ...initialTask.options, threshold },
  };
  const assignment = createAssigner({ ...task, cardinality }).assignMatches({
    stride: SIZE,
    sizes: new Int32Array(SIZE).fill(SIZE),
    right: Int32Array.from(logOdds, (_, cell) => cell % SIZE),
    odds: Float32Array.from(logOdds, Math.exp),
  });
  const ranking = new Ranking(task, { pairs: rankCandidates(assignment), suspectSeeds: [], cardinality });
  return [...ranking.iterateRows(Infinity)].flat();
}

test.each(CARDINALITIES)('%s: matches respect the unique sides, and no undisputed pair is left out', (cardinality) => {
  const { uniqueSides } = getCardinalityPolicy(cardinality);
  const entity = fc.nat(SIZE - 1);
  const property = fc.property(
    // Few distinct values, so that ties are frequent.
    fc.array(fc.constantFrom(-8, -8, -1, 0, 2, 12), { minLength: SIZE ** 2, maxLength: SIZE ** 2 }),
    fc.constantFrom(0.1, 0.5, 0.9),
    fc.array(fc.tuple(entity, entity), { maxLength: 1 }),
    (logOdds, threshold, confirmed) => {
      const pairs = rankPairs(logOdds, cardinality, threshold, confirmed);
      expect(pairs).toHaveLength(SIZE ** 2);
      for (const pair of pairs) {
        const competitors = pairs.filter(
          (other) => other !== pair && uniqueSides.some((side) => other[`${side}Index`] === pair[`${side}Index`]),
        );
        if (pair.match) expect(competitors.filter(({ match }) => match)).toEqual([]);
        if (pair.probability <= threshold) expect(pair.match).toBe(false);
        else if (competitors.every(({ probability }) => probability < pair.probability)) expect(pair.match).toBe(true);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each([
  ['one-to-one', []],
  ['many-to-one', ['12', '22']],
  ['one-to-many', ['00', '01']],
  ['many-to-many', ['00', '01', '12', '22']],
] as const)('%s: of the identical candidates, %j match', (cardinality, expected) => {
  const identicalPairs = ['00', '01', '12', '22'];
  const logOdds = Array.from({ length: SIZE ** 2 }, (_, cell) =>
    identicalPairs.includes(`${Math.floor(cell / SIZE)}${cell % SIZE}`) ? 12 : -8,
  );
  const matches = rankPairs(logOdds, cardinality).filter(({ match }) => match);
  expect(matches.map(({ leftIndex, rightIndex }) => `${leftIndex}${rightIndex}`).sort()).toEqual(expected);
});
