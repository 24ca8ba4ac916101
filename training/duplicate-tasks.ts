import type { KnowledgeGraph } from '../src/graph/model/knowledge-graph.js';
import { buildGraph, type Dataset } from './dataset.js';
import { generateClusters } from './generated/generate-clusters.js';
import { listScenarioVariants } from './generated/scenarios/variants.js';
import { listGeneratedVariants } from './generated/variants.js';
import { listClusterVariants } from './labelled/cluster-variants.js';
import { Sampler } from './sampler.js';
import { readSets, type TrainingTask } from './tasks.js';

/** One table with labelled duplicates. */
export interface DuplicateTask extends Pick<TrainingTask, 'family' | 'name'> {
  readonly graph: KnowledgeGraph;
  /** By record: the index of its cluster. */
  readonly clusters: Int32Array;
}

const MIN_RECORD_COUNT = 2;

/** Like `generateTrainingTasks`, for the duplicate scorer. */
export async function* generateDuplicateTasks(directory: string, seed: number): AsyncGenerator<DuplicateTask> {
  function* createTask(
    family: string,
    name: string,
    createDataset: (sampler: Sampler) => Dataset,
  ): Generator<DuplicateTask> {
    const sampler = new Sampler(seed, name);
    const { graph, ids } = buildGraph(createDataset(sampler), 0, sampler);
    const clusterById = new Map(ids.flatMap((members, cluster) => members.map((id) => [id, cluster])));
    const clusters = Int32Array.from(graph.entities, (id) => clusterById.get(id) ?? -1);
    if (clusters.length >= MIN_RECORD_COUNT) yield { family, name, graph, clusters };
  }
  for await (const { set, setName, family, isLargeFamily } of readSets(directory)) {
    const taskCount = isLargeFamily ? 3 : set.isClustered ? 18 : 8;
    for (const { name, createDataset } of listClusterVariants(set, taskCount, new Sampler(seed, setName)))
      yield* createTask(family, `${setName}/${name}`, createDataset);
  }
  for (const { family, name, createDataset } of [...listGeneratedVariants(generateClusters), ...listScenarioVariants()])
    yield* createTask(family, `${family}/${name}`, createDataset);
}
