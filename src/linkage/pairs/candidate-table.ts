import { allocateSharedFloats, allocateSharedInts } from '../../graph/collections/typed-arrays.js';

/**
 * Scored candidates in rows of fixed capacity, so that threads can rewrite rows independently. The row of left entity
 * `e` has `sizes[e]` **cells**, starting at `e * stride`. The keys are stored in checkpoints.
 */
export interface OddsTable {
  readonly stride: number;
  readonly sizes: Int32Array;
  /** By cell: the candidate. */
  readonly right: Int32Array;
  /** By cell: the odds of the pair against both of its entities being unmatched, at most exp(`MAX_LOG_ODDS`). */
  readonly odds: Float32Array;
}

/** Limits the cancellation error in float64 when belief propagation subtracts one term from a sum of odds. */
export const MAX_LOG_ODDS = 25;

/**
 * Returns an empty table in shared memory.
 * @param stride The maximum number of candidates in a row.
 */
export function createOddsTable(leftCount: number, stride: number): OddsTable {
  const cellCount = leftCount * stride;
  return {
    stride,
    sizes: allocateSharedInts(leftCount),
    right: allocateSharedInts(cellCount),
    odds: allocateSharedFloats(cellCount),
  };
}

/** Returns a view of the right entities in the row of `leftEntity`. */
export function getCandidates({ stride, sizes, right }: Omit<OddsTable, 'odds'>, leftEntity: number): Int32Array {
  return right.subarray(leftEntity * stride, leftEntity * stride + sizes[leftEntity]);
}

export function forEachCell({ stride, sizes }: OddsTable, visit: (cell: number, leftEntity: number) => void): void {
  for (let leftEntity = 0; leftEntity < sizes.length; leftEntity++)
    for (let cell = leftEntity * stride, end = cell + sizes[leftEntity]; cell < end; cell++) visit(cell, leftEntity);
}

export function countCandidates({ sizes }: OddsTable): number {
  return sizes.reduce((sum, size) => sum + size, 0);
}

/**
 * Removes candidates from the row of `leftEntity`, without preserving the order of the others.
 * @param isDropped By right entity: 1 to remove it.
 */
export function dropCandidates(
  { stride, sizes, right, odds }: OddsTable,
  leftEntity: number,
  isDropped: Uint8Array,
): void {
  const firstCell = leftEntity * stride;
  for (let cell = firstCell + sizes[leftEntity] - 1; cell >= firstCell; cell--) {
    if (!isDropped[right[cell]]) continue;
    const lastCell = firstCell + --sizes[leftEntity];
    right[cell] = right[lastCell];
    odds[cell] = odds[lastCell];
  }
}
