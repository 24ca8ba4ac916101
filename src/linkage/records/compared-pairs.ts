import type { ThreadPool } from '../../compute/parallel/thread-pool.js';
import { allocateShared, allocateSharedFloats, allocateSharedInts } from '../../graph/collections/typed-arrays.js';
import { SIDES } from '../../graph/model/side.js';
import { transposeTokenIndex } from '../indexes/token-index.js';
import type { EntityPair } from '../pairs/pair-table.js';
import type { LinkageTask } from '../task/linkage-task.js';
import { getHitsPerRecord, searchRecords } from './candidate-search.js';
import { alignColumns, MAX_ALIGNMENT_SAMPLE_SIZE } from './column-alignment.js';
import { compareColumns } from './column-comparator.js';
import { type ComparedColumns, estimateRandomRates } from './column-model.js';
import {
  countNamesakes,
  extractPairFeatures,
  OMITTED_WORD_COUNT,
  PAIR_FEATURES,
  type PairFeatureInput,
  type PairFeatures,
} from './pair-features.js';
import { buildRecordIndexes } from './record-indexes.js';
import { collectRecordPairs, findTopPairs, getCompetitor, mapSides, type RecordPairs } from './record-pairs.js';
import { buildRecordTables, type RecordTables } from './record-tables.js';

/** The candidate pairs of two tables, with all that is computed once for each. Threads can share it. */
export interface ComparedPairs extends PairFeatures, ComparedColumns {
  readonly tables: RecordTables;
  readonly pairs: RecordPairs;
  /** By pair: a first estimate from its similarity alone. */
  readonly initialLogOdds: Float32Array;
}

export const COMPARISON_TASKS = { searchRecords, extractPairFeatures, compareColumns };
type ComparisonPool = Pick<ThreadPool<typeof COMPARISON_TASKS>, 'runTask'>;

/** The first estimate is linear in a pair's similarity, and in its margin over its best competitor up to a limit. */
const INITIAL_MODEL = { bias: -4, similarityWeight: 6, marginWeight: 10, maxMargin: 0.3 };
const MIN_ALIGNMENT_SAMPLE_SIZE = 10;

/**
 * Blocks two tables in both directions, aligns their columns, and compares each candidate pair.
 * @param labelled Pairs to compare even if blocking does not find them.
 */
export async function comparePairs(
  { sources, rules }: Pick<LinkageTask, 'sources' | 'rules'>,
  labelled: Record<'matches' | 'nonMatches', readonly EntityPair[]>,
  threadPool: ComparisonPool,
): Promise<ComparedPairs> {
  const tables = buildRecordTables(sources);
  const indexes = buildRecordIndexes(tables);
  const results = mapSides((side, otherSide) => {
    const hitsPerRecord = getHitsPerRecord(tables[side].recordCount, tables[otherSide].recordCount);
    return { hitsPerRecord, hits: allocateSharedInts(tables[side].recordCount * hitsPerRecord).fill(-1) };
  });
  const isFound = mapSides((side) => allocateShared<Uint8Array>(Uint8Array, tables[side].recordCount));
  const sides = SIDES.toSorted((a, b) => tables[a].recordCount - tables[b].recordCount);
  for (const [side, otherSide] of [sides, sides.toReversed()]) {
    const tokenIndexes = [indexes.terms, indexes.trigrams].map((index) =>
      side === 'left' ? index : transposeTokenIndex(index),
    );
    await threadPool.runTask(
      'searchRecords',
      { ...results[side], side, tokenIndexes, rules, isFound: isFound[side], isOtherFound: isFound[otherSide] },
      tables[side].recordCount,
    );
  }
  const pairs = collectRecordPairs(results, [...labelled.matches, ...labelled.nonMatches]);
  const pairFeatures = await computePairFeatures(
    { tables, indexes, pairs, namesakes: countNamesakes(tables) },
    threadPool,
  );
  const initialLogOdds = estimateLogOdds(pairs, pairFeatures.similarity);
  const sample = [...sampleBestPairs(pairs, initialLogOdds), ...labelled.matches.slice(0, MAX_ALIGNMENT_SAMPLE_SIZE)];
  const columnPairs = alignColumns(tables, sample, sources.declaredCorrespondences);
  const levels = await computeLevels({ tables, columnPairs, pairs }, threadPool);
  const randomRates = estimateRandomRates(tables, columnPairs, sample);
  return { ...pairFeatures, tables, pairs, initialLogOdds, columnPairs, levels, randomRates };
}

export async function computePairFeatures(
  input: Omit<PairFeatureInput, keyof PairFeatures>,
  threadPool: ComparisonPool,
): Promise<PairFeatures> {
  const pairCount = input.pairs.left.length;
  const pairFeatures = {
    similarity: allocateSharedFloats(pairCount),
    features: allocateShared<Uint8ClampedArray>(Uint8ClampedArray, pairCount * PAIR_FEATURES.length),
    omittedWords: allocateSharedInts(pairCount * SIDES.length * OMITTED_WORD_COUNT),
  };
  await threadPool.runTask('extractPairFeatures', { ...input, ...pairFeatures }, input.tables.left.recordCount);
  return pairFeatures;
}

/** Returns `ComparedColumns.levels`. */
export async function computeLevels(
  input: Pick<ComparedPairs, 'tables' | 'columnPairs' | 'pairs'>,
  threadPool: ComparisonPool,
): Promise<Uint8Array> {
  const pairCount = input.pairs.left.length;
  const levels = allocateShared<Uint8Array>(Uint8Array, pairCount * input.columnPairs.length);
  await threadPool.runTask('compareColumns', { ...input, levels }, pairCount);
  return levels;
}

function estimateLogOdds(pairs: RecordPairs, similarity: Float32Array): Float32Array {
  const { bias, similarityWeight, marginWeight, maxMargin } = INITIAL_MODEL;
  const topPairs = mapSides((side) => findTopPairs(pairs, side, similarity));
  const logOdds = allocateSharedFloats(similarity.length);
  for (let pair = 0; pair < logOdds.length; pair++) {
    const leftCompetitor = getCompetitor(topPairs.left, pairs.left[pair], pair);
    const rightCompetitor = getCompetitor(topPairs.right, pairs.right[pair], pair);
    const leftMargin = similarity[pair] - (leftCompetitor < 0 ? 0 : similarity[leftCompetitor]);
    const rightMargin = similarity[pair] - (rightCompetitor < 0 ? 0 : similarity[rightCompetitor]);
    const margin = Math.min(maxMargin, (leftMargin + rightMargin) / 2);
    logOdds[pair] = bias + similarityWeight * similarity[pair] + marginWeight * margin;
  }
  return logOdds;
}

/** Returns the first probable pairs, which are an unbiased sample, or the best few if there are too few of those. */
export function sampleBestPairs(pairs: RecordPairs, logOdds: Float32Array): EntityPair[] {
  const bestPairs = findTopPairs(pairs, 'left', logOdds).best.filter((pair) => pair >= 0);
  const probablePairs = bestPairs.filter((pair) => logOdds[pair] > 0).subarray(0, MAX_ALIGNMENT_SAMPLE_SIZE);
  const sample =
    probablePairs.length >= MIN_ALIGNMENT_SAMPLE_SIZE
      ? probablePairs
      : bestPairs.sort((a, b) => logOdds[b] - logOdds[a]).subarray(0, MIN_ALIGNMENT_SAMPLE_SIZE);
  return Array.from(sample, (pair) => [pairs.left[pair], pairs.right[pair]]);
}
