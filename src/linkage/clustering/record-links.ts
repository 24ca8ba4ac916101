import { gather } from '../../graph/collections/typed-arrays.js';
import type { EntityPair } from '../pairs/pair-table.js';

/** Scored, unordered pairs of records, as columns with one row for each pair. */
export interface RecordLinks {
  /** Record indexes. */
  readonly left: Int32Array;
  readonly right: Int32Array;
  readonly probability: Float64Array;
}

export function gatherLinks({ left, right, probability }: RecordLinks, rows: ArrayLike<number>): RecordLinks {
  return {
    left: gather(left, rows),
    right: gather(right, rows),
    probability: new Float64Array(rows.length).map((_, index) => probability[rows[index]]),
  };
}

/**
 * Returns, by record, the least record index of its connected component.
 * @param isIncluded Whether the link in a row connects its records.
 */
export function findComponents(
  recordCount: number,
  { left, right }: Pick<RecordLinks, 'left' | 'right'>,
  isIncluded: (row: number) => boolean,
): Int32Array {
  const parents = new Int32Array(recordCount).map((_, record) => record);
  const findRoot = (record: number): number => {
    while (parents[record] !== record) record = parents[record] = parents[parents[record]];
    return record;
  };
  for (let row = 0; row < left.length; row++) {
    if (!isIncluded(row)) continue;
    const leftRoot = findRoot(left[row]);
    const rightRoot = findRoot(right[row]);
    parents[Math.max(leftRoot, rightRoot)] = Math.min(leftRoot, rightRoot);
  }
  return parents.map((_, record) => findRoot(record));
}

/** Returns `pairs` with probability 1. */
export function createCertainLinks(pairs: readonly EntityPair[]): RecordLinks {
  const [left, right] = [0, 1].map((column) => Int32Array.from(pairs, (pair) => pair[column]));
  return { left, right, probability: new Float64Array(pairs.length).fill(1) };
}

export function concatenateLinks(parts: readonly RecordLinks[]): RecordLinks {
  const rowCount = parts.reduce((count, { left }) => count + left.length, 0);
  const links = {
    left: new Int32Array(rowCount),
    right: new Int32Array(rowCount),
    probability: new Float64Array(rowCount),
  };
  let row = 0;
  for (const part of parts) {
    for (const column of ['left', 'right', 'probability'] as const) links[column].set(part[column], row);
    row += part.left.length;
  }
  return links;
}
