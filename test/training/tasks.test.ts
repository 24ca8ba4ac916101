import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { buildGraphs } from '../../training/dataset.js';
import { listGeneratedVariants } from '../../training/generated/variants.js';
import { Sampler } from '../../training/sampler.js';
import { generateTrainingTasks, type TrainingTask } from '../../training/tasks.js';

const INDEXES = [...Array(60).keys()];
let directory: string;

function formatTable(idPrefix: string, getEntity: (index: number) => number = (index) => index): string {
  const rows = INDEXES.map((index) => `${idPrefix}${index},Item ${getEntity(index)},Town ${getEntity(index) % 7}`);
  return ['id,name,city', ...rows].join('\n');
}

async function writeSet(path: string, files: Record<string, string>): Promise<void> {
  await mkdir(join(directory, path), { recursive: true });
  for (const [name, text] of Object.entries(files)) await writeFile(join(directory, path, name), text);
}

async function collectSetTasks(path: string, seed: number): Promise<TrainingTask[]> {
  const tasks: TrainingTask[] = [];
  for await (const task of generateTrainingTasks(join(directory, path), seed, [/shops/])) {
    if (task.family.startsWith('generated-')) break;
    tasks.push(task);
  }
  return tasks;
}

beforeAll(async () => {
  directory = await mkdtemp(join(tmpdir(), 'kgfuse-training-'));
  const linkedSet = {
    'left.csv': formatTable('a'),
    'right.csv': formatTable('b'),
    'links.tsv': INDEXES.map((index) => `a${index}\tb${index}`).join('\n'),
  };
  await writeSet('shops2-north', linkedSet);
  await writeSet('edge-cases/twins', linkedSet);
  await writeSet('nested/items', {
    'source-1.csv': formatTable('r', (index) => index % 20),
    'clusters.tsv': INDEXES.map((index) => `r${index}\t${index % 20}`).join('\n'),
  });
});

afterAll(() => rm(directory, { recursive: true }));

test('finds nested sets, skips the edge cases and marks incomplete links', async () => {
  const tasks = await collectSetTasks('', 1);
  expect(new Set(tasks.map(({ family }) => family))).toEqual(new Set(['items', 'shops']));
  const originals = tasks.filter(({ name }) => name.includes('/original'));
  expect(
    Object.fromEntries(originals.map(({ name, links, isComplete }) => [name, [links.length, isComplete]])),
  ).toEqual({
    'shops2-north/original': [60, false],
    'items/original-one-to-one': [20, true],
    'items/original-one-to-many': [40, true],
    'items/original-many-to-many': [40, true],
  });
  for (const { left, right, links } of originals)
    for (const [leftId, rightId] of links)
      expect(left.literals[left.entities.indexOf(leftId)]).toEqual(right.literals[right.entities.indexOf(rightId)]);
});

test('a task depends on the seed and not on the other sets', async () => {
  const tasks = await collectSetTasks('nested', 1);
  expect((await collectSetTasks('', 1)).filter(({ family }) => family === 'items')).toEqual(tasks);
  expect(await collectSetTasks('nested', 2)).not.toEqual(tasks);
});

test.each(listGeneratedVariants().filter(({ name }) => /^small-[03]$/.test(name)))(
  '$family/$name is reproducible, and links all identical rows',
  ({ family, name, createDataset }) => {
    const generateTask = () => {
      const sampler = new Sampler(1, `${family}/${name}`);
      return buildGraphs(createDataset(sampler), sampler);
    };
    const { left, right, links } = generateTask();
    expect(generateTask()).toEqual({ left, right, links });
    const [leftKeys, rightKeys] = [left, right].map(({ literals }) => literals.map((row) => JSON.stringify(row)));
    expect(Math.min(leftKeys.length, rightKeys.length)).toBeGreaterThan(0);
    const identicalPairs = leftKeys.flatMap((key, leftIndex) =>
      rightKeys.flatMap((otherKey, rightIndex) =>
        otherKey === key ? `${left.entities[leftIndex]},${right.entities[rightIndex]}` : [],
      ),
    );
    expect(links.map(String)).toEqual(expect.arrayContaining(identicalPairs));
  },
);
