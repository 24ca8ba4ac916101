import { selectSmallest } from '../../../compute/kernels/distances.js';
import type { OddsTable } from '../../pairs/candidate-table.js';
import type { PairTable } from '../../pairs/pair-table.js';
import type { Anchors } from '../../task/anchors.js';

/**
 * The candidates of the unlabelled entities. Column 0 is a model's score; up to three more are calibration features.
 */
export interface ScoreTable extends Omit<OddsTable, 'odds'> {
  readonly columns: readonly Float32Array[];
}

/** The maximum number of columns, and the input width of the calibration model. */
export const SCORE_FEATURE_COUNT = 4;
const MAX_CANDIDATES_PER_ENTITY = 24;
/** The scorer takes ln(1 + x) of its input, which inverts `expm1` in float32 only within this range. */
const MAX_STANDARD_SCORE = 8;

/** Keeps the highest of `scores`, one per pair of the table, for each unanchored left entity. */
export function tabulateScores(
  { start, right }: PairTable,
  scores: Float32Array,
  { isLeftAnchored, isRightAnchored }: Anchors,
): ScoreTable {
  const stride = MAX_CANDIDATES_PER_ENTITY;
  const cellCount = isLeftAnchored.length * stride;
  const table = {
    stride,
    sizes: new Int32Array(isLeftAnchored.length),
    right: new Int32Array(cellCount),
    columns: [new Float32Array(cellCount)],
  };
  const negatedScores = scores.map((score) => -score);
  const selected = new Int32Array(stride);
  isLeftAnchored.forEach((isAnchored, leftIndex) => {
    if (isAnchored) return;
    table.sizes[leftIndex] = selectSmallest(
      negatedScores.subarray(start[leftIndex], start[leftIndex + 1]),
      selected,
      (offset) => !isRightAnchored[right[start[leftIndex] + offset]],
    );
    for (let rank = 0; rank < table.sizes[leftIndex]; rank++) {
      table.right[leftIndex * stride + rank] = right[start[leftIndex] + selected[rank]];
      table.columns[0][leftIndex * stride + rank] = scores[start[leftIndex] + selected[rank]];
    }
  });
  return table;
}

/**
 * Returns the calibration features, [leftCount, stride, SCORE_FEATURE_COUNT]. Each column is centred on its mean over
 * the top candidates, and all columns are divided by the same scale, that of the scores.
 */
export function standardizeScores({ stride, sizes, columns }: ScoreTable): Float32Array {
  const rows = [...sizes.keys()].filter((leftIndex) => sizes[leftIndex] > 0);
  const computeMean = (getValue: (leftIndex: number) => number): number =>
    rows.reduce((sum, leftIndex) => sum + getValue(leftIndex), 0) / rows.length;
  const centres = columns.map((column) => computeMean((leftIndex) => column[leftIndex * stride]));
  const getMedianScore = (leftIndex: number): number => columns[0][leftIndex * stride + (sizes[leftIndex] >> 1)];
  const scale = Math.sqrt(computeMean((leftIndex) => (getMedianScore(leftIndex) - centres[0]) ** 2)) || 1;
  const features = new Float32Array(sizes.length * stride * SCORE_FEATURE_COUNT);
  columns.forEach((column, columnIndex) => {
    for (const leftIndex of rows) {
      for (let cell = leftIndex * stride; cell < leftIndex * stride + sizes[leftIndex]; cell++) {
        const standardScore = (column[cell] - centres[columnIndex]) / scale;
        const clippedScore = Math.max(-MAX_STANDARD_SCORE, Math.min(MAX_STANDARD_SCORE, standardScore));
        features[cell * SCORE_FEATURE_COUNT + columnIndex] = Math.expm1(clippedScore);
      }
    }
  });
  return features;
}
