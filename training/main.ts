import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { program } from 'commander';
import { resolvePackageFile } from '../src/common/package-file.js';
import { LINK_SCORER } from '../src/linkage/records/record-model.js';
import { DUPLICATE_SCORER } from '../src/linkage/resolution/duplicates/duplicate-scorer.js';
import { serializeModel } from '../src/linkage/scoring/saved-model.js';
import { createDuplicatePass } from './duplicate-pass.js';
import { generateDuplicateTasks } from './duplicate-tasks.js';
import { createLinkPass } from './link-pass.js';
import type { TaskPass } from './task-pass.js';
import { generateTrainingTasks } from './tasks.js';
import { trainScorer } from './train-scorer.js';

interface TrainingOptions {
  readonly duplicates?: true;
  readonly out?: string;
  readonly seed: number;
  readonly incomplete: readonly string[];
  readonly holdOut: readonly string[];
  readonly heldOutDirectory: string;
}

await program
  .description('Train the pretrained scorer that links two tables, or the one that deduplicates a table.')
  .argument('<directory>', 'Searched recursively for labelled sets.')
  .option('--duplicates', 'Train the scorer for the pairs within a table.')
  .option('--out <file>', "The model file to write; by default, the package's own.")
  .option('--seed <integer>', 'The random seed.', Number, 1)
  .option('--incomplete <patterns...>', 'Regular expressions on the paths of the sets whose links are incomplete.', [])
  .option('--hold-out <groups...>', 'For each comma-separated group of families, also train a model without it.', [])
  .option('--held-out-directory <directory>', 'Receives those models as FAMILY.json.', 'held-out')
  .action(trainModels)
  .parseAsync();

async function trainModels(directory: string, options: TrainingOptions): Promise<void> {
  const scorer = options.duplicates ? DUPLICATE_SCORER : LINK_SCORER;
  const { out = resolvePackageFile(scorer.file), seed, heldOutDirectory } = options;
  if (!Number.isInteger(seed)) program.error('--seed must be an integer');
  const tasks: TaskPass[] = [];
  const incompletePatterns = options.incomplete.map((pattern) => new RegExp(pattern));
  if (options.duplicates) {
    for await (const task of generateDuplicateTasks(directory, seed)) tasks.push(await createDuplicatePass(task));
  } else {
    for await (const task of generateTrainingTasks(directory, seed, incompletePatterns))
      tasks.push(await createLinkPass(task));
  }
  const groups = options.holdOut.map((group) => group.split(','));
  const unknownFamily = groups.flat().find((family) => !tasks.some((task) => task.family === family));
  if (unknownFamily !== undefined) program.error(`${directory} has no set of the family "${unknownFamily}"`);

  const trainWithout = async (families: readonly string[]): Promise<string> => {
    const trainingTasks = tasks.filter(({ family }) => !families.includes(family));
    console.log(`Training on ${trainingTasks.length} of ${tasks.length} tasks`);
    return serializeModel(scorer.encodeModel(await trainScorer(scorer, trainingTasks, seed)));
  };
  await writeFile(out, await trainWithout([]));
  for (const families of groups) {
    const model = await trainWithout(families);
    await mkdir(heldOutDirectory, { recursive: true });
    for (const family of families) await writeFile(join(heldOutDirectory, `${family}.json`), model);
  }
}
