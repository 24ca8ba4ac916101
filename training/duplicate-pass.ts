import { ThreadPool } from '../src/compute/parallel/thread-pool.js';
import { preprocessSelfJoin } from '../src/linkage/preprocessing/preprocess-graphs.js';
import { DuplicateFeatureExtractor } from '../src/linkage/resolution/duplicates/duplicate-features.js';
import { DuplicatePass } from '../src/linkage/resolution/duplicates/duplicate-pass.js';
import { DUPLICATE_TASKS } from '../src/linkage/resolution/duplicates/duplicate-scorer.js';
import { DEFAULT_OPTIONS } from '../src/linkage/task/options/linkage-options.js';
import type { DuplicateTask } from './duplicate-tasks.js';
import type { TaskPass } from './task-pass.js';

/** Tasks are small, and run on the calling thread. */
const THREAD_POOL = new ThreadPool(DUPLICATE_TASKS, new URL(import.meta.url), 1);

/** Blocks a table against itself, and returns the first pass of the duplicate scorer. */
export async function createDuplicatePass({ family, name, graph, clusters }: DuplicateTask): Promise<TaskPass> {
  const toTaskPass = (pass: DuplicatePass): TaskPass => {
    const { compared, context, activePairs } = pass;
    const { left, right } = compared.pairs;
    const labels = Int8Array.from(left, (record, pair) => Number(clusters[record] === clusters[right[pair]]));
    return {
      family,
      name,
      recordCount: clusters.length,
      labels,
      activePairs,
      probability: context.probability,
      createExtractor: (bytes) => new DuplicateFeatureExtractor(compared, context, bytes),
      advance: async (network) => toTaskPass(await pass.createNext(await pass.scorePairs(network))),
    };
  };
  return toTaskPass(await DuplicatePass.createFirst(preprocessSelfJoin(graph, DEFAULT_OPTIONS), THREAD_POOL));
}
