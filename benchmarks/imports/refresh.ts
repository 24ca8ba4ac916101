// Imports and aligns a data set, changes 1% of one graph or of both, and times the refresh and its run against the first time.
import { gzipSync } from 'node:zlib';
import { evaluate } from '../../src/evaluation/evaluate.js';
import { generateVersionPair } from '../../test/support/graph-versions.js';
import { toNTriples } from '../../test/support/graphs.js';
import { waitForGraphProjections } from '../../test/support/projections.js';
import { readDataSet } from '../support/data-set.js';
import { startFreshServer } from '../support/fresh-server.js';
import { formatMarkdownTable } from '../support/tables.js';

/** How many graphs change in each round. The first also warms up the JVM. */
const CHANGED_GRAPH_COUNTS = [1, 2, 1];
const [directory, ...extensions] = process.argv.slice(2);
const { left, right, seeds, test } = await readDataSet(directory, extensions.length > 0 ? extensions : undefined);
const toFile = (graph: typeof left) => new File([gzipSync(toNTriples(graph))], 'graph.nt.gz');
const seedFile = new File([seeds.map((seed) => seed.join('\t')).join('\n')], 'seeds.tsv');
await using server = await startFreshServer();
const { client } = server;

async function measureSeconds(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

const rows: string[][] = [];
for (const [round, changedGraphCount] of CHANGED_GRAPH_COUNTS.entries()) {
  const versions = [
    generateVersionPair(left, 0.01, round),
    generateVersionPair(right, changedGraphCount > 1 ? 0.01 : 0, 100 + round),
  ];
  const [before, after] = (['before', 'after'] as const).map((version) =>
    versions.map((graph) => toFile(graph[version])),
  );
  const [graphs, runs]: string[][] = [[], []];
  let alignment = '';
  const run = async () => runs.push(await client.runToCompletion(alignment));
  const times = [
    await measureSeconds(async () => {
      for (const file of before) graphs.push(await client.importGraph(file));
      alignment = await client.createAlignment(graphs[0], graphs[1], seedFile);
      await waitForGraphProjections(server.connection);
    }),
    await measureSeconds(run),
    await measureSeconds(async () => {
      for (const [side, file] of after.slice(0, changedGraphCount).entries())
        await client.refreshGraph(graphs[side], file);
    }),
    await measureSeconds(run),
  ];
  await run();

  const [lefts, rights] = versions.map((graph) => new Set(graph.after.entities));
  const gold = test.filter(([a, b]) => lefts.has(a) && rights.has(b));
  const scores: string[] = [];
  for (const id of runs.slice(1)) {
    const { ranking, matches } = evaluate({ links: await client.listPairs(id), gold, seeds, incompleteGold: true });
    scores.push(`${ranking?.hits[1].toFixed(4)}, ${matches.f1.toFixed(4)}`);
  }
  const fraction = (times[2] + times[3]) / (times[0] + times[1]);
  rows.push([String(changedGraphCount), ...times.map((time) => time.toFixed(1)), fraction.toFixed(2), ...scores]);
}
const header = [
  'Graphs changed',
  'Import, s',
  'Run, s',
  'Refresh, s',
  'Warm run, s',
  'Fraction',
  'Warm: Hits@1, F1',
  'Cold: Hits@1, F1',
];
console.log(formatMarkdownTable(header, rows));
