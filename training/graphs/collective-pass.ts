import { preprocessSelfJoin } from '../../src/linkage/preprocessing/preprocess-graphs.js';
import { CollectiveFeatureExtractor } from '../../src/linkage/resolution/collective/collective-features.js';
import { CollectivePass } from '../../src/linkage/resolution/collective/collective-pass.js';
import { deduplicateSource } from '../../src/linkage/resolution/deduplicate-source.js';
import { DEFAULT_OPTIONS } from '../../src/linkage/task/options/linkage-options.js';
import type { DuplicateTask } from '../duplicate-tasks.js';
import type { TaskPass } from '../task-pass.js';

/** Scores a graph by its literals with the shipped duplicate scorer, and returns the first pass of the collective one. */
export async function createCollectivePass({ family, name, graph, clusters }: DuplicateTask): Promise<TaskPass> {
  const toTaskPass = (pass: CollectivePass): TaskPass => {
    const { context, activePairs } = pass;
    const { left, right, probability } = context.pairs;
    return {
      family,
      name,
      recordCount: clusters.length,
      labels: Int8Array.from(left, (node, pair) => Number(clusters[node] === clusters[right[pair]])),
      activePairs,
      probability,
      createExtractor: (bytes) => new CollectiveFeatureExtractor(context, bytes),
      advance: (network) => Promise.resolve(toTaskPass(pass.createNext(pass.scorePairs(network)))),
    };
  };
  const sources = preprocessSelfJoin(graph, DEFAULT_OPTIONS);
  const { links } = await deduplicateSource(sources, { threads: 1 }, () => Promise.resolve());
  return toTaskPass(CollectivePass.createFirst(sources, links));
}
