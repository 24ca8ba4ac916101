import { resolvePackageFile } from '../../../common/package-file.js';
import { ThreadPool } from '../../../compute/parallel/thread-pool.js';
import { allocateSharedFloats, allocateSharedInts, toSharedInts } from '../../../graph/collections/typed-arrays.js';
import { MAX_CANDIDATES_PER_ROW } from '../../blocking/blocker-registry.js';
import { dropCandidates, type OddsTable } from '../../pairs/candidate-table.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import type { IterationState, ScoringContext } from './iteration-state.js';
import { type CandidateLists, PIPELINE_TASKS } from './pipeline-tasks.js';

/** With fewer rows, the work is done before another thread has started. */
const MIN_ROWS_PER_THREAD = 1000;

/**
 * Runs the batch stages (blocking, feature extraction and scoring) on a thread pool. Results do not depend on its size.
 */
export class Pipeline {
  private readonly threadPool: ThreadPool<typeof PIPELINE_TASKS>;

  /** @param rowCount The approximate number of rows in a call, which limits the number of threads. */
  constructor(rowCount: number, maxThreadCount: number) {
    const threadCount = Math.min(maxThreadCount, Math.ceil(rowCount / MIN_ROWS_PER_THREAD));
    const workerScript = resolvePackageFile('dist/linkage/methods/soft-pcg/worker-entry.js');
    this.threadPool = new ThreadPool(PIPELINE_TASKS, workerScript, threadCount);
  }

  /**
   * Fills the rows of `leftEntities` in `tokenCandidates`. The other methods need that for each row that they block.
   */
  async searchTokens(
    {
      input: { tokenIndexes },
      anchors,
      tokenCandidates,
    }: Pick<IterationState, 'input' | 'anchors' | 'tokenCandidates'>,
    leftEntities: ArrayLike<number>,
  ): Promise<void> {
    if (tokenIndexes.length === 0) return;
    await this.threadPool.runTask(
      'searchTokens',
      {
        leftEntities: toSharedInts(leftEntities),
        tokenIndexes,
        isRightExcluded: anchors.isRightAnchored,
        tokenCandidates,
      },
      leftEntities.length,
    );
  }

  /**
   * Brings `table` up to date: dirty rows get new candidates and odds, and anchored entities are removed from all rows.
   * @param isDirty By left entity: 1 to rescore its row.
   */
  async scoreRows(context: ScoringContext, isDirty: Uint8Array, table: OddsTable): Promise<void> {
    const { isLeftAnchored, isRightAnchored } = context.state.anchors;
    const leftEntities = allocateSharedInts(isDirty.length);
    let dirtyCount = 0;
    for (let leftEntity = 0; leftEntity < isDirty.length; leftEntity++) {
      if (isLeftAnchored[leftEntity]) table.sizes[leftEntity] = 0;
      else if (isDirty[leftEntity]) leftEntities[dirtyCount++] = leftEntity;
      else dropCandidates(table, leftEntity, isRightAnchored);
    }
    await this.threadPool.runTask('scoreRows', { ...context, leftEntities, table }, dirtyCount);
  }

  /** Returns the candidates and features of each of `leftEntities`, followed by a list of one for each of `pairs`. */
  async extractLists(
    context: ScoringContext,
    leftEntities: readonly number[],
    pairs: readonly EntityPair[],
  ): Promise<CandidateLists> {
    const listCount = leftEntities.length + pairs.length;
    const valuesPerList = MAX_CANDIDATES_PER_ROW * context.network.width;
    const lists = {
      sizes: allocateSharedInts(listCount),
      candidates: allocateSharedInts(listCount * MAX_CANDIDATES_PER_ROW),
      features: allocateSharedFloats(listCount * valuesPerList),
    };
    const rowCount = leftEntities.length;
    await this.threadPool.runTask(
      'extractLists',
      { ...context, leftEntities: toSharedInts(leftEntities), lists },
      rowCount,
    );
    if (pairs.length === 0) return lists;
    const pairLists = {
      sizes: lists.sizes.subarray(rowCount),
      candidates: lists.candidates.subarray(rowCount * MAX_CANDIDATES_PER_ROW),
      features: lists.features.subarray(rowCount * valuesPerList),
    };
    await this.threadPool.runTask('extractLists', { ...context, ...toColumns(pairs), lists: pairLists }, pairs.length);
    return lists;
  }

  /** Returns the log-odds of each of `pairs`, whether or not it is a candidate. */
  async scorePairs(context: ScoringContext, pairs: readonly EntityPair[]): Promise<Float32Array> {
    const logOdds = allocateSharedFloats(pairs.length);
    await this.threadPool.runTask('scorePairs', { ...context, ...toColumns(pairs), logOdds }, pairs.length);
    return logOdds;
  }

  /**
   * Returns the probability of each of `pairs` against the other candidates of its left entity, even if it is anchored.
   */
  async scorePairsWithinRows(context: ScoringContext, pairs: readonly EntityPair[]): Promise<Float32Array> {
    const probabilities = allocateSharedFloats(pairs.length);
    await this.threadPool.runTask(
      'scorePairsWithinRows',
      { ...context, ...toColumns(pairs), probabilities },
      pairs.length,
    );
    return probabilities;
  }

  close(): Promise<void> {
    return this.threadPool.close();
  }
}

function toColumns(pairs: readonly EntityPair[]): Record<'leftEntities' | 'rightEntities', Int32Array> {
  const [leftEntities, rightEntities] = [0, 1].map((column) => toSharedInts(pairs.map((pair) => pair[column])));
  return { leftEntities, rightEntities };
}
