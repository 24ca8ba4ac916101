import { resolvePackageFile } from '../../common/package-file.js';
import { sigmoid } from '../../compute/numeric/sigmoid.js';
import { ThreadPool } from '../../compute/parallel/thread-pool.js';
import { concatenateLinks, createCertainLinks, type RecordLinks } from '../clustering/record-links.js';
import { MIN_RECORDS_PER_THREAD } from '../methods/soft-pcg/records/record-run.js';
import type { ModelState } from '../scoring/model-state.js';
import type { LinkageSources } from '../task/sources.js';
import { DuplicatePass } from './duplicates/duplicate-pass.js';
import { DUPLICATE_SCORER, DUPLICATE_TASKS } from './duplicates/duplicate-scorer.js';
import { listForcedPairsWithin } from './forced-pairs.js';
import type { RoundListener, SourcePairResult } from './source-pair.js';

export interface DeduplicationOptions {
  readonly threads: number;
  /** Replaces the shipped model of `DUPLICATE_SCORER`. */
  readonly model?: ModelState;
  readonly signal?: AbortSignal;
  readonly onWarning?: (warning: string) => void;
}

/**
 * Scores the pairs within one source, by its literals.
 * @param sources From `preprocessSelfJoin`.
 */
export async function deduplicateSource(
  sources: LinkageSources,
  { threads, model, signal, onWarning }: DeduplicationOptions,
  onRound: RoundListener,
): Promise<SourcePairResult> {
  const threadCount = Math.min(threads, Math.ceil((2 * sources.left.graph.entities.length) / MIN_RECORDS_PER_THREAD));
  const workerScript = resolvePackageFile('dist/linkage/resolution/duplicates/worker-entry.js');
  const threadPool = new ThreadPool(DUPLICATE_TASKS, workerScript, Math.max(1, threadCount), signal);
  try {
    const certainLinks = createCertainLinks(listForcedPairsWithin(sources, onWarning));
    const networks = DUPLICATE_SCORER.decodeModel(model);
    let pass = await DuplicatePass.createFirst(sources, threadPool);
    for (let index = 0; ; index++) {
      const { left, right } = pass.compared.pairs;
      const logOdds = await pass.scorePairs(networks[index]);
      const getLinks = (): RecordLinks =>
        concatenateLinks([certainLinks, { left, right, probability: new Float64Array(logOdds).map(sigmoid) }]);
      await onRound(networks.length, left.length, getLinks);
      if (index === networks.length - 1) return { links: getLinks(), sources, comparedColumns: [] };
      pass = await pass.createNext(logOdds);
    }
  } finally {
    await threadPool.close();
  }
}
