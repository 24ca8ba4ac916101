import { expect, test } from 'vitest';
import { Random } from '../../../../src/compute/numeric/random.js';
import { align, evaluate, type IdPair } from '../../../../src/index.js';
import { buildTable, computePrecisionAndRecall, generateGraphPair } from '../../../support/graphs.js';
import { simulateCurator } from '../../../support/simulate-curator.js';

test.each([1, 0.6, 0.35])(
  'pairs with probability above 0.9 have a precision above 0.9 at a coverage of %d',
  async (coverage) => {
    const { left, right, links } = generateGraphPair({ size: 8000, coverage, triplesPerEntity: 2.5 / coverage ** 1.5 });
    const seeds = links.slice(0, 0.4 * links.length);
    const { matches, calibration } = evaluate({
      links: (await align({ left, right, seeds })).links(1),
      gold: links,
      seeds,
    });
    expect(matches.recall).toBeGreaterThan(0.3);
    expect(calibration?.reliability.at(-1)?.shareCorrect).toBeGreaterThan(0.9);
  },
);

test.each([0, 4])(
  'two unrelated graphs with %d triples per entity have almost no matches',
  async (triplesPerEntity) => {
    const [{ left }, { right }] = [1, 2].map((seed) =>
      generateGraphPair({ size: 3000, seed, hasNames: true, triplesPerEntity }),
    );
    expect([...(await align({ left, right })).links()].length).toBeLessThan(0.01 * left.entities.length);
  },
);

test('with 10% wrong seeds, F1 stays high and the wrong seeds are reported as suspect', async () => {
  const { left, right, links } = generateGraphPair({ size: 3000 });
  const wrongSeeds = links.slice(0, 90).map(([id], index): IdPair => [id, links[1000 + index][1]]);
  const alignment = await align({ left, right, seeds: [...wrongSeeds, ...links.slice(90, 900)] });
  const suspects = computePrecisionAndRecall(alignment.suspectSeeds(), wrongSeeds);
  expect(suspects.precision).toBeGreaterThan(0.97);
  expect(suspects.recall).toBeGreaterThan(0.85);
  expect(evaluate({ links: alignment.links(), gold: links }).matches.f1).toBeGreaterThan(0.98);
});

test('a confirmed pair is never overruled, and an entity with no counterpart is never listed', async () => {
  const { left, right, links } = generateGraphPair({ size: 1000, hasNames: true });
  const noCounterpart = { left: [links[2][0]], right: [links[3][1]] };
  const alignment = await align({
    left,
    right,
    seeds: links.slice(500),
    confirmed: [[links[0][0], links[1][1]]],
    noCounterpart,
  });
  const listed = [...alignment.links(24)];
  expect(listed.filter((link) => link.left === links[0][0])).toMatchObject([
    { right: links[1][1], match: true, origin: 'known' },
  ]);
  expect(listed.filter((link) => link.left === links[2][0] || link.right === links[3][1])).toEqual([]);
});

test('negative labels lower the probabilities of similar unlabelled pairs', async () => {
  const { left, right, links } = generateGraphPair({ size: 600, hasNames: true, triplesPerEntity: 0 });
  const sumUnlabelledProbabilities = async (options: object) => {
    const labelledIds = new Set(links.slice(0, 300).map(([id]) => id));
    return [...(await align({ left, right, ...options })).links(1)].reduce(
      (sum, link) => sum + (labelledIds.has(link.left) ? 0 : link.probability),
      0,
    );
  };
  const baseline = await sumUnlabelledProbabilities({});
  expect(await sumUnlabelledProbabilities({ rejected: links.slice(0, 300) })).toBeLessThan(0.95 * baseline);
  expect(
    await sumUnlabelledProbabilities({ noCounterpart: { left: links.slice(0, 300).map(([id]) => id) } }),
  ).toBeLessThan(0.95 * baseline);
});

test('labelling the 200 most informative pairs gains more F1 than labelling 200 random ones', async () => {
  const { left, right, links } = generateGraphPair({ size: 5000, triplesPerEntity: 1.6 });
  const f1 = await simulateCurator({ left, right, seeds: links.slice(0, 500) }, links, 200);
  expect(f1.ranked - f1.before).toBeGreaterThan(Math.max(0.01, 1.5 * (f1.random - f1.before)));
});

test.each([1, 2])('labels for the uncertain pairs of two tables improve F1 (random seed %d)', async (seed) => {
  const random = new Random(seed);
  const generateWord = () => Array.from({ length: 6 }, () => String.fromCharCode(97 + random.nextInt(26))).join('');
  const words = Array.from({ length: 100 }, generateWord);
  const entities = Array.from({ length: 1000 }, () =>
    Array.from({ length: 5 }, () => words[random.nextInt(words.length)]),
  );
  const sampleName = (nameWords: string[]) =>
    nameWords.filter((_, index) => index === 0 || random.next() < 0.7).join(' ');
  const [left, right] = ['l', 'r'].map((side) =>
    buildTable(Object.fromEntries(entities.map((nameWords, index) => [side + index, { name: sampleName(nameWords) }]))),
  );
  const links = entities.map((_, index): IdPair => [`l${index}`, `r${index}`]);
  const f1 = await simulateCurator({ left, right, seeds: [] }, links, 100);
  expect(f1.ranked - f1.before).toBeGreaterThan(0.02);
});

test('two tables of five rows are matched across scripts and spellings, except the rows that have no match', async () => {
  const buildPeople = (...cells: string[][]) =>
    buildTable(Object.fromEntries(cells.map(([id, name, born]) => [id, { name, born }])));
  const left = buildPeople(
    ['1', 'Лев Толстой', '1828-09-09'],
    ['2', 'Ada Byron', '1815-12-10'],
    ['3', '毛泽东', '1893-12-26'],
    ['4', 'Alan M. Turing', '1912-06-23'],
    ['5', 'Emmy Noether', '1882-03-23'],
  );
  const right = buildPeople(
    ['a', 'Lev Tolstoy', '9 Sep 1828'],
    ['b', 'BYRON, Ada', '10 Dec 1815'],
    ['c', 'Mao Zedong', '26 Dec 1893'],
    ['d', 'Alan Turing', '23 Jun 1912'],
    ['e', 'Max Noether', '24 Sep 1844'],
  );
  expect([...(await align({ left, right })).links()].map((link) => link.left + link.right).sort()).toEqual([
    '1a',
    '2b',
    '3c',
    '4d',
  ]);
});
