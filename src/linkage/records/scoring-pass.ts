import type { Mlp } from '../../compute/models/mlp/network.js';
import { WasmMlp } from '../../compute/models/mlp/wasm.js';
import { type BatchTask, ROWS_PER_BATCH, type ThreadPool } from '../../compute/parallel/thread-pool.js';
import { allocateSharedFloats, filterIndexes, toSharedInts } from '../../graph/collections/typed-arrays.js';
import { COMPARISON_TASKS, type ComparedPairs } from './compared-pairs.js';
import { RecordFeatureExtractor } from './context-features.js';
import type { MatchStatistics } from './match-statistics.js';
import type { PassContext } from './pass-context.js';

export interface ScoringInput<Context extends MatchStatistics = PassContext> {
  readonly compared: ComparedPairs;
  readonly context: Context;
  readonly network: Mlp;
  readonly activePairs: Int32Array;
  /** By pair: receives its score. */
  readonly logOdds: Float32Array;
}

/** Writes the inputs of a scorer to the rows of a byte array. */
export interface PairFeatureSource {
  /** Returns the number of features. */
  extractFeatures(pair: number, row: number): number;
}

/** Scores are limited to this magnitude, beyond which no training data tells them apart. */
export const MAX_LOG_ODDS = 12;
/** A pair with a lower score keeps it in later passes, unless it is the best of its record in the smaller source. */
export const MIN_ACTIVE_LOG_ODDS = -5.5;

export function createScoringTask<Context extends MatchStatistics>(
  Extractor: new (compared: ComparedPairs, context: Context, bytes: Uint8ClampedArray) => PairFeatureSource,
): BatchTask<ScoringInput<Context>> {
  return ({ compared, context, network, activePairs, logOdds }) => {
    const mlp = new WasmMlp(network, ROWS_PER_BATCH);
    const extractor = new Extractor(compared, context, mlp.quantizedInputs);
    return (from, to) => {
      for (let index = from; index < to; index++) extractor.extractFeatures(activePairs[index], index - from);
      mlp.dequantizeInputs(to - from);
      const logits = mlp.computeLogits(to - from);
      for (let index = from; index < to; index++)
        logOdds[activePairs[index]] = Math.max(-MAX_LOG_ODDS, Math.min(MAX_LOG_ODDS, logits[index - from]));
    };
  };
}

export const RECORD_TASKS = { ...COMPARISON_TASKS, scorePairs: createScoringTask(RecordFeatureExtractor) };

/** Returns the pairs that may still be matches, which the next pass scores. */
export function selectActivePairs({ pairs }: ComparedPairs, { logOdds, sides }: PassContext): Int32Array {
  const smallerSide = pairs.recordCounts.left <= pairs.recordCounts.right ? 'left' : 'right';
  const [records, { best }] = [pairs[smallerSide], sides[smallerSide].byLogOdds];
  return filterIndexes(logOdds.length, (pair) => logOdds[pair] >= MIN_ACTIVE_LOG_ODDS || best[records[pair]] === pair);
}

/** Returns the log-odds of each pair after a pass with `network`. */
export async function runScoringPass<Context extends MatchStatistics>(
  input: Omit<ScoringInput<Context>, 'logOdds'>,
  threadPool: Pick<ThreadPool<{ scorePairs: BatchTask<ScoringInput<Context>> }>, 'runTask'>,
): Promise<Float32Array> {
  const logOdds = allocateSharedFloats(input.context.logOdds.length);
  logOdds.set(input.context.logOdds);
  const activePairs = toSharedInts(input.activePairs);
  await threadPool.runTask('scorePairs', { ...input, activePairs, logOdds }, activePairs.length);
  return logOdds;
}
