import type { EntityPair } from '../pairs/pair-table.js';
import { type ColumnPair, findCell, sampleRandomPairs } from './column-alignment.js';
import { ColumnComparator, LEVEL_COUNT, LEVELS, MISSING } from './column-comparator.js';
import type { RecordTables } from './record-tables.js';

// The Fellegi-Sunter model: each level of each column pair has a probability m among matches and u among non-matches.
// Arrays "by level" are [columnPairCount, LEVEL_COUNT].

/** The levels of a list of pairs. */
export interface ComparedColumns {
  readonly columnPairs: readonly ColumnPair[];
  /** [pairCount, columnPairs.length] */
  readonly levels: Uint8Array;
  /** By level: its probability among random pairs. */
  readonly randomRates: Float32Array;
}

/** Weighted counts of levels, with their prior. */
export interface LevelCounts {
  /** By level. */
  readonly counts: Float32Array;
  /** By column pair. */
  readonly totals: Float32Array;
}

/** By level of one column pair: the pseudo-counts of its Dirichlet prior. */
const MATCH_PRIOR = [1, 0.2, 0.2, 0.05, 0.08, 0.08, 0.05, 0.03, 0.06];
const NON_MATCH_PRIOR = [0.2, 0.1, 0.1, 0.05, 0.1, 0.2, 0.3, 0.1, 1];
/** A lower bound on a count from which a pair's own weight was subtracted. */
const MIN_COUNT = 0.02;
/** Added to the record count, so that a value of a tiny table is not common for that reason alone. */
const FREQUENCY_SMOOTHING_COUNT = 20;
const MAX_CORRELATION_SAMPLE_SIZE = 2000;

export function isConflict(level: number): boolean {
  return level >= LEVELS.distant && level !== MISSING;
}

/** Returns the `levels` of a few `pairs`, on the calling thread. */
export function compareSample(
  tables: RecordTables,
  columnPairs: readonly ColumnPair[],
  pairs: readonly EntityPair[],
): Uint8Array {
  const comparator = new ColumnComparator(tables);
  const levels = new Uint8Array(pairs.length * columnPairs.length);
  let offset = 0;
  for (const pair of pairs)
    for (const columns of columnPairs) levels[offset++] = comparator.compareColumn(columns, ...pair);
  return levels;
}

export function estimateRandomRates(
  tables: RecordTables,
  columnPairs: readonly ColumnPair[],
  matches: readonly EntityPair[],
): Float32Array {
  const pairs = sampleRandomPairs(tables, matches);
  const levels = compareSample(tables, columnPairs, pairs);
  const { counts, totals } = countNonMatchLevels({ columnPairs, levels }, new Float32Array(pairs.length).fill(1));
  return counts.map((count, index) => count / totals[Math.floor(index / LEVEL_COUNT)]);
}

/** @param weights By pair: how much it counts as a match. */
export function countMatchLevels(compared: Omit<ComparedColumns, 'randomRates'>, weights: Float32Array): LevelCounts {
  return countLevels(compared, weights, MATCH_PRIOR);
}

export function countNonMatchLevels(
  compared: Omit<ComparedColumns, 'randomRates'>,
  weights: Float32Array,
): LevelCounts {
  return countLevels(compared, weights, NON_MATCH_PRIOR);
}

/** Returns the rate of a level without one pair of `ownWeight`, so that a pair is not evidence for itself. */
export function getLevelRate(
  { counts, totals }: LevelCounts,
  columnPair: number,
  level: number,
  ownWeight = 0,
): number {
  return Math.max(MIN_COUNT, counts[columnPair * LEVEL_COUNT + level] - ownWeight) / (totals[columnPair] - ownWeight);
}

/** Returns u. For equal values it is their own frequency, as a rare value agrees by chance less often. */
export function getRandomRate(
  tables: RecordTables,
  { columnPairs, randomRates }: Omit<ComparedColumns, 'levels'>,
  columnPair: number,
  level: number,
  leftRecord: number,
  rightRecord: number,
): number {
  if (level !== LEVELS.equal) return randomRates[columnPair * LEVEL_COUNT + level];
  const { left, right, values } = tables;
  const columns = columnPairs[columnPair];
  const frequency = Math.max(
    values.frequency[left.cellValue[findCell(left, leftRecord, columns.left)]],
    values.frequency[right.cellValue[findCell(right, rightRecord, columns.right)]],
  );
  return Math.min(1, frequency / (left.recordCount + right.recordCount + FREQUENCY_SMOOTHING_COUNT));
}

/**
 * Returns, by column pair, a weight of at most 1. Columns that agree together among non-matches, as a street, a town and
 * a postcode do, share one weight.
 * @param nonMatchWeights By pair: how much it counts as a non-match.
 */
export function weighCorrelatedColumns(
  { columnPairs, levels }: ComparedColumns,
  nonMatchWeights: Float32Array,
): Float32Array {
  const width = columnPairs.length;
  const jointWeights = new Float64Array(width * width);
  let totalWeight = 1;
  for (
    let pair = 0, sampleSize = 0;
    pair < nonMatchWeights.length && sampleSize < MAX_CORRELATION_SAMPLE_SIZE;
    pair++
  ) {
    if (nonMatchWeights[pair] === 0) continue;
    sampleSize++;
    totalWeight += nonMatchWeights[pair];
    for (let a = 0; a < width; a++) {
      if (levels[pair * width + a] > LEVELS.omission) continue;
      for (let b = 0; b < width; b++)
        if (levels[pair * width + b] <= LEVELS.omission) jointWeights[a * width + b] += nonMatchWeights[pair];
    }
  }
  const getRate = (a: number, b: number): number => jointWeights[a * width + b] / totalWeight;
  const getVariance = (a: number): number => getRate(a, a) * (1 - getRate(a, a)) + 1 / totalWeight;
  return Float32Array.from(columnPairs, (_, a) => {
    let redundancy = 1;
    for (let b = 0; b < width; b++) {
      const covariance = getRate(a, b) - getRate(a, a) * getRate(b, b);
      if (b !== a && covariance > 0) redundancy += covariance / Math.sqrt(getVariance(a) * getVariance(b));
    }
    return 1 / redundancy;
  });
}

function countLevels(
  { columnPairs, levels }: Omit<ComparedColumns, 'randomRates'>,
  weights: Float32Array,
  prior: readonly number[],
): LevelCounts {
  const width = columnPairs.length;
  const counts = Float64Array.from({ length: width * LEVEL_COUNT }, (_, index) => prior[index % LEVEL_COUNT]);
  const totals = new Float64Array(width).fill(prior.reduce((sum, count) => sum + count));
  for (let pair = 0; pair < weights.length; pair++) {
    if (weights[pair] === 0) continue;
    for (let column = 0; column < width; column++) {
      const level = levels[pair * width + column];
      if (level === MISSING) continue;
      counts[column * LEVEL_COUNT + level] += weights[pair];
      totals[column] += weights[pair];
    }
  }
  return { counts: Float32Array.from(counts), totals: Float32Array.from(totals) };
}
