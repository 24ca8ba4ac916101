import type { ThreadPool } from '../../../compute/parallel/thread-pool.js';
import { COMPARISON_TASKS } from '../../records/compared-pairs.js';
import { PretrainedScorer } from '../../records/record-model.js';
import { createScoringTask } from '../../records/scoring-pass.js';
import { DUPLICATE_FEATURES, DuplicateFeatureExtractor } from './duplicate-features.js';
import { searchDuplicates } from './duplicate-search.js';

/** Scores the pairs within one table. */
export const DUPLICATE_SCORER = new PretrainedScorer('models/duplicate-scorer.json', DUPLICATE_FEATURES, [
  [32, 16],
  [32, 16],
  [64, 32],
  [64, 32],
]);

export const DUPLICATE_TASKS = {
  ...COMPARISON_TASKS,
  searchDuplicates,
  scorePairs: createScoringTask(DuplicateFeatureExtractor),
};

export type DuplicateThreadPool = ThreadPool<typeof DUPLICATE_TASKS>;
