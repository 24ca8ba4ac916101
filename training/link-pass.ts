import { ThreadPool } from '../src/compute/parallel/thread-pool.js';
import { indexEntities } from '../src/graph/model/knowledge-graph.js';
import { prepareRun } from '../src/linkage/align-graphs.js';
import { comparePairs } from '../src/linkage/records/compared-pairs.js';
import { RecordFeatureExtractor } from '../src/linkage/records/context-features.js';
import { buildPassContext } from '../src/linkage/records/pass-context.js';
import { RECORD_TASKS, runScoringPass, selectActivePairs } from '../src/linkage/records/scoring-pass.js';
import { type TaskPass, UNJUDGED } from './task-pass.js';
import type { TrainingTask } from './tasks.js';

/** Tasks are small, and run on the calling thread. */
const THREAD_POOL = new ThreadPool(RECORD_TASKS, new URL(import.meta.url), 1);

/** Blocks and compares two tables, and returns the first pass of the link scorer. */
export async function createLinkPass({
  family,
  name,
  left,
  right,
  links,
  isComplete,
}: TrainingTask): Promise<TaskPass> {
  const { task } = await prepareRun(left, right, {}, { device: 'cpu' });
  const compared = await comparePairs(task, { matches: [], nonMatches: [] }, THREAD_POOL);
  const [leftIndexes, rightIndexes] = [left, right].map(indexEntities);
  const linkedPairs = links.map(([leftId, rightId]) => [leftIndexes.get(leftId), rightIndexes.get(rightId)]);
  const linkKeys = new Set(linkedPairs.map(String));
  const [linkedLefts, linkedRights] = [0, 1].map((side) => new Set(linkedPairs.map((pair) => pair[side])));
  const labels = Int8Array.from(compared.pairs.left, (leftRecord, pair) => {
    const rightRecord = compared.pairs.right[pair];
    if (!linkedLefts.has(leftRecord) && !linkedRights.has(rightRecord)) return isComplete ? 0 : UNJUDGED;
    return Number(linkKeys.has(`${leftRecord},${rightRecord}`));
  });
  const recordCount = Math.min(left.entities.length, right.entities.length);
  const createPass = (logOdds: Float32Array): TaskPass => {
    const context = buildPassContext(compared, logOdds);
    const activePairs = selectActivePairs(compared, context);
    return {
      family,
      name,
      recordCount,
      labels,
      activePairs,
      probability: context.probability,
      createExtractor: (bytes) => new RecordFeatureExtractor(compared, context, bytes),
      advance: async (network) =>
        createPass(await runScoringPass({ compared, context, network, activePairs }, THREAD_POOL)),
    };
  };
  return createPass(compared.initialLogOdds);
}
