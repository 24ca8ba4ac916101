import { basename } from 'node:path';
import type { IdPair, KnowledgeGraph } from '../src/graph/model/knowledge-graph.js';
import { buildGraphs, type Dataset } from './dataset.js';
import { listGeneratedVariants } from './generated/variants.js';
import { findSetDirectories, type LabelledSet, readLabelledSet } from './labelled/read-sets.js';
import { listSetVariants } from './labelled/variants.js';
import { Sampler } from './sampler.js';

export interface TrainingTask {
  /** Related sets share a family, so that they can be held out together. */
  family: string;
  /** `<set>/<augmentation>`. */
  name: string;
  left: KnowledgeGraph;
  right: KnowledgeGraph;
  links: readonly IdPair[];
  /** If false, two entities that both have no link may still match. */
  isComplete: boolean;
}

interface SetEntry extends Pick<TrainingTask, 'family' | 'isComplete'> {
  readonly set: LabelledSet;
  readonly setName: string;
  readonly isLargeFamily: boolean;
}

/** Each set of a larger family yields fewer tasks, so that the family does not dominate. */
const MAX_SMALL_FAMILY_SIZE = 5;

/** Returns `setName` up to its first hyphen, without trailing digits. */
export function getFamily(setName: string): string {
  return setName.split('-')[0].replace(/\d+$/, '');
}

/**
 * Yields augmentations of each labelled table set under `directory`, and then the generated tasks. A task depends only
 * on `seed`, its name and its own set.
 * @param incompletePatterns Tested against each set's path relative to `directory`. A matching set has incomplete links.
 */
export async function* generateTrainingTasks(
  directory: string,
  seed: number,
  incompletePatterns: readonly RegExp[] = [],
): AsyncGenerator<TrainingTask> {
  const createTask = (
    family: string,
    name: string,
    createDataset: (sampler: Sampler) => Dataset,
    isComplete: boolean,
  ): TrainingTask => {
    const sampler = new Sampler(seed, name);
    return { family, name, ...buildGraphs(createDataset(sampler), sampler), isComplete };
  };
  for await (const { set, setName, family, isLargeFamily, isComplete } of readSets(directory, incompletePatterns)) {
    for (const variant of listSetVariants(set, isLargeFamily ? 5 : 18, new Sampler(seed, setName))) {
      const name = `${setName}/${variant.name}`;
      const task = createTask(family, name, variant.createDataset, isComplete || variant.hasOwnLabels === true);
      if (hasRows(task)) yield task;
    }
  }
  for (const { family, name, createDataset } of listGeneratedVariants()) {
    const task = createTask(family, `${family}/${name}`, createDataset, true);
    if (hasRows(task)) yield task;
  }
}

/** Reads each labelled table set under `directory`. */
export async function* readSets(
  directory: string,
  incompletePatterns: readonly RegExp[] = [],
): AsyncGenerator<SetEntry> {
  const paths = await findSetDirectories(directory);
  const families = paths.map((path) => getFamily(basename(path)));
  for (const [index, path] of paths.entries()) {
    yield {
      set: await readLabelledSet(directory, path),
      setName: basename(path),
      family: families[index],
      isLargeFamily: families.filter((other) => other === families[index]).length > MAX_SMALL_FAMILY_SIZE,
      isComplete: !incompletePatterns.some((pattern) => pattern.test(path)),
    };
  }
}

function hasRows({ left, right }: TrainingTask): boolean {
  return left.entities.length > 0 && right.entities.length > 0;
}
