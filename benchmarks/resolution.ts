// The accuracy of resolution on labelled sets, as a Markdown table.
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Command } from 'commander';
import { readClusters } from '../src/formats/read-clusters.js';
import { evaluateClusters, readGraph } from '../src/index.js';
import { resolveGraphs } from '../src/linkage/resolve-graphs.js';
import { getFamily } from '../training/tasks.js';
import { readModel } from './linkage/cases.js';
import { printTable } from './support/tables.js';

const command = new Command('npm run bench:resolution --')
  .argument('<directories...>', 'each contains source-N.csv and clusters.tsv')
  .option('--models <directory>', 'contains FAMILY.json, a duplicate scorer trained without that family of data sets')
  .option('--link-models <directory>', 'the same for the scorer between sources')
  .parse();
const { models, linkModels } = command.opts<{ models?: string; linkModels?: string }>();

async function measureSet(directory: string): Promise<string[]> {
  const names = (await readdir(directory)).filter((name) => name.startsWith('source-')).sort();
  const sources = await Promise.all(
    names.map(async (name) => ({ name, graph: await readGraph([join(directory, name)]) })),
  );
  const [duplicateModel, state] = await Promise.all(
    [models, linkModels].map(async (path) =>
      path === undefined ? undefined : readModel(path, getFamily(basename(directory))),
    ),
  );
  const { clusterIndexes } = (await resolveGraphs(sources, {}, { duplicateModel, state })).clusters;
  const { recordCount, pairwise, bCubed } = evaluateClusters({
    clusters: sources
      .flatMap(({ graph }) => graph.entities)
      .map((id, record) => ({ id, cluster: String(clusterIndexes[record]) })),
    gold: await readClusters(join(directory, 'clusters.tsv')),
  });
  const metrics = [pairwise.precision, pairwise.recall, pairwise.f1, bCubed.f1].map((metric) => metric.toFixed(3));
  const isHeldOut = duplicateModel !== undefined && (state !== undefined || sources.length === 1);
  return [basename(directory), String(recordCount), ...metrics, isHeldOut ? 'held out' : 'default'];
}

const rows: string[][] = [];
for (const directory of command.args) rows.push(await measureSet(directory));
printTable('Clusters', ['Set', 'Records', 'Precision', 'Recall', 'F1', 'B-cubed F1', 'Model'], rows);
