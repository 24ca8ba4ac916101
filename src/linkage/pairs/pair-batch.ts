import { ROWS_PER_BATCH } from '../../compute/parallel/thread-pool.js';

/** The unit of work of the pipeline: the rows of `leftEntities[from..to)`, at most `ROWS_PER_BATCH`. */
export interface RowRange {
  readonly leftEntities: Int32Array;
  readonly from: number;
  readonly to: number;
}

/**
 * The candidate pairs of one `RowRange`, in compressed sparse row form. Blocking produces it, and the index of a pair
 * here is also its index in the feature matrix and in the scores. Its buffers are reused for each range.
 */
export class PairBatch {
  rowCount = 0;
  pairCount = 0;
  /** By row: its left entity. */
  readonly leftEntities = new Int32Array(ROWS_PER_BATCH);
  /** By row: the index of its first pair. The row ends where the next starts. */
  readonly start = new Int32Array(ROWS_PER_BATCH + 1);
  /** By pair: its right entity. */
  readonly right: Int32Array;

  /** @param maxRowSize The maximum number of pairs in a row. */
  constructor(maxRowSize: number) {
    this.right = new Int32Array(ROWS_PER_BATCH * maxRowSize);
  }

  /**
   * Replaces the content with one row for each entity of `rowRange`.
   * @param fillRow Calls `addPair` or `addPairs` for the candidates of `leftEntity`. `row` counts from 0 in the batch.
   */
  fillRows({ leftEntities, from, to }: RowRange, fillRow: (leftEntity: number, row: number) => void): this {
    this.rowCount = to - from;
    this.pairCount = 0;
    for (let row = 0; row < this.rowCount; row++) {
      this.leftEntities[row] = leftEntities[from + row];
      fillRow(this.leftEntities[row], row);
      this.start[row + 1] = this.pairCount;
    }
    return this;
  }

  addPair(rightEntity: number): void {
    this.right[this.pairCount++] = rightEntity;
  }

  /** Adds a pair for each of `rightEntities[from..to)`. */
  addPairs(rightEntities: Int32Array, from = 0, to = rightEntities.length): void {
    for (let index = from; index < to; index++) this.addPair(rightEntities[index]);
  }
}

/** Splits `leftEntities` into ranges, for a caller that runs a stage without the thread pool. */
export function* iterateRowRanges(leftEntities: Int32Array): Generator<RowRange> {
  for (let from = 0; from < leftEntities.length; from += ROWS_PER_BATCH)
    yield { leftEntities, from, to: Math.min(from + ROWS_PER_BATCH, leftEntities.length) };
}
