// The gain in F1 from 200 decisions, chosen by active learning or at random. The mean of several random seeds.
import { parseArgs } from 'node:util';
import { readLinks } from '../src/formats/read-links.js';
import { type IdPair, readGraph } from '../src/index.js';
import { simulateCurator } from '../test/support/simulate-curator.js';

const DECISION_COUNT = 200;
const RANDOM_SEEDS = [1, 2, 3];

const files = { type: 'string', multiple: true, default: [] as string[] } as const;
const { values } = parseArgs({
  options: { left: files, right: files, seeds: files, gold: files, 'incomplete-gold': { type: 'boolean' } },
});
const readPairs = async (paths: string[]) =>
  (await Promise.all(paths.map((path) => readLinks(path)))).flatMap(({ links }) =>
    links.map(({ left, right }): IdPair => [left, right]),
  );

const job = {
  left: await readGraph(values.left),
  right: await readGraph(values.right),
  seeds: await readPairs(values.seeds),
};
const gold = await readPairs(values.gold);
const mean = { before: 0, ranked: 0, random: 0 };
for (const randomSeed of RANDOM_SEEDS) {
  const f1 = await simulateCurator({ ...job, randomSeed }, gold, DECISION_COUNT, values['incomplete-gold']);
  for (const name of ['before', 'ranked', 'random'] as const) mean[name] += f1[name] / RANDOM_SEEDS.length;
}
console.log(
  `F1 ${mean.before.toFixed(3)}; with ranked answers ${mean.ranked.toFixed(3)}; with random ones ${mean.random.toFixed(3)}`,
);
