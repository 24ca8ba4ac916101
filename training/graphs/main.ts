import { writeFile } from 'node:fs/promises';
import { program } from 'commander';
import { resolvePackageFile } from '../../src/common/package-file.js';
import { COLLECTIVE_SCORER } from '../../src/linkage/resolution/collective/resolve-collectively.js';
import { serializeModel } from '../../src/linkage/scoring/saved-model.js';
import type { TaskPass } from '../task-pass.js';
import { trainScorer } from '../train-scorer.js';
import { createCollectivePass } from './collective-pass.js';
import { generateGraphTasks } from './graph-tasks.js';

const EXAMPLE_COUNT = 200_000;

await program
  .description('Train the pretrained scorer that deduplicates a graph with edges.')
  .argument('<directories...>', 'Pairs of graphs with names, relations and links.')
  .option('--out <file>', "The model file to write; by default, the package's own.")
  .option('--seed <integer>', 'The random seed.', Number, 1)
  .action(trainModel)
  .parseAsync();

async function trainModel(directories: string[], options: { out?: string; seed: number }): Promise<void> {
  const { out = resolvePackageFile(COLLECTIVE_SCORER.file), seed } = options;
  if (!Number.isInteger(seed)) program.error('--seed must be an integer');
  const tasks: TaskPass[] = [];
  for await (const task of generateGraphTasks(directories, seed)) tasks.push(await createCollectivePass(task));
  console.log(`Training on ${tasks.length} tasks`);
  const networks = await trainScorer(COLLECTIVE_SCORER, tasks, seed, EXAMPLE_COUNT);
  await writeFile(out, serializeModel(COLLECTIVE_SCORER.encodeModel(networks)));
}
